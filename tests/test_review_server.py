"""`autoalign review`, its file of decisions, and the facts that it marks."""

import gzip
import json
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.client import HTTPConnection
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import numpy as np
import pytest

import autoalign
import autoalign.pipeline
from autoalign.core.candidates import Candidates
from autoalign.core.match_weights import MatchWeights
from autoalign.io.links.reading import read_links
from graphs import ROOT, A, B, align, pairs_in, write
from reviewing import index_of, invented, invented_clusters, serving, table, towns

HEADER = "source\ttarget\tdecision\n"


@pytest.fixture
def run(example):
    autoalign.save(towns(example), "run")


def ask(url, changes=None, **headers):
    address = urlsplit(url)
    connection = HTTPConnection(address.netloc)
    connection.request("POST" if changes else "GET", address.path, changes and json.dumps(changes), headers)
    with connection.getresponse() as response:
        return response.status, response.read()


def test_the_command_serves_a_run_of_format_1_until_it_is_interrupted(tmp_path):
    Path("run").mkdir()
    for file in (ROOT / "tests" / "stored" / "run-1").iterdir():
        Path("run", file.name).write_bytes(file.read_bytes())
    script = (
        "import signal, autoalign.cli; signal.signal(signal.SIGINT, signal.default_int_handler); autoalign.cli.main()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script, "review", "run", "--port", "0"], stdout=subprocess.PIPE
    ) as server:
        try:
            url = server.stdout.readline().decode().split()[1]
            assert url.startswith("http://127.0.0.1:")
            assert b"AutoAlign review" in ask(url)[1]
            assert ask(url + "blocks/0")[0] == 200
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0


def test_only_the_page_is_answered(cli, run):
    change = [["000", "000", "reject"]]
    with serving() as server:
        assert server.server_address[0] == "127.0.0.1"
        for changes in (None, change):
            assert ask(server.url + "decisions", changes, Origin="http://other.example")[0] == 403
            assert ask(server.url + "decisions", changes, Host="localhost.other.example")[0] == 403
            assert ask(server.url.replace(server.root, "/decisions"), changes)[0] == 403
        assert ask(server.url + "decisions/0", [["000", "000", "perhaps"]])[0] == 400
        assert ask(server.url + "run.json")[0] == 404
        assert cli("review", "run", "--port", server.server_port).refused("another --port")
    assert not Path("run/decisions.tsv").exists()


def record(server, *rows):
    """Writes as the page does: again, if the file has changed in between."""
    while True:
        version = json.loads(gzip.decompress(ask(server.url + "version")[1]))
        if json.loads(gzip.decompress(ask(f"{server.url}decisions/{version}", rows)[1]))["isWritten"]:
            return


def test_a_write_is_refused_if_its_author_has_not_seen_the_file(run):
    with serving() as server:
        seen = server.decisions.version()
        record(server, ["000", "000", "reject"])
        ask(f"{server.url}decisions/{seen}", [["000", "000", "accept"]])
    assert read_links("run/decisions.tsv").rejected == [("000", "000")]


@pytest.mark.parametrize(("platform", "is_shared"), [("win32", False), ("linux", True)])
def test_on_windows_the_port_is_not_opened_to_a_second_server(run, monkeypatch, platform, is_shared):
    monkeypatch.setattr("autoalign.review.loopback.sys", SimpleNamespace(platform=platform))
    with serving() as server:
        assert bool(server.socket.getsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR)) == is_shared


@pytest.mark.parametrize(("has_duplicates", "kept"), [(False, set()), (True, {("001", "001")})])
def test_an_accepted_partner_replaces_the_links_that_the_run_found_to_be_single(cli, example, has_duplicates, kept):
    rows = [(0, 0, 0.6, True), (1, 1, 0.7, True), (2, 2, 0.9, True), (3, 2, 0.9, has_duplicates)]
    autoalign.save(invented(example, table(*"ABCD"), table(*"ABC"), rows), "run")
    write("run/decisions.tsv", HEADER + "000\t001\taccept\n")
    cli("export", "run", "-o", "links.tsv")
    assert {link for link in pairs_in("links.tsv") if link[1] != "002"} == {("000", "001")} | kept


def test_no_exported_cluster_holds_a_rejected_pair(cli, example):
    people = table(*"ABCDE")
    rows = [(0, 1, 0.9, True), (1, 2, 0.8, True), (0, 2, 0.7, True), (2, 3, 0.95, True), (3, 4, 0.6, True)]
    autoalign.save(invented_clusters(example, people, rows), "run")
    write("run/decisions.tsv", HEADER + "003\t000\treject\n")
    cli("export", "run", "-o", "links.tsv")
    assert pairs_in("links.tsv") == {("000", "001"), ("002", "003"), ("003", "004")}

    write("run/decisions.tsv", HEADER + "000\t001\taccept\n001\t002\taccept\n000\t002\treject\n")
    assert "from 001 to 002 is left out" in cli("export", "run", "-o", "links.tsv").err
    assert pairs_in("links.tsv") == {("000", "001"), ("002", "003"), ("003", "004")}


def test_two_servers_and_an_edit_by_hand_lose_nothing(run):
    with serving() as one, serving() as other, ThreadPoolExecutor(4) as pool:
        write("run/decisions.tsv", '\ufeffTarget;Source;Decision;\r\n002;"=a;b";no;\r\n')
        rows = [[f"{row:03}", "000", "reject"] for row in range(12)]
        list(pool.map(record, [one, other] * 6, rows))
    assert set(read_links("run/decisions.tsv").rejected) == {("=a;b", "002"), *((row[0], "000") for row in rows)}


def test_a_decision_that_the_run_was_given_stays_taken_back(cli, example):
    autoalign.save(replace(towns(example), rejected=autoalign.Pairs(np.array([3, 3]), np.array([2, 3]))), "run")
    for change in (["003", "003", ""], ["000", "000", "reject"]):
        with serving() as server:
            record(server, change)
    assert read_links("run/decisions.tsv").rejected == [("003", "002"), ("000", "000")]
    assert cli("explain", "run", "003").out.count("You rejected") == 1
    assert cli("export", "run", "-o", "run/decisions.tsv").refused("never overwritten")
    cli("export", "run", "-o", "links.tsv")
    assert pairs_in("links.tsv") == {("001", "001"), ("002", "002"), ("004", "004")}


def test_a_decision_on_a_row_that_has_left_is_not_turned_into_another_link(cli, example):
    autoalign.save(invented(example, table("Ash", "Elm"), table("Ash"), [(0, 0, 0.9, True)]), "run")
    write("run/decisions.tsv", "source,target,decision,note\n000,001,accept,mine\n")
    cli("export", "run", "-o", "links.tsv")
    assert pairs_in("links.tsv") == {("000", "000")}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("source\ttarget\tdecision\tnote\n000\t000\taccept\tmine\n", "keep notes"),
        (HEADER + "000\t000\taccept\n000\t000\treject\n", "both accepted and rejected"),
        (HEADER + "000\t000\tperhaps\n", "neither yes nor no"),
    ],
)
def test_a_file_that_a_review_would_damage_is_refused(cli, run, text, cause):
    write("run/decisions.tsv", text)
    assert cli("review", "run", "--port", "0").refused(cause)


def test_the_decisions_on_clusters_are_kept_in_either_spelling(cli):
    write("others.csv", "id,name\n1,Ann Lee\n3,Cy Dunn\n")
    write("people.csv", "id,name\n2,Bo Chan\n4,Di Eng\n")
    write("known.tsv", HEADER + "people.csv#2\t1\taccept\n3\t9\treject\n")
    cli("cluster", "people.csv", "others.csv", "--known", "known.tsv", "--save", "run", "--encoder", "none")
    with serving() as server:
        record(server, ["others.csv#1", "2", "reject"], ["3", "2", "accept"])
    decided = read_links("run/decisions.tsv")
    assert (decided.links, sorted(decided.rejected)) == ([("2", "3")], [("1", "2"), ("3", "9")])
    cli("export", "run", "-o", "links.tsv", "--report", "report.html")
    assert pairs_in("links.tsv") == {("2", "3")}
    assert ["3", "9", "reject"] in json.loads(index_of("report.html"))["decisions"]


def test_a_run_of_clusters_keeps_the_match_weights_and_the_reasons_for_decided_pairs(monkeypatch):
    weights, solve = [MatchWeights("field born", ("differs", "same"), (-2.0, 4.0))], autoalign.pipeline._solve

    def solve_with_reasons(task, *others):
        pairs, ones = task.rules.accepted, np.ones(len(task.rules.accepted))
        decided = Candidates(pairs, ones, ones, ones > 0, {"mine": 3 * ones})
        return replace(solve(task, *others), match_weights=weights, decided=decided)

    monkeypatch.setattr("autoalign.pipeline._solve", solve_with_reasons)
    tables = [{"id": "x", "name": "Ann Lee"}, {"id": "y", "name": "Bo Chan"}], [{"id": "a", "name": "Cy Dunn"}]
    result = autoalign.cluster(*tables, known=[("a", "y")], encoder="none")
    assert result.match_weights == weights
    assert "accepted by you\n  log-odds: mine +3.0" in autoalign.explain(result, "y")


def facts_for_and_against(source, target, *others):
    known = write("known.tsv", "".join(f"{A}{name}\t{B}{name}\n" for name in ("x", *others)))
    return autoalign.explain(align(source, target, known=known), f"{A}x").split("\n\n")[1].split("  against:")


def test_what_both_entities_have_is_never_against_them():
    source = 'a:x rdfs:label "X" ; a:in a:p ; a:by a:q ; a:size 1 . a:p rdfs:label "Paris" . a:q rdfs:label "Ann" .'
    target = (
        'b:x rdfs:label "X" ; a:in b:r ; a:by "ANN" ; a:size 2 . b:p b:is "P" . b:q b:is "Q" . b:r rdfs:label "Paris" .'
    )
    agreeing, differing = facts_for_and_against(source + 'a:r rdfs:label "R" .', target, "p", "q", "r")
    assert "by: ANN" in agreeing
    assert "Paris" not in agreeing + differing  # namesakes that are linked elsewhere
    assert "size: 2" in differing


def test_a_value_may_be_among_those_of_a_hub_that_are_left_out():
    many = ", ".join(f'"tag {number:03}"' for number in range(120))
    assert "tag" not in facts_for_and_against(f"a:x a:tag {many} .", 'b:x a:tag "tag 119" .')[1]
