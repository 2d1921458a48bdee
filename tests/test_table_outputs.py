import csv
import sys
from pathlib import Path

import openpyxl
import pandas as pd
import polars as pl
import pytest
import rdflib

import autoalign
from autoalign import AutoAlignError, Link
from autoalign.io.links.writing import write_links
from graphs import EXAMPLES, pairs_in, pairs_of, write

QUICK = {"encoder": "none", "without": "embedding"}
TABLES = EXAMPLES / "customers.csv", EXAMPLES / "members.csv"
LINKS = {("001", "004"), ("002", "005"), ("003", "007"), ("005", "001"), ("006", "002"), ("008", "006")}


def rows(path):
    with Path(path).open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def test_two_csv_files_become_a_joined_table(cli):
    cli("align", *TABLES, "-o", "links.csv", "--encoder", "none", "--without", "embedding")
    assert pairs_in("links.csv") == LINKS
    assert "9 rows, 6 of them" in cli("merge", *TABLES, "links.csv", "-o", "joined.csv").out
    joined = rows("joined.csv")
    assert {(row["source_id"], row["target_ID"]) for row in joined} == LINKS | {("004", ""), ("007", ""), ("", "003")}
    assert (joined[0]["source_name"], joined[0]["target_Fee"]) == ("Ingrid Solheim", "12,50")


def test_links_come_with_both_labels():
    result = autoalign.align(*TABLES, **QUICK)
    result.write("links.parquet")
    result.write("links.csv")
    frame = result.to_frame()
    assert frame.columns == ["source", "target", "confidence", "source_label", "target_label"]
    assert frame.filter(source="002").row(0)[3:] == ("Tomás Quiroga", "Tomas Quiroga")
    assert frame.equals(pl.read_parquet("links.parquet"))
    assert frame.equals(pl.read_csv("links.csv", schema=frame.schema))
    assert result.above(1).to_frame().schema == frame.schema


@pytest.mark.parametrize("name", ["links.csv", "links.parquet"])
def test_odd_ids_come_back(name):
    ids = ["007", "-2", "=1+1", "'=y", "#1001", "# 1", "#a:b", " x", "<a>", "null", "a;b", "_:b0"]
    write_links(name, [Link(row, row, 1) for row in ids], labels=(lambda _: "Left", lambda _: "Right"))
    assert pairs_in(name) == {(row, row) for row in ids}


def test_no_cell_of_a_written_table_starts_a_formula(cli):
    write_links("links.csv", [Link("=a", "1", 1)], labels=(lambda _: "@x", lambda _: "+A1"))
    assert list(rows("links.csv")[0].values()) == ["'=a", "1", "1.0", "'@x", "'+A1"]
    tables = write("a.csv", "id,lon\n=a,-85.5\n"), write("b.csv", "id,name\n1,-1+A1\n")
    cli("merge", *tables, write("links.csv", "source,target,confidence\n'=a,1,1\n"), "-o", "j.csv")
    assert list(rows("j.csv")[0].values()) == ["'=a", "-85.5", "1", "'-1+A1", "1.0"]


def test_a_cell_gains_no_apostrophe_from_a_second_merge(cli):
    write("0.csv", "id,phone\na,+47 22 00 00 00\n")
    for step in range(2):
        cli("merge", f"{step}.csv", write("links.csv", "source,target\n"), "-o", f"{step + 1}.csv")
    assert rows("1.csv")[0]["phone"] == rows("2.csv")[0]["phone"] == "'+47 22 00 00 00"


@pytest.mark.skipif(sys.platform == "win32", reason="it has no limit on the size of a file")
@pytest.mark.parametrize("name", ["links.parquet", "links.csv"])
def test_a_full_disk_is_reported(name):
    import resource

    links, limits = [Link(str(row), str(row), 1) for row in range(5000)], resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(AutoAlignError, match=f"cannot write {name}: File too large"):
            write_links(name, links)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    "known",
    [
        [("007", "003")],
        iter([Link("007", "003", 1)]),
        {"007": "003"},
        pl.DataFrame({"customer": ["007"], "member": ["003"]}),
        pd.DataFrame({"target": ["003"], "source": ["007"], "note": [None]}),
    ],
    ids=type,
)
def test_known_links_may_be_pairs_or_a_frame(known):
    assert pairs_of(autoalign.align(*TABLES, known=known, **QUICK)) == LINKS | {("007", "003")}


def test_a_frame_of_known_links_may_reject():
    known = pl.DataFrame({"source": ["001"], "target": ["004"], "decision": [False]})
    assert pairs_of(autoalign.align(*TABLES, known=known, **QUICK)) == LINKS - {("001", "004")}


@pytest.mark.parametrize("known", [("01", "02"), [("1", "2", "3")], [("1", None)]])
def test_what_is_no_pair_is_refused(known):
    with pytest.raises(AutoAlignError, match="known must be pairs"):
        autoalign.align(*TABLES, known=known, **QUICK)


def test_a_link_is_not_turned_round_where_tables_share_ids(caplog):
    assert ("008", "007") not in (found := pairs_of(autoalign.align(*TABLES, known=[("007", "008")], **QUICK)))
    assert found == LINKS and "008" in caplog.text


def test_links_are_read_from_a_workbook():
    book = openpyxl.Workbook()
    for row in (["Review"], [], ["source", "target", "decision"], ["007", 8, True], ["1", "2", False]):
        book.active.append(row)
    book.save("links.xlsx")
    assert pairs_in("links.xlsx") == {("007", "8")}


def test_rows_with_the_same_id_stay_apart_in_a_merged_graph(cli):
    cli("merge", *TABLES, write("links.csv", "source,target\n001,004\n"), "-o", "merged.ttl")
    graph = rdflib.Graph().parse("merged.ttl")
    assert len(set(graph.subjects())) == 8 + 7 - 1
    values = set(map(str, graph.objects(rdflib.URIRef("urn:autoalign:source:001"))))
    assert "12,50" in values and "Peter Novak" not in values


def test_a_notebook_shows_a_result_as_a_table_of_plain_text():
    rows = [{"id": 1, "name": "<b>Ingrid Solheim</b>"}, {"id": 2, "name": "Tomás Quiroga"}]
    for result in (autoalign.align(rows, rows, known=[(1, 1)], **QUICK), autoalign.cluster(rows, **QUICK)):
        page = result._repr_html_()
        assert "<table" in page and "Ingrid" in page and "<b>" not in page
