"""`--previous` and `--changes`: decisions follow their rows, and clusters keep their ids."""

import csv
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import autoalign
from autoalign.io.links.reading import read_links
from autoalign.result.cluster_ids import ClusterIds, number
from graphs import EXAMPLES, FILM, FILMS, MOVIE, MOVIES, ROOT, pairs_in, write
from reviewing import invented_clusters, serving, table
from test_review_server import HEADER, ask

STORED = ROOT / "tests" / "stored"
CUSTOMERS, MEMBERS = EXAMPLES / "customers.csv", EXAMPLES / "members.csv"
OFFLINE = "--encoder", "none"

# No two are alike, so that only decisions link them.
PEOPLE = {
    "a": "Ann Lee,Oslo",
    "b": "Bo Chan,Rome",
    "c": "Cy Dunn,Bern",
    "d": "Di Eng,Graz",
    "e": "Ed Fox,Kyiv",
    "f": "Flo Gill,Lima",
    "g": "Gus Hart,Pune",
}


def people(name, ids, **changed):
    rows = PEOPLE | changed
    return write(name, "id,name,city\n" + "".join(f"{id},{rows[id]}\n" for id in ids))


def decisions(name, accept=(), reject=()):
    rows = [(*pair, "accept") for pair in accept] + [(*pair, "reject") for pair in reject]
    return write(name, HEADER + "".join("\t".join(row) + "\n" for row in rows))


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text("utf-8").splitlines()))


def ids_in(path):
    return {row["entity"]: int(row["cluster"]) for row in rows_of(path)}


def test_clusters_keep_their_ids_and_the_changes_are_listed(cli):
    known = decisions("1.tsv", accept=["ab", "bc"])
    cli("cluster", people("jan.csv", "abcdef"), "--known", known, "--save", "jan", "--clusters", "1.csv", *OFFLINE)
    assert ids_in("1.csv") == {"a": 1, "b": 1, "c": 1, "d": 2, "e": 3, "f": 4}

    known = decisions("2.tsv", accept=["de"], reject=["ab"])
    outputs = "--clusters", "2.csv", "--changes", "changes.csv"
    told = cli("cluster", people("feb.csv", "gedcba"), "--previous", "jan", "--known", known, *outputs, *OFFLINE)
    assert "reverses what --previous had decided on the link from a to b" in told.err
    ids = ids_in("2.csv")
    assert [ids[id] for id in "bcde"] == [1, 1, 2, 2]
    assert min(ids["a"], ids["g"]) > 4
    columns = "change", "source", "target", "source_label", "cluster", "previous_clusters"
    assert {tuple(row[name] for name in columns) for row in rows_of("changes.csv")} == {
        ("link added", "d", "e", "Di Eng", "2", ""),
        ("link removed", "a", "b", "Ann Lee", "", "1"),
        ("cluster split", "", "", "", "1", "1"),
        ("cluster split", "", "", "", str(ids["a"]), "1"),
        ("cluster joined", "", "", "", "2", "2 3"),
        ("cluster new", "", "", "", str(ids["g"]), ""),
        ("cluster removed", "", "", "", "", "4"),
    }


def test_one_folder_serves_month_after_month_and_no_id_is_used_again(cli):
    owners = {}
    for month, ids in enumerate(["abc", "abd", "abe", "abcf"]):
        previous = ["--previous", "run"] * bool(month)
        cli("cluster", people(f"{month}.csv", ids), *previous, "--save", "run", "--clusters", "ids.csv", *OFFLINE)
        for entity, id in ids_in("ids.csv").items():
            assert owners.setdefault(id, entity) == entity
    assert (ids_in("ids.csv")["a"], ids_in("ids.csv")["b"]) == (1, 2)


def test_a_merged_table_has_the_lasting_ids():
    first = autoalign.cluster(people("jan.csv", "bcd"), encoder="none")
    second = autoalign.cluster(people("feb.csv", "abcd"), previous=first, known=[("c", "d")], encoder="none")
    second.write_clusters("ids.csv")
    for links in (second, "ids.csv"):
        merged = dict(autoalign.merge("feb.csv", links=links).select("entities", "cluster").iter_rows())
        assert merged == {"a": str(second.cluster_of["a"]), "b": "1", "c; d": "2"}


def test_a_review_and_a_threshold_move_no_other_cluster(cli, example):
    rows = [(0, 1, 0.9, True), (1, 2, 0.6, True), (3, 4, 0.9, True), (5, 6, 0.6, True)]
    run = invented_clusters(example, table(*"ABCDEFG"), rows).numbered(None)
    autoalign.save(run, "run")
    decisions("run/decisions.tsv", reject=[("000", "001")])
    cli("export", "run", "--clusters", "reviewed.csv")
    reviewed, cut = ids_in("reviewed.csv"), run.above(0.7).cluster_of
    assert [reviewed[f"00{row}"] for row in range(1, 7)] == [1, 1, 2, 2, 3, 3]
    assert len({reviewed["000"], cut["002"], cut["006"], 1, 2, 3}) == 6
    assert run.first_free_id > max(*reviewed.values(), *cut.values())


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1))
def test_an_id_goes_only_to_the_largest_part_of_its_cluster(moves):
    earlier = {str(entity): id for entity, (id, _) in enumerate(moves) if id}
    clusters = [[str(entity) for entity, (_, to) in enumerate(moves) if to == at] for at in range(5)]
    clusters = list(filter(None, clusters))
    given_ids = number(clusters, ClusterIds(earlier, 5))
    ids = [given_ids.of_entity[cluster[0]] for cluster in clusters]
    assert len(set(ids)) == len(ids) and max(ids) < given_ids.first_unused
    for at, id in enumerate(ids):
        shares = [sum(earlier.get(member) == id for member in cluster) for cluster in clusters]
        assert id >= 5 or shares[at] == max(shares) > 0


def test_the_decisions_of_a_review_carry_over_between_graphs(cli, example):
    autoalign.save(example, "run")
    kept, rejected = ((link.source, link.target) for link in example.links[:2])
    decisions("run/decisions.tsv", accept=[kept, (f"{FILM}Gone", f"{MOVIE}m05")], reject=[rejected])
    told = cli("align", FILMS, MOVIES, "--previous", "run", "--save", "next", "--changes", "changes.csv", *OFFLINE)
    assert "1 decision(s) have no effect" in told.err
    result = autoalign.load("next")
    confidences = {(link.source, link.target): link.confidence for link in result.links}
    assert confidences[kept] == 1 and rejected not in confidences
    assert result.unplaced == {(f"{FILM}Gone", f"{MOVIE}m05"): "accept"}
    assert rejected not in {(row["source"], row["target"]) for row in rows_of("changes.csv")}


def test_python_lists_the_links_added_and_removed():
    target = people("target.csv", "abcd")
    first = autoalign.align(people("jan.csv", "abc"), target, encoder="none")
    second = autoalign.align(people("feb.csv", "bcd"), target, previous=first, encoder="none")
    assert second.change_frame().drop("confidence").rows() == [
        ("link added", "d", "d", "Di Eng", "Di Eng"),
        ("link removed", "a", "a", "Ann Lee", "Ann Lee"),
    ]
    second.write_changes("changes.csv")
    with pytest.raises(autoalign.AutoAlignError, match="change"):
        read_links("changes.csv")


@pytest.mark.parametrize(
    ("table", "follows_to"),
    [
        (f"id,name,city\na,{PEOPLE['g']}\nb,{PEOPLE['a']}\nc,{PEOPLE['b']}\n", "b"),  # numbered anew
        (f"id,name,city\na,Ann Lee,Riga\nb,{PEOPLE['b']}\n", "a"),  # edited
        (f"id,name,city,age\nx,{PEOPLE['a']},30\ny,{PEOPLE['b']},40\n", "x"),  # other ids, and one more column
        (f"id,name,city\na,Gus Hart,Oslo\nb,{PEOPLE['b']}\n", None),  # the id is a stranger's now
    ],
)
@pytest.mark.parametrize("previous", [["--previous", "run", "--save", "next"], ["--save", "run"]])
def test_a_decision_follows_its_row_or_has_no_effect(cli, table, follows_to, previous):
    target = people("target.csv", "def")
    cli("align", people("jan.csv", "ab"), target, "--save", "run", *OFFLINE)
    written = decisions("run/decisions.tsv", accept=["ad"]).read_text()
    assert cli("align", write("feb.csv", table), target, *previous, *OFFLINE).status == 0
    cli("export", previous[-1], "-o", "links.tsv")
    assert pairs_in("links.tsv") == ({(follows_to, "d")} if follows_to else set())
    assert written in [file.read_text() for file in Path("run").glob("decisions*.tsv")]


def test_a_server_takes_no_decision_for_a_run_that_has_replaced_its_own(cli):
    cli("cluster", people("jan.csv", "ab"), "--save", "run", *OFFLINE)
    with serving() as server:
        cli("cluster", people("feb.csv", "ab", a=PEOPLE["g"]), "--save", "run", *OFFLINE)
        _, reply = ask(f"{server.url}decisions/{server.decisions.version()}", [["a", "b", "accept"]])
    assert b"start autoalign review again" in reply
    assert not Path("run/decisions.tsv").exists()


def test_a_released_run_of_clusters_is_continued_after_its_rows_have_moved(cli):
    header, *rows = (STORED / "visitors.csv").read_text("utf-8").splitlines()
    write("visitors.csv", "\n".join([header, *reversed(rows), ""]))
    cli("export", STORED / "run-2", "--clusters", "before.csv")
    inputs = CUSTOMERS, MEMBERS, "visitors.csv"
    cli("cluster", *inputs, "--previous", STORED / "run-2", "--clusters", "after.csv", "--save", "run", *OFFLINE)
    before, after = (
        {(row["input"], row["label"] if row["input"] == "visitors.csv" else row["id"]): row["cluster"] for row in rows}
        for rows in map(rows_of, ("before.csv", "after.csv"))
    )
    # The new run links two pairs that the review had left open.
    assert {row for row in before if after[row] != before[row]} <= {
        ("visitors.csv", "Peter Novak"),
        ("members.csv", "006"),
    }
    assert "You rejected Peter Novak" in cli("explain", "run", "customers.csv#004").out


def test_a_released_run_of_numbered_rows_is_continued_in_its_own_folder(cli):
    shutil.copytree(STORED / "run-1-tables", "run")
    header, *rows = (STORED / "visitors.csv").read_text("utf-8").splitlines()
    write("visitors.csv", "\n".join([header, *reversed(rows), ""]))

    def accepted():
        cli("export", "run", "-o", "links.csv")
        return {(row["source_label"], row["target"]) for row in rows_of("links.csv") if float(row["confidence"]) == 1}

    before = accepted()
    cli("align", "visitors.csv", CUSTOMERS, "--previous", "run", "--save", "run", *OFFLINE)
    assert accepted() == before != set()
    assert len(read_links("run/decisions.tsv").rejected) == 1


def test_what_cannot_be_continued_is_refused(cli):
    jan, other = people("jan.csv", "abc"), people("other.csv", "def")
    cli("cluster", jan, "--known", decisions("1.tsv", accept=["ab", "bc"]), "--save", "run", *OFFLINE)
    previous = "--previous", "run", *OFFLINE
    assert cli("cluster", other, *previous, "-o", "links.tsv").refused("shares no entity")
    assert cli("align", jan, other, *previous, "-o", "links.tsv").refused("a run of `cluster`")
    assert cli("cluster", jan, "--changes", "changes.csv").refused("needs --previous")
    assert cli("cluster", jan, *previous, "--changes", decisions("run/decisions.tsv")).refused("never overwritten")
    Path("run/decisions.tsv").unlink()
    known = decisions("2.tsv", reject=["ac"])
    assert cli("cluster", jan, *previous, "--known", known, "-o", "links.tsv").refused("accepted links join the two")
