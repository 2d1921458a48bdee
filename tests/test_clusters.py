import csv
import json
import random
from itertools import combinations
from pathlib import Path

import polars as pl
import pytest
import rdflib

import autoalign
from graphs import FILMS, MOVIES, word
from reviewing import index_of

QUICK = {"encoder": "none", "without": ["embedding"], "number_rows": True}
FLAGS = "--encoder", "none", "--without", "embedding"
# Which people each table has. All three number their rows from 1, so their ids collide.
TABLES = {"a.csv": range(40), "b.csv": range(20, 60), "c.csv": range(30, 70)}


def person(number):
    chance = random.Random(number)

    def word():
        return "".join(chance.choice("bdfgklmnprstvz") + chance.choice("aeiou") for _ in range(4)).title()

    return {"name": f"{word()} {word()}", "street": f"{word()} Road", "phone": str(chance.randrange(10**8, 10**9))}


def write_table(name, people, prefix=""):
    Path(name).parent.mkdir(exist_ok=True)
    pl.DataFrame([{"id": f"{prefix}{row:03}"} | person(who) for row, who in enumerate(people, 1)]).write_csv(name)


def write_tables():
    for name, people in TABLES.items():
        write_table(name, people)


def entity(table, who):
    return f"{table}#{TABLES[table].index(who) + 1:03}"


def true_clusters():
    return sorted([entity(table, who) for table in TABLES if who in TABLES[table]] for who in range(70))


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text("utf-8").splitlines()))


def write_pairs(path, pairs):
    Path(path).write_text("source\ttarget\n" + "".join(f"{start}\t{end}\n" for start, end in pairs))


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    for name, people in TABLES.items():
        write_table(folder / name, people)
    return autoalign.cluster([folder / name for name in TABLES], **QUICK)


def test_tables_with_the_same_ids_are_clustered(result):
    assert sorted(result.clusters) == true_clusters()
    assert len({frozenset((link.source, link.target)) for link in result.links}) == len(result.links) == 60


def test_the_table_of_clusters_has_each_row_with_its_own_id(result):
    frame = result.cluster_frame()
    assert sorted(frame.select("input", "id").rows()) == [
        (name, f"{row:03}") for name in TABLES for row in range(1, 41)
    ]
    assert frame.row(0) == (1, "a.csv#031", "a.csv", "031", person(30)["name"])
    assert frame.n_unique(["cluster", "label"]) == frame.n_unique("cluster") == 70


def test_a_saved_run_is_explained_reported_and_cut_again(result, cli):
    autoalign.save(result, "run")
    again = autoalign.load("run")
    assert again.links == result.links and again.cluster_frame().equals(result.cluster_frame())
    assert len(again.above(1).clusters) == 120
    shown = cli("explain", "run", entity("b.csv", 35)).out
    assert entity("a.csv", 35) in shown and entity("c.csv", 35) in shown
    assert cli("export", "run", "--report", "page.html", "--clusters", "again.csv").status == 0
    assert person(35)["name"] in index_of("page.html")
    result.write_clusters("first.csv")
    assert Path("again.csv").read_bytes() == Path("first.csv").read_bytes()


@pytest.mark.parametrize("table", ["a.csv", "c.csv"])
def test_an_explanation_tells_an_entitys_own_facts_from_its_partners(result, table):
    lines = autoalign.explain(result, entity(table, 35)).split("\n")
    first_fact = lines[lines.index("  for:") + 1].split()[0]
    assert first_fact == ("this" if table == "a.csv" else "other")
    assert "source" not in lines[0]


def test_only_a_run_of_clusters_needs_the_newer_format(result, example):
    for run, version in ((example, 1), (result, 2)):
        autoalign.save(run, "run")
        assert json.loads(Path("run/run.json").read_text())["version"] == version


def test_known_links_join_and_rejections_part_whole_clusters(cli):
    write_tables()
    apart, together = (entity("c.csv", 35), entity("a.csv", 35)), (entity("c.csv", 69), entity("a.csv", 0))
    Path("known.csv").write_text(f"source,target,decision\n{','.join(apart)},reject\n{','.join(together)},accept\n")
    assert cli("cluster", *TABLES, "--clusters", "out.csv", "--known", "known.csv", *FLAGS).status == 0
    cluster_of = {row["entity"]: row["cluster"] for row in rows_of("out.csv")}
    assert cluster_of[apart[0]] != cluster_of[apart[1]]
    assert cluster_of[together[0]] == cluster_of[together[1]]
    assert cluster_of[entity("a.csv", 36)] == cluster_of[entity("c.csv", 36)]


def test_fields_that_must_agree_are_not_bridged_by_an_input_that_lacks_them():
    frames = [pl.DataFrame(map(person, range(30))) for _ in range(3)]
    frames[0] = frames[0].with_columns(zip=pl.lit("x"))
    frames[2] = frames[2].with_columns(postcode=pl.Series(["y"] + ["x"] * 29))
    clusters = autoalign.cluster(*frames, must_agree="zip=postcode", **QUICK).clusters
    assert ["1#2", "2#2", "3#2"] in clusters
    assert not any({"1#1", "3#1"} <= set(cluster) for cluster in clusters)


def test_files_of_one_name_are_told_apart_and_unambiguous_ids_stay():
    write_table("old/t.csv", range(30))
    write_table("new/t.csv", range(30))
    write_table("other.csv", range(30), prefix="x")
    result = autoalign.cluster(
        "old/t.csv", "new/t.csv", "other.csv", known=[("other.csv#x001", "old/t.csv#001")], **QUICK
    )
    assert ["new/t.csv#001", "old/t.csv#001", "x001"] in result.clusters


def test_graphs_are_clustered_and_merged_with_a_table(cli, example):
    first = example.links[0]
    pl.DataFrame({"id": ["7"], "name": ["Anything"]}).write_csv("t.csv")
    write_pairs("known.tsv", [("7", first.target)])
    inputs = FILMS, MOVIES, "t.csv"
    assert cli("cluster", *inputs, "-o", "links.nt", "--known", "known.tsv").status == 0
    assert cli("merge", *inputs, "links.nt", "-o", "one.nt").status == 0
    merged, kept = rdflib.Graph().parse("one.nt"), rdflib.URIRef(first.source)
    assert set(map(str, merged.objects(kept, rdflib.OWL.sameAs))) == {first.target, "urn:autoalign:t.csv:7"}
    assert rdflib.Literal("Anything") in set(merged.objects(kept))


@pytest.mark.parametrize("links", ["links.csv", "links.nt", "links.sssom.tsv", "links.rdf", "t.csv", "t.parquet"])
def test_every_output_is_read_back_by_merge_and_evaluate(links, result, cli):
    write_tables()
    (result.write if links.startswith("links") else result.write_clusters)(links)
    assert cli("merge", *TABLES, links, "-o", "one.csv").status == 0
    fused = rows_of("one.csv")
    assert sorted(row["entities"].split("; ") for row in fused) == true_clusters()
    assert sorted(row["name"] for row in fused) == sorted(person(who)["name"] for who in range(70))
    write_pairs("gold.tsv", (pair[::-1] for cluster in true_clusters() for pair in combinations(cluster, 2)))
    assert "f1 1.000" in cli("evaluate", links, "gold.tsv").out


def test_two_tables_are_merged_as_clusters_when_a_link_stays_within_one(cli):
    write_table("a.csv", [1, 2], prefix="a")
    write_table("b.csv", [1, 3], prefix="b")
    write_pairs("links.tsv", [("a001", "b001"), ("a001", "a002")])
    cli("merge", "a.csv", "b.csv", "links.tsv", "-o", "one.csv")
    assert [row["name"] for row in rows_of("one.csv")] == [
        f"{person(1)['name']}; {person(2)['name']}",
        person(3)["name"],
    ]
    write_pairs("links.tsv", [("a001", "b001")])
    for flags, column in (((), "source_id"), (("--clusters",), "cluster")):
        cli("merge", "a.csv", "b.csv", "links.tsv", "-o", "one.csv", *flags)
        assert column in rows_of("one.csv")[0]


@pytest.mark.parametrize("none", ["", "N/A", "-1"])
def test_entities_with_no_cluster_are_not_one_cluster(none, cli):
    Path("t.csv").write_text(f"Cluster;Entity\n1;a\n1;b\n{none};c\n{none};d\n")
    write_pairs("gold.tsv", ["ab"])
    assert "f1 1.000" in cli("evaluate", "t.csv", "gold.tsv").out


def test_clusters_are_scored_by_all_their_pairs(cli):
    write_pairs("links.tsv", ["ba", "bc", "cd"])
    write_pairs("gold.tsv", ["ab", "bc"])
    shown = cli("evaluate", "links.tsv", "gold.tsv", "--clusters", "--errors", "errors.csv").out
    assert "precision 0.500 recall 1.000" in shown
    assert [row["source"] + row["target"] for row in rows_of("errors.csv")] == ["ad", "bd", "cd"]


def test_links_between_tables_with_the_same_ids_are_not_taken_for_clusters(cli):
    write_pairs("gold.tsv", ["12", "23", "31"])
    write_pairs("links.tsv", ["21", "23", "31"])
    assert "f1 0.667" in cli("evaluate", "links.tsv", "gold.tsv").out


def test_a_folder_with_no_target_is_benchmarked_as_clusters(cli):
    for name in "abc":
        write_table(f"set/{name}.csv", range(20), prefix=name)
    write_pairs("set/gold.tsv", [(f"a{row:03}", f"{name}{row:03}") for row in range(1, 11) for name in "bc"])
    row = cli("benchmark", "set", *FLAGS).out.splitlines()[2]
    assert [cell.strip() for cell in row.split("|")[1:4]] == ["set", "0.500", "1.000"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["cluster", "a.csv", "./a.csv", "-o", "x.csv"], "given twice"),
        (["cluster", *TABLES, "--clusters", "x.nt"], "must name a table"),
        (["cluster", *TABLES, "--clusters", "b.csv"], "b.csv"),
        (["cluster", *TABLES, "-o", "x.csv", "--cardinality", "many-to-one"], "needs a source and a target"),
        (["cluster", *TABLES, "-o", "x.csv", "--must-agree", "zip"], "no such column"),
        (["cluster", *TABLES, "-o", "x.csv", "--known", "bare.tsv"], "a.csv#001 or b.csv#001"),
        (["cluster", *TABLES, "-o", "x.csv", "--known", "circle.csv"], "accepted links join"),
        (["merge", *TABLES, "bare.tsv", "-o", "x.csv"], "a.csv#001 or b.csv#001"),
        (["merge", "a.csv", "b.csv", "-o", "x.csv"], "LINKS"),
    ],
)
def test_mistakes_are_refused_with_their_cause(arguments, cause, cli):
    write_tables()
    write_pairs("bare.tsv", [("001", "002")])
    Path("circle.csv").write_text(
        "source,target,decision\na.csv#001,b.csv#001,yes\nb.csv#001,c.csv#001,yes\nc.csv#001,a.csv#001,no\n"
    )
    assert cli(*arguments).refused(cause)


def write_graph(name, people, first=0):
    facts = ((at, field, text) for at, who in enumerate(people, first) for field, text in person(who).items())
    Path(name).write_text("".join(f'<urn:p:{at}> <urn:field:{field}> "{text}" .\n' for at, field, text in facts))


def test_an_iri_is_one_entity_in_all_graphs_or_the_run_is_refused():
    write_graph("a.nt", range(30))
    write_graph("b.nt", range(30))
    write_graph("c.nt", range(30), first=100)
    clusters = autoalign.cluster("a.nt", "b.nt", "c.nt", **QUICK).clusters
    assert sorted(clusters) == sorted(sorted([f"urn:p:{at}", f"urn:p:{at + 100}"]) for at in range(30))
    write_graph("b.nt", range(30), first=1)
    with pytest.raises(autoalign.AutoAlignError, match="same IRIs for different things"):
        autoalign.cluster("a.nt", "b.nt", **QUICK)


def test_one_table_gives_its_duplicates():
    rows = [person(who) for who in [*range(40), 0, 0, 1]]
    rows[-1]["name"] = rows[-1]["name"][:-1]
    clusters = autoalign.cluster(pl.DataFrame(rows), **QUICK).clusters
    assert [cluster for cluster in clusters if len(cluster) > 1] == [["1", "41", "42"], ["2", "43"]]


def test_a_title_is_the_name_where_every_column_repeats():
    rng = random.Random(0)
    works = [{"title": f"{word(rng)} {word(rng)}", "venue": word(rng)} for _ in range(30)]
    rows = [work | {"venue": f"{work['venue']} {copy % 3}"} for work in works for copy in range(6)]
    result = autoalign.cluster(rows, encoder="none")
    assert set(result.source.names.text) == {work["title"] for work in works}


def test_relatives_are_not_taken_for_duplicates():
    def track(number):
        album = person(1000 + number // 3)
        shared = {"album": album["name"], "studio": album["street"], "barcode": album["phone"]}
        return {"title": person(number)["name"]} | shared

    clusters = autoalign.cluster(pl.DataFrame(map(track, [*range(90), 0])), **QUICK).clusters
    assert [cluster for cluster in clusters if len(cluster) > 1] == [["1", "91"]]


def test_one_to_one_keeps_the_duplicates_of_an_input_apart():
    frames = pl.DataFrame(map(person, [*range(30), *range(5)])), pl.DataFrame(map(person, range(30)))
    assert ["1#1", "1#31", "2#1"] in autoalign.cluster(*frames, **QUICK).clusters
    clusters = autoalign.cluster(*frames, cardinality="one-to-one", **QUICK).clusters
    assert ["1#9", "2#9"] in clusters
    assert not any({"1#1", "1#31"} <= set(cluster) for cluster in clusters)
