import gzip
import json
import subprocess
import sys
from datetime import date
from pathlib import Path

import openpyxl
import pandas as pd
import polars as pl
import pytest

import autoalign
from autoalign import AutoAlignError
from autoalign.core.text import local_name
from autoalign.entities.entities import Entities
from autoalign.entities.shared_iris import shared_iris, stated_pairs
from autoalign.io.graphs import read_input
from autoalign.settings import Settings
from autoalign.values.dates import read_date
from autoalign.values.numbers import read_number
from graphs import FILMS, A, pairs_of, turtle, write

QUICK = {"encoder": "none", "without": "embedding"}
CLEAN = "id,name,area,founded,people\n007,Tromsø,2521.25,1794-06-20,77992\n08,Oslo,454.5,1048-01-02,\n"
RECORDS = [
    {"id": "007", "name": "Tromsø", "area": 2521.25, "founded": date(1794, 6, 20), "people": 77992},
    {"id": "08", "name": "Oslo", "area": 454.5, "founded": date(1048, 1, 2), "people": None},
]
FACTS = {(row["id"], name, str(value)) for row in RECORDS for name, value in row.items() if value and name != "id"}


def read(given, **options):
    return read_input(given, Settings.of(options))


def facts(given, **options):
    """Each cell in its likeliest reading, with numbers and dates in one spelling."""
    side = Entities(read(given, **options))
    graph, cells = side.graph, set()
    for row, column, literal in graph.attributes.tolist():
        text = side.readings(literal)[0]
        spelling = str(read_date(text) or read_number(text) or text)
        cells.add((graph.nodes[row], local_name(graph.predicates[column]), spelling))
    return cells


def column(*cells):
    text = "id\tcell\tother\n" + "".join(f"{row}\t{cell}\tx\n" for row, cell in enumerate(cells))
    return [text for _, name, text in sorted(facts(write("t.tsv", text))) if name == "cell"]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("007", '="007"'),
        CLEAN.replace("id,", "ID,"),
        CLEAN + CLEAN,
        CLEAN + "Total,,2975.75,,77992\n",
        "Towns, cities, villages\nExported:,2024-01-05\n\n" + CLEAN.replace("\n", "\n,,,,\n"),
        "".join(f"{index},{line}\n" for index, line in zip(("", 0, 1), CLEAN.splitlines(), strict=True)),
        "sep=;\nid;name;area;founded;people\n007;Tromsø;2.521,25;20.06.1794;77.992\n08;Oslo;454,5;02.01.1048;N/A\n",
        'id,name,area,founded,people\n007,Tromsø,"2,521.25",6/20/1794,"77,992"\n08,Oslo,454.5,1/2/1048,null\n',
    ],
)
def test_a_table_as_people_save_it_gives_the_same_facts(text):
    assert facts(write("t.csv", text)) == FACTS


def test_every_format_gives_the_same_facts():
    pl.DataFrame(RECORDS).write_parquet("t.parquet")
    write("t.json", json.dumps(RECORDS, default=str, indent=1))
    write("wrapped.json", json.dumps({"count": 2, "rows": RECORDS}, default=str))
    write("t.jsonl", "\n".join(json.dumps(record, default=str) for record in RECORDS))
    Path("t.csv.gz").write_bytes(gzip.compress(CLEAN.encode("utf-16")))
    frames = pl.DataFrame(RECORDS), pl.LazyFrame(RECORDS), pd.DataFrame(RECORDS), pd.DataFrame(RECORDS).set_index("id")
    for given in ("t.parquet", "t.json", "wrapped.json", "t.jsonl", "t.csv.gz", *frames):
        assert facts(given) == FACTS
    assert facts(write("t.txt", CLEAN), format="csv") == FACTS


def test_a_workbook_is_read_below_its_title(caplog):
    book = openpyxl.Workbook()
    rows = ["id", "born", "lat"], ["007", date(1990, 2, 1), 59.9133301], [8, "N/A", 1.234]
    for row in (["People"], [], *([None, *row] for row in rows)):
        book.active.append(row)
    book.create_sheet("Notes").append(["x"])
    book.save("t.xlsx")
    assert facts("t.xlsx") == {("007", "born", "1990-02-01"), ("007", "lat", "59.9133301"), ("8", "lat", "1.234")}
    assert "not Notes" in caplog.text


def test_nested_records_give_columns_and_several_values():
    write("t.json", '[{"at": {"lat": 1.50}, "tags": ["a", "b"], "handle": "@id"}]')
    assert facts("t.json") == {("1", "at.lat", "1.50"), ("1", "tags", "a"), ("1", "tags", "b"), ("1", "handle", "@id")}


@pytest.mark.parametrize(
    ("cells", "read_as"),
    [
        (["NO", "NA", "null"], ["Norway", "Namibia"]),
        (["Nan", "NA", "#N/A", "Null"], ["Nan", "Null"]),
    ],
)
def test_a_column_decides_which_cells_are_empty(cells, read_as, caplog):
    assert column(*cells) == read_as
    assert not caplog.text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"id,name\n1,a\n1,b\n", "line 3.*'1'.*line 2"),
        (b"id,name\n1,a\n,b\n", "line 3.*no id"),
        (b"id,name\n1,a\n2,b,c\n3,d\n", "line 3.*more cells"),
        (b'id,name\n1,"a\n2,b\n', "line 2.*quotation mark"),
        (b"1,Oslo\n2,Bergen\n", "line 1.*header"),
        (b"id,name\n1,K\xf6ln\n", "UTF-8"),
        (b"id,name\n", "nothing to compare"),
        (b"", "no rows"),
    ],
)
def test_an_unclear_table_is_refused(content, cause):
    Path("t.csv").write_bytes(content)
    with pytest.raises(AutoAlignError, match=cause):
        read("t.csv")


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet", "t.json"])
def test_a_file_that_is_not_what_it_is_called_is_refused(name):
    with pytest.raises(AutoAlignError, match=name):
        read(write(name, CLEAN))


def test_rows_are_named_by_the_given_column_then_id_then_number():
    write("t.csv", "sku,id,name\nA,7,x\n\nB,8,y\n")
    assert read("t.csv", id_column=["code", "sku"]).nodes == ["A", "B"]
    assert read("t.csv").nodes == ["7", "8"]
    assert read(write("u.csv", "Title\nsku,name\nA,x\n\nB,y\n")).nodes == ["1", "2"]
    with pytest.raises(AutoAlignError, match="--id-column skew"):
        autoalign.align("t.csv", "u.csv", id_column="skew", **QUICK)


def test_ids_are_no_evidence_even_in_a_saved_run():
    ids = [f"{A}Oslo", "_:b0", "Bergen"]
    table = pl.DataFrame({"id": ids, "size": [1, 2, 3]})
    autoalign.save(autoalign.align(table, turtle("a:Oslo a:size 5 . a:x a:size 6 ; owl:sameAs a:Oslo ."), **QUICK), "r")
    run = autoalign.load("r")
    assert run.source.graph.opaque_ids and not run.target.graph.opaque_ids
    assert run.source.graph.nodes == sorted(ids) and run.source.linkable.all()
    assert not run.source.names.text
    assert not len(shared_iris(run.source, run.target)) and not len(stated_pairs(run.source, run.target))

    compared = Entities(read(table, compare_ids=True))
    assert len(shared_iris(compared, run.target)) == 1 and "Bergen" in compared.graph.values


TOWNS = {"town": ["Tromsø", "Stavanger", "Lillehammer"], "name": ["Kari Berg", "Ola Dahl", "Per Lund"]}


def test_the_same_ids_may_name_other_rows():
    source = pl.DataFrame({"id": ["a:1", "a:2", "a:3"]} | TOWNS)
    target = pl.DataFrame({"id": ["a:2", "a:3", "a:1"]} | TOWNS)
    assert pairs_of(autoalign.align(source, target, **QUICK)) == {("a:1", "a:2"), ("a:2", "a:3"), ("a:3", "a:1")}


def test_hints_choose_the_name_and_drop_a_field_also_in_a_saved_run():
    graph = turtle('a:x rdfs:label "Q1" ; a:town "Tromsø" ; a:secret "s" .')
    table = pl.DataFrame(TOWNS | {"Secret": ["s", "t", "u"]})
    autoalign.save(autoalign.align(table, graph, name="town", ignore="secret", **QUICK), "run")
    run = autoalign.load("run")
    assert run.source.names.text == TOWNS["town"] and run.target.label(0) == "Tromsø"
    assert not [iri for side in (run.source, run.target) for iri in side.graph.predicates if "ecret" in iri]


def test_fields_that_must_agree_forbid_only_what_contradicts():
    source = pl.DataFrame(TOWNS | {"born": ["1971-04-20", "1980-01-05", "1990-02-03"]})
    target = pl.DataFrame(TOWNS | {"year": [1971, 1981, None]})
    assert len(autoalign.align(source, target, threshold=0.01, **QUICK).links) == 3
    result = autoalign.align(source, target, must_agree="born=year", threshold=0.01, **QUICK)
    assert pairs_of(result) == {("1", "1"), ("3", "3")}


@pytest.mark.parametrize(
    ("hint", "cause"),
    [
        (["--name", "nmae"], "there are area"),
        (["--ignore", "id"], "--compare-ids"),
        (["--must-agree", "area"], "the target"),
    ],
)
def test_a_hint_about_no_field_is_refused(cli, hint, cause):
    assert cli("align", write("t.csv", CLEAN), FILMS, "-o", "x.tsv", "--encoder", "none", *hint).refused(cause)


def test_reading_rdf_imports_no_table_library():
    command = [sys.executable, "-X", "importtime", "-m", "autoalign", "inspect", FILMS]
    imported = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    assert "pyoxigraph" in imported and "polars" not in imported
