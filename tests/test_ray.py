"""`--engine ray`. The tests share one cluster of two nodes, on loopback."""

import csv
import gzip
import ipaddress
import os
import random
import subprocess
import sys
import time
from contextlib import contextmanager, nullcontext
from pathlib import Path

import polars as pl
import psutil
import pytest
import rdflib
from ray.cluster_utils import Cluster

import autoalign
from autoalign.core import progress
from autoalign.core.vocabulary import DBPEDIA, RDFS, SKOS_XL
from autoalign.distributed import chunks, engine, shards, workers
from autoalign.distributed.routing import side_of
from graphs import FILMS, MOVIES, ROOT, A, B, f1, pairs_in, pairs_of, turtle, world, write

QUICK = {"encoder": "none", "without": ["embedding"]}
QUICK_FLAGS = "--encoder", "none", "--without", "embedding"


@pytest.fixture(scope="module")
def cluster():
    with workers.on_loopback(), pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", os.pathsep.join([str(ROOT), str(ROOT / "tests")]))
        cluster = Cluster(enable_token_auth=False)
        for _ in range(2):
            cluster.add_node(**workers.LOCAL_NODE)
        yield cluster
        cluster.shutdown()


@pytest.fixture
def joined(cluster, monkeypatch):
    monkeypatch.setenv("RAY_ADDRESS", cluster.address)


def write_lines(name, graph):
    return write(name, graph.serialize(format="nt"))


def world_lines(**options):
    source, target, gold = world(**options)
    return write_lines("source.nt", turtle(source)), write_lines("target.nt", turtle(target)), gold


@contextmanager
def during(wanted, act):
    """Calls `act` once, when the first task of the wanted stage is done."""
    waiting = [act]

    @contextmanager
    def listen(name, total):
        yield lambda steps: waiting.pop()() if name == wanted and waiting else None

    token = progress.listener.set(listen)
    yield
    progress.listener.reset(token)
    assert not waiting


def test_a_killed_worker_changes_no_link(cluster, joined):
    source, target, gold = world_lines(people=600)
    undisturbed = engine.align(source, target, shard_size=150, **QUICK)
    assert f1(pairs_of(undisturbed), gold) > f1(pairs_of(autoalign.align(source, target, **QUICK)), gold) - 0.02

    def kill_a_busy_worker():
        (node,) = cluster.worker_nodes
        raylet, deadline = psutil.Process(node.all_processes["raylet"][0].process.pid), time.monotonic() + 30
        while not (busy := [child for child in raylet.children() if "ray::_task" in " ".join(child.cmdline())]):
            assert time.monotonic() < deadline
        busy[0].kill()

    with during("Aligning, pass 1", kill_a_busy_worker):
        disturbed = engine.align(source, target, shard_size=150, **QUICK)
    assert disturbed.links == undisturbed.links
    assert sorted(Path().iterdir()) == [source, target]


def test_a_folder_of_packed_lines_in_one_shard_gives_the_files_of_a_run_in_memory(joined, cli):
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
    monkeypatch.setattr(chunks, "ROWS_IN_A_CHUNK", 70)
    monkeypatch.setattr(chunks, "STATEMENTS_IN_A_CHUNK", 300)
    monkeypatch.setattr(engine, "_STATEMENTS_IN_A_PART", 1000)
    seen = []
    monkeypatch.setattr(shards, "side_of", lambda rows, side: seen.append(side_of(rows, side)) or seen[-1])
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
    with pytest.raises(autoalign.AutoAlignError, match="several rows of the target"):
        engine.align("a.csv", "b.csv")


def test_a_local_start_listens_on_loopback_alone():
    source, target, gold = world_lines()
    command = [sys.executable, "-m", "autoalign", "align", source, target, "-o", "x.tsv", "--engine", "ray", "-v"]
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


def test_one_process_can_start_ray_twice():
    source, target, _ = world_lines(people=30)
    run = f"print(len(align('{source}', '{target}', **{QUICK}).links))"
    script = f"from autoalign.distributed.engine import align; {run}; {run}"
    environment = {name: value for name, value in os.environ.items() if not name.startswith("RAY_")}
    first, second = subprocess.check_output([sys.executable, "-c", script], env=environment, timeout=300).split()
    assert int(first) == int(second) > 0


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


@pytest.mark.parametrize(("spare", "is_warned"), [(100_000, True), (1_000_000, False)])
def test_a_run_that_may_not_fit_names_the_option_and_goes_on(spare, is_warned, cli, monkeypatch):
    source, target, _ = world_lines()
    Path("source.nt.gz").write_bytes(gzip.compress(source.read_bytes()))
    monkeypatch.setattr("autoalign.io.memory.IDLE_PROCESS", 0)
    monkeypatch.setattr("autoalign.io.memory._memory_here", lambda: spare)
    outcome = cli("align", "source.nt.gz", target, "-o", "x.nt", *QUICK_FLAGS)
    assert (outcome.status, "--engine ray" in outcome.err) == (0, is_warned)
