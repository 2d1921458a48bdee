"""`--engine ray`. The tests share one cluster of two nodes, on loopback."""

import csv
import gc
import gzip
import ipaddress
import os
import random
import re
import signal
import subprocess
import sys
from collections import Counter
from contextlib import nullcontext
from itertools import combinations, pairwise
from pathlib import Path

import polars as pl
import psutil
import pytest
import rdflib
from ray.cluster_utils import Cluster

import autoalign
from autoalign.core.vocabulary import DBPEDIA, RDFS, SKOS_XL
from autoalign.distributed import align_shards, chunks, engine, links, routing, workers
from autoalign.distributed.routing import side_of
from autoalign.distributed.storage import Workspace
from autoalign.io.links.writing import write_links
from graphs import EXAMPLES, FILMS, MOVIES, ROOT, A, B, f1, pairs_in, pairs_of, turtle, word, world, write

QUICK = {"encoder": "none", "without": ["embedding"]}
QUICK_FLAGS = "--encoder", "none", "--without", "embedding"


@pytest.fixture(scope="module")
def ray_cluster():
    """It is joined once, as each connection gets new workers, which are slow to start."""
    with workers.on_loopback(), pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", os.pathsep.join([str(ROOT), str(ROOT / "tests")]))
        cluster = Cluster(enable_token_auth=False)
        try:
            for _ in range(2):
                cluster.add_node(num_cpus=1, **workers.LOCAL_NODE)
            patch.setenv("RAY_ADDRESS", cluster.address)
            with workers.connected():
                yield cluster
        finally:
            cluster.shutdown()


def write_lines(name, graph):
    return write(name, graph.serialize(format="nt"))


def world_lines(**options):
    source, target, gold = world(**options)
    return write_lines("source.nt", turtle(source)), write_lines("target.nt", turtle(target)), gold


def test_a_killed_worker_changes_no_link(ray_cluster, monkeypatch, tmp_path_factory):
    source, target, gold = world_lines(people=600)
    undisturbed = engine.align(source, target, shard_size=150, **QUICK)
    assert f1(pairs_of(undisturbed), gold) > f1(pairs_of(autoalign.align(source, target, **QUICK)), gold) - 0.02

    killed = tmp_path_factory.mktemp("worker") / "killed"

    def align_and_die_once(job, *shared):
        """It runs in a worker, where nothing is patched. The shard's files are written when the worker dies."""
        found = align_shards._align(job, *shared)
        if job[0] == 1 and not killed.exists():
            killed.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return found

    monkeypatch.setattr(align_shards, "_align", align_and_die_once)
    disturbed = engine.align(source, target, shard_size=150, **QUICK)
    assert killed.exists()
    assert disturbed.links == undisturbed.links
    del disturbed, undisturbed
    gc.collect()
    assert sorted(Path().iterdir()) == [source, target]


def test_a_folder_of_packed_lines_in_one_shard_gives_the_files_of_a_run_in_memory(ray_cluster, cli):
    source, target, _ = world_lines()
    lines = source.read_text().splitlines(keepends=True)
    write("dump/a.nt", "".join(lines[::2]) + "no statement\n")
    Path("dump/b.nt.gz").write_bytes(gzip.compress("".join(lines[1::2]).encode()))
    assert cli("align", "dump", target, "-o", "x.nt", "--engine", "ray").refused("a.nt", "line")

    for kind in ("memory", "ray"):
        outputs = "-o", f"{kind}.csv", "-o", f"{kind}.nt"
        outcome = cli("align", "dump", target, *outputs, "--engine", kind, "--skip-bad-lines", *QUICK_FLAGS)
        assert "skipped 1 unreadable" in outcome.err
    for extension in ("csv", "nt"):
        assert Path(f"ray.{extension}").read_text() == Path(f"memory.{extension}").read_text()
    assert not list(Path().glob(".autoalign-*"))


def test_clusters_in_one_shard_are_those_of_a_run_in_memory(ray_cluster, cli):
    tables = EXAMPLES / "customers.csv", EXAMPLES / "members.csv"
    counts = []
    for kind in ("memory", "ray"):
        outputs = "-o", f"{kind}-links.csv", "--clusters", f"{kind}-clusters.csv"
        summary = cli("cluster", *tables, *outputs, "--engine", kind, *QUICK_FLAGS).out
        counts.append(re.findall(r"\d+ linked|Clusters: \d+, the largest of \d+", summary))
    assert counts[0] == counts[1] != []
    assert Path("ray-clusters.csv").read_text() == Path("memory-clusters.csv").read_text()
    assert sorted(Path("ray-links.csv").read_text().split("\n")) == sorted(
        Path("memory-links.csv").read_text().split("\n")
    )


@pytest.fixture
def in_this_process(monkeypatch):
    """Steps run here, so that a test can shrink their chunks and see their shards."""

    def run(name, step, items, *shared):
        return [step(item, *shared) for item in items]

    for name, module in list(sys.modules.items()):
        if name.startswith("autoalign.distributed.") and hasattr(module, "run"):
            monkeypatch.setattr(module, "run", run)
    monkeypatch.setattr(workers, "connected", nullcontext)
    monkeypatch.setattr(workers, "check_shared", lambda paths: None)
    monkeypatch.setattr(workers, "memory_per_worker", lambda: 2**32)
    monkeypatch.setattr(chunks, "ROWS_IN_A_CHUNK", 70)
    monkeypatch.setattr(chunks, "STATEMENTS_IN_A_CHUNK", 300)
    monkeypatch.setattr(engine, "_STATEMENTS_IN_A_PART", 1000)
    monkeypatch.setattr(links, "_LINKS_IN_A_BATCH", 50)
    seen = []
    monkeypatch.setattr(routing, "side_of", lambda rows, side: seen.append(side_of(rows, side)) or seen[-1])
    return seen


def test_shards_are_bounded_and_keep_namesakes_together(in_this_process):
    source, target, _ = world(people=360)
    for number in range(60):
        source += f'a:n{number} rdfs:label "Twin {number % 20} (of {number})" ; a:livesIn a:t{number} .\n'
    engine.align(write_lines("a.nt", turtle(source)), write_lines("b.nt", turtle(target)), shard_size=100, **QUICK)
    assert len(in_this_process) >= 10
    for rows in in_this_process:
        assert rows["subject"].n_unique() <= 100
        twins = rows.filter(pl.col("value").str.starts_with("Twin"))["value"].str.extract(r"(\d+)")
        assert set(twins.value_counts()["count"]) <= {3}


def test_blank_nodes_and_stand_ins_go_with_their_entity(in_this_process):
    source, target, gold = world(people=400, typos=0)
    graph, dressed = turtle(source), rdflib.Graph()
    for number, (node, predicate, value) in enumerate(sorted(graph)):
        if predicate == rdflib.RDFS.label and number % 2:
            holder = rdflib.URIRef(f"{A}label{number}")
            dressed.add((node, rdflib.URIRef(SKOS_XL + "prefLabel"), holder))
            dressed.add((holder, rdflib.URIRef(SKOS_XL + "literalForm"), value))
        elif predicate == rdflib.RDFS.label:
            alias = rdflib.URIRef(f"{A}alias{number}")
            dressed.add((alias, rdflib.URIRef(DBPEDIA + "wikiPageRedirects"), node))
            dressed.add((alias, rdflib.URIRef(RDFS + "label"), value))
        elif isinstance(value, rdflib.Literal):
            dressed.add((node, rdflib.URIRef(A + "birth"), event := rdflib.BNode()))
            dressed.add((event, predicate, value))
        else:
            dressed.add((node, predicate, value))
    result = engine.align(write_lines("a.nt", dressed), write_lines("b.nt", turtle(target)), shard_size=100, **QUICK)
    assert f1(pairs_of(result), gold) > 0.95
    for rows in in_this_process[::2]:
        held = rows.filter(
            pl.col("predicate").is_in([SKOS_XL + "prefLabel", A + "birth", DBPEDIA + "wikiPageRedirects"])
        )
        assert set(held["value"]) <= set(rows["subject"])


def test_links_grow_along_edges_to_entities_with_no_names(in_this_process):
    source, target, gold = world(people=150, overlap=1, typos=0)
    rng, known = random.Random(0), sorted(gold)
    for number, other in enumerate(rng.sample(range(10_000, 20_000), 450)):
        for predicate, (start, end) in enumerate(rng.sample(known[-200:], 3)):
            source += f"a:e{number} a:role{predicate} <{start}> .\n"
            target += f"b:q{other} b:p{predicate + 5} <{end}> .\n"
        known.append((f"{A}e{number}", f"{B}q{other}"))
    result = engine.align(
        write_lines("a.nt", turtle(source)), write_lines("b.nt", turtle(target)), shard_size=300, **QUICK
    )
    assert f1(pairs_of(result), set(known)) > 0.9
    assert (
        len({link.source for link in result.links}) == len({link.target for link in result.links}) == len(result.links)
    )


def people_tables():
    """Rows of the people in each graph, and the true links."""
    source, target, gold = world(people=300)
    queries = (source, "rdfs:label", f"<{A}birthDate>"), (target, f"<{B}name>", f"<{B}p1>")
    found = (turtle(text).query(f"SELECT ?id ?n ?b {{ ?id {name} ?n ; {born} ?b }}") for text, name, born in queries)
    return *(sorted(tuple(map(str, row)) for row in rows) for rows in found), {p for p in gold if "/p" in p[0]}


def test_tables_are_read_in_pieces(in_this_process):
    source, target, gold = people_tables()
    with Path("a.csv").open("w", encoding="utf-16", newline="") as file:
        csv.writer(file, delimiter=";").writerows([["Our people"], [], ["name", "born"], *(row[1:] for row in source)])
    pl.DataFrame(target, ["id", "name", "born"], orient="row").write_parquet("b.parquet")
    result = engine.align("a.csv", "b.parquet", shard_size=100, number_rows=True, **QUICK)
    assert f1({(source[int(row) - 1][0], other) for row, other in pairs_of(result)}, gold) > 0.95

    highest = result.links[0].confidence
    strict = engine.align("a.csv", "b.parquet", shard_size=100, number_rows=True, threshold=highest, **QUICK)
    assert strict.links == [link for link in result.links if link.confidence == highest] != result.links
    assert result.above(highest).to_frame().equals(strict.to_frame())
    with pytest.raises(autoalign.AutoAlignError, match=r"no links below 0\.5"):
        result.above(0.1)
    with pytest.raises(autoalign.AutoAlignError, match="--ignore birthday: no such column"):
        engine.align("a.csv", "b.parquet", ignore=["birthday"])
    pl.DataFrame([*target, (target[0][0], "Else", "")], ["id", "name", "born"], orient="row").write_csv("b.csv")
    with pytest.raises(autoalign.AutoAlignError, match=r"Target: the id .* is that of several rows"):
        engine.align("a.csv", "b.csv")


def people_with_duplicates(people):
    """Rows of id, name, date of birth and street, and the true pairs. No copy has its original's name."""
    rng, rows, gold = random.Random(0), [], set()
    ids = map(str, rng.sample(range(100_000, 1_000_000), 3 * people))
    for _ in range(people):
        name, street = f"{word(rng)} {word(rng)}", f"{rng.randint(1, 99)} {word(rng)} Street"
        born = f"{rng.randint(1900, 1999)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"
        names = [name, name[:2] + name[3:], name[:-1]][: rng.choice([1, 1, 2, 3])]
        rows += (same := [(next(ids), spelling, born, street) for spelling in names])
        gold |= set(combinations(sorted(row[0] for row in same), 2))
    return sorted(rows), gold


def write_people(name, rows):
    pl.DataFrame(rows, ["id", "name", "born", "street"], orient="row").write_csv(name)


def pairs_within(clusters):
    return {pair for cluster in clusters for pair in combinations(sorted(cluster), 2)}


def test_a_table_is_clustered_in_shards_and_obeys_known_links(in_this_process, caplog):
    rows, gold = people_with_duplicates(300)
    write_people("people.csv", [*rows, ("empty", None, None, None)])
    linked = Counter(id for pair in gold for id in pair)
    alone = [row[0] for row in rows if row[0] not in linked][:12]
    rejected = sorted(pair for pair in gold if linked[pair[0]] == 2)[::30]
    decisions = [f"people.csv#{start}\t{end}\taccept" for start, end in pairwise(alone)]
    decisions += [f"{end}\t{start}\treject" for start, end in rejected]
    write("known.tsv", "\n".join(["source\ttarget\tdecision", *decisions, f"nobody\t{alone[0]}\taccept\n"]))

    result = engine.cluster("people.csv", known="known.tsv", shard_size=150, **QUICK)
    assert len(in_this_process) > 4
    assert all(shard["subject"].n_unique() <= 150 for shard in in_this_process[1:])
    assert sorted(alone) in result.clusters
    assert pairs_within(result.clusters).isdisjoint(rejected)
    assert f1(pairs_within(result.clusters) - pairs_within([alone]), gold) > 0.96
    assert "1 unknown" in caplog.text

    result.write_clusters("clusters.parquet")
    table = pl.read_parquet("clusters.parquet")
    assert sorted(table["id"]) == [*(row[0] for row in rows), "empty"]
    assert dict(table.select("entity", "cluster").iter_rows()) == result.cluster_of
    assert pairs_within(result.above(1).clusters) == pairs_within([alone])
    with pytest.raises(autoalign.AutoAlignError, match="is an input"):
        result.write("known.tsv")


def test_tables_that_share_an_id_are_told_apart_in_every_shard(in_this_process):
    rows, gold = people_with_duplicates(150)
    name_of = {row[0]: f"{'ab'[at % 2]}.csv#{row[0]}" for at, row in enumerate(rows)}
    write_people("a.csv", rows[::2])
    write_people("b.csv", [*rows[1::2], (rows[0][0], "Someone Else", "1850-01-01", "1 Lone Street")])
    result = engine.cluster("a.csv", "b.csv", shard_size=120, **QUICK)
    assert f1(pairs_within(result.clusters), pairs_within([name_of[id] for id in pair] for pair in gold)) > 0.95
    assert set(result.cluster_of) == {*name_of.values(), f"b.csv#{rows[0][0]}"}


def test_shards_that_hold_only_one_input_or_one_known_cluster_are_clustered(in_this_process):
    rows, _ = people_with_duplicates(150)
    write_people("a.csv", rows)
    write_people("b.csv", [("b1", *rows[0][1:]), ("b2", None, None, None)])
    result = engine.cluster("a.csv", "b.csv", cardinality="one-to-one", shard_size=100, **QUICK)
    assert pairs_of(result) == {(rows[0][0], "b1")}
    assert len(result.cluster_of) == len(rows) + 2

    ids = [row[0] for row in rows]
    assert engine.cluster("a.csv", known=list(pairwise(ids)), shard_size=100, **QUICK).clusters == [ids]


def test_an_iri_is_one_entity_in_all_graphs(in_this_process):
    source, target, gold = world_lines(people=120)
    people = sorted(start for start, _ in gold if "/p" in start)
    write("more.nt", "".join(f'<{iri}> <{A}badge> "{at * 7919 % 10007}" .\n' for at, iri in enumerate(people)))
    result = engine.cluster(source, target, "more.nt", shard_size=200, **QUICK)
    assert max(Counter(entity for cluster in result.clusters for entity in cluster).values()) == 1
    assert f1(pairs_within(result.clusters), gold) > 0.9


@pytest.mark.parametrize("command", ["align", "cluster"])
def test_all_shards_use_one_model(command, in_this_process, monkeypatch):
    match, models = autoalign.pipeline.match, []

    def noting_its_model(*arguments):
        models.append((solution := match(*arguments)).model)
        return solution

    monkeypatch.setattr(autoalign.pipeline, "match", noting_its_model)
    rows, _ = people_with_duplicates(150)
    write_people("a.csv", rows)
    write_people("b.csv", rows[::3])
    getattr(engine, command)(*["a.csv", "b.csv"][: 1 + (command == "align")], shard_size=120, **QUICK)
    assert len(models) > 3
    assert all(model == models[0] for model in models)


def test_links_are_written_in_batches_as_they_would_be_at_once(in_this_process):
    source, target, _ = world_lines(people=150)
    result = engine.align(source, target, shard_size=100, **QUICK)
    confidences = [link.confidence for link in result.links]
    assert len(confidences) > 100
    assert confidences == sorted(confidences, reverse=True)
    for extension in ("csv", "tsv", "nt", "rdf", "sssom.tsv"):
        result.write(f"batches.{extension}")
        write_links(f"whole.{extension}", result.links, labels=result.labels)
        assert Path(f"batches.{extension}").read_text() == Path(f"whole.{extension}").read_text()
    result.write("batches.parquet")
    assert pl.read_parquet("batches.parquet").equals(result.to_frame())


def test_a_run_with_no_links_writes_a_header(in_this_process, cli):
    write_people("a.csv", [("1", "Ada Lovelace", "1815-12-10", "A Street"), ("2", "Kurt Gödel", "1906-04-28", "Ring")])
    assert "No links" in cli("cluster", "a.csv", "-o", "x.csv", "--engine", "ray", *QUICK_FLAGS).out
    assert Path("x.csv").read_text() == "source,target,confidence,source_label,target_label\n"


def test_an_exchange_takes_one_file_for_each_writer():
    shuffle = Workspace(Path(), 40).shuffle()
    for writer in range(3):
        shuffle.write(writer, pl.DataFrame({"key": range(0, 100, 2)}).with_columns(writer=writer), by="key")
    assert len(list(shuffle.folder.rglob("*"))) == 3
    assert shuffle.read(38).rows() == [(key, writer) for writer in range(3) for key in (38, 78)]
    assert shuffle.read(39).equals(shuffle.read(38).clear())


def test_a_local_start_listens_on_loopback_alone_and_can_be_repeated():
    source, target, gold = world_lines()
    script = f"""
import contextlib, sys
from autoalign.cli import main
from autoalign.distributed.engine import align
with contextlib.suppress(SystemExit):
    main(sys.argv[1:])
align('{source}', '{target}', **{QUICK}).write('again.tsv')
"""
    command = [sys.executable, "-c", script, "align", source, target, "-o", "x.tsv", "--engine", "ray", "-v"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("RAY_")}
    with psutil.Popen(
        [*command, *QUICK_FLAGS], stderr=subprocess.PIPE, text=True, env=environment | {"PYTHONPATH": str(ROOT)}
    ) as run:
        next(line for line in run.stderr if line.startswith("Reading"))
        run.suspend()
        try:
            family = [run, *run.children(recursive=True)]
            sockets = [found for found in psutil.net_connections() if found.pid in {member.pid for member in family}]
            commands = " ".join(word for member in family for word in member.cmdline())
        finally:
            run.resume()
        run.communicate()
    addresses = [
        ipaddress.ip_address(end.ip.removeprefix("::ffff:")) for s in sockets for end in (s.laddr, s.raddr) if end
    ]
    assert len(addresses) > 5
    assert all(address.is_loopback for address in addresses)
    assert "gcs_server" in commands
    assert "UsageStatsHead" not in commands
    assert f1(pairs_in("x.tsv"), gold) > 0.9
    assert pairs_in("again.tsv") == pairs_in("x.tsv")


@pytest.mark.parametrize(
    "option",
    [
        ("--report", "x.html"),
        ("--save", "run"),
        ("--known", "a.nt"),
        ("--llm", "stub"),
        ("--source-type", "Person"),
        ("--must-agree", "name"),
        ("--method", "nmn"),
        ("--device", "cuda"),
        ("--shard-size", "5"),
    ],
)
def test_what_shards_cannot_honour_is_refused_before_ray_starts(option, cli, monkeypatch):
    monkeypatch.delattr(workers, "connected")
    lines = write("a.nt", "")
    assert cli("align", lines, lines, "-o", "x.nt", "--engine", "ray", *option).refused(option[0])


def test_other_syntaxes_and_stray_options_are_refused(cli, monkeypatch):
    monkeypatch.delattr(workers, "connected")
    assert cli("align", FILMS, MOVIES, "-o", "x.nt", "--engine", "ray").refused("films.ttl", "N-Triples")
    assert cli("align", FILMS, MOVIES, "-o", "x.nt", "--shard-size", "500").refused("--engine ray")
    assert cli("cluster", FILMS, "-o", "x.nt", "--work-dir", "w").refused("--engine ray")
    assert cli("cluster", FILMS, "--save", "run", "--engine", "ray").refused("--save")


@pytest.mark.parametrize(("spare", "is_warned"), [(100_000, True), (1_000_000, False)])
def test_a_run_that_may_not_fit_names_the_option_and_goes_on(spare, is_warned, cli, monkeypatch):
    source, target, _ = world_lines()
    Path("source.nt.gz").write_bytes(gzip.compress(source.read_bytes()))
    monkeypatch.setattr("autoalign.io.memory.IDLE_PROCESS", 0)
    monkeypatch.setattr("autoalign.io.memory._memory_here", lambda: spare)
    outcome = cli("align", "source.nt.gz", target, "-o", "x.nt", *QUICK_FLAGS)
    assert (outcome.status, "--engine ray" in outcome.err) == (0, is_warned)
