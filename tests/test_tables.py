import gzip
import json
import subprocess
import sys
import uuid
import zipfile
from datetime import date, datetime, time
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
    assert facts("t.json", number_rows=True) == {
        ("1", "at.lat", "1.50"),
        ("1", "tags", "a"),
        ("1", "tags", "b"),
        ("1", "handle", "@id"),
    }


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
        ("id,name\n1,Санкт-Петербург\n2,Нижний Новгород\n".encode("cp1251"), "--encoding"),
        (b"name,city\nAda,Oslo,x\nBo,Rome,y\nCy,Bern,z\n", "more cells"),
        (b"who,where\nada,oslo,x\nbo,rome,y\ncy,bern,z\n", "header may be line 1 or line 2"),
        (b'id,name,note\n1,a,"Heroes\n2,b,x\n3,c,y\n4,d,12"\n', "line 2.*one cell holds 4 rows"),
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


def test_rows_are_named_by_the_given_column_then_id_then_their_cells():
    write("t.csv", "sku,id,name\nA,7,x\n\nB,8,y\n")
    assert read("t.csv", id_column=["code", "sku"]).nodes == ["A", "B"]
    assert read("t.csv").nodes == ["7", "8"]
    # Users' files of links hold these ids, so they must never change.
    assert read(write("u.csv", "Title\nsku,name\nA,x\n\nB,y\n")).nodes == [
        "row-0038d91b62a3f73d",
        "row-bd2bfbd593486995",
    ]
    assert read(write("v.csv", "name,sku\ny,B\nx,A\n")).nodes == read("u.csv").nodes
    assert read("u.csv", number_rows=True).nodes == ["1", "2"]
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
    assert sorted(run.source.names.text) == sorted(TOWNS["town"]) and run.target.label(0) == "Tromsø"
    assert not [iri for side in (run.source, run.target) for iri in side.graph.predicates if "ecret" in iri]


def test_fields_that_must_agree_forbid_only_what_contradicts():
    source = pl.DataFrame(TOWNS | {"born": ["1971-04-20", "1980-01-05", "1990-02-03"]})
    target = pl.DataFrame(TOWNS | {"year": [1971, 1981, None]})
    assert len(autoalign.align(source, target, threshold=0.01, **QUICK).links) == 3
    result = autoalign.align(source, target, must_agree="born=year", number_rows=True, threshold=0.01, **QUICK)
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


def cells(given, **options):
    """As they were read."""
    return {(row, local_name(column), text) for row, column, text, _ in read(given, **options).statements()}


def workbook(name, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(name)
    return book


@pytest.mark.parametrize("header", ["name,city,", "# name,city,", "# name,city,note"])
def test_the_first_record_never_becomes_the_header(header):
    write("t.csv", f"{header}\nAda,Oslo,x\nBo,Rome,y\nCy,Bern,z\n")
    found = cells("t.csv", number_rows=True)
    assert {("1", "name", "Ada"), ("1", "city", "Oslo"), ("3", "name", "Cy")} <= found and len(found) == 9


def test_a_table_may_have_no_header_and_the_summary_names_the_columns(cli):
    write("t.csv", "Ada,Oslo\nBo,Rome\n")
    assert ("1", "column 1", "Ada") in cells("t.csv", no_header="t.csv", number_rows=True)
    summary = cli(
        "align", "t.csv", write("u.csv", CLEAN), "-o", "x.tsv", "--no-header", "t.csv", "--encoder", "none"
    ).out
    assert "Columns: column 1, column 2." in summary and "Columns: id (ids), name, area, founded, people." in summary
    assert cli("inspect", "t.csv", "--no-header", "u.csv").refused("none of the inputs")


def test_months_may_name_columns():
    assert ("7", "2024-02", "5") in cells(write("t.csv", "id,2024-01,2024-02\n7,4,5\n8,6,7\n"))


def test_quotation_marks_in_tsv_may_be_text_or_quoting():
    bare = write("t.tsv", 'id\tnote\n1\t"Heroes\n2\tplain\n3\t12"\n')
    assert cells(bare) == {("1", "note", '"Heroes'), ("2", "note", "plain"), ("3", "note", '12"')}
    quoted = write("u.tsv", 'id\tnote\n1\t"two\nlines"\n2\t"a\tb"\n3\t"12"""\n')
    assert cells(quoted) == {("1", "note", "two\nlines"), ("2", "note", "a\tb"), ("3", "note", '12"')}


def test_text_is_unicode_or_else_in_the_given_encoding_or_else_as_excel_saves_it():
    padding = "".join(f"{row},{'x' * 1000}\n" for row in range(2, 1200))
    for encoding, given, name in [
        ("cp1252", None, "Šárka’s café"),
        ("cp1251", "cp1251", "Москва"),
        ("utf-8", "cp1251", "Ø"),
    ]:
        for before in ("", padding):
            Path("t.csv").write_bytes(f"id,name\n{before}1,{name}\n".encode(encoding))
            assert ("1", "name", name) in cells("t.csv", encoding=given)


def test_a_workbook_gives_its_cells_as_they_are_shown():
    book = workbook(
        "plain.xlsx",
        Data=[["id", "zip", "opens", "size", "mixed"], [1, 2134, time(9, 30), 1.2e-10, 5], [2, 90210, None, None, "x"]],
    )
    others = {
        ("1", "opens", "09:30:00"),
        ("1", "size", "1.2e-10"),
        ("1", "mixed", "5"),
        ("2", "mixed", "x"),
        ("2", "zip", "90210"),
    }
    assert cells("plain.xlsx") == others | {("1", "zip", "2134")}
    book["Data"]["B2"].number_format = "00000"
    book.save("padded.xlsx")
    assert cells("padded.xlsx") == others | {("1", "zip", "02134")}


@pytest.mark.parametrize("sheet", ["Data", "Notes"])
def test_a_stray_cell_at_the_end_of_a_sheet_is_passed_over(sheet):
    book = workbook("t.xlsx", Data=[["id", "name"], [1, "Ada"], [2, "Bo"]], Notes=[["x"]])
    book[sheet]["XFD1048576"] = "oops"
    book.save("t.xlsx")
    assert cells("t.xlsx") == {("1", "name", "Ada"), ("2", "name", "Bo")}


def test_sheets_are_chosen_by_name():
    workbook("t.xlsx", Old=[["id", "name"], ["a", "Ada"]], New=[["id", "name"], ["b", "Bo"]])
    assert cells("t.xlsx", sheet="New") == {("b", "name", "Bo")}
    result = autoalign.align("t.xlsx", "t.xlsx", sheet=["New", "Old"], **QUICK)
    assert (result.source.graph.nodes, result.target.graph.nodes) == (["b"], ["a"])
    with pytest.raises(AutoAlignError, match="Old, New"):
        read("t.xlsx", sheet="Newer")


def test_a_cover_sheet_is_passed_over():
    workbook("t.xlsx", Cover=[["Exported from the shop"], ["on Monday"]], Data=[["id", "name"], ["a", "Ada"]])
    assert cells("t.xlsx") == {("a", "name", "Ada")}


def test_parquet_keeps_binary_columns_and_an_index_that_is_a_range():
    key = uuid.UUID(int=2**127 + 5)
    frame = pl.DataFrame({"name": ["Zoë".encode(), b"Bo"], "key": [key.bytes, None]})
    index = {"kind": "range", "name": "id", "start": 100, "stop": 104, "step": 2}
    frame.write_parquet("t.parquet", metadata={"pandas": json.dumps({"index_columns": [index]})})
    assert cells("t.parquet") == {("100", "name", "Zoë"), ("100", "key", str(key)), ("102", "name", "Bo")}


def test_an_unnamed_first_column_of_real_ids_names_the_rows():
    frame = pd.DataFrame({"name": ["Ada", "Bo"]}, index=["p7", "p9"])
    frame.to_csv("t.csv")
    pl.DataFrame({"name": ["Ada", "Bo"], "__index_level_0__": ["p7", "p9"]}).write_parquet("t.parquet")
    for given in (frame, "t.csv", "t.parquet"):
        assert cells(given) == {("p7", "name", "Ada"), ("p9", "name", "Bo")}


def test_dates_that_python_cannot_hold_are_read():
    frame = pl.DataFrame({"id": [1], "day": pl.Series([-719_500]).cast(pl.Date), "at": [datetime(2020, 1, 2, 3, 4)]})
    frame.write_parquet("t.parquet")
    assert facts("t.parquet") == {("1", "day", "0000-01-29"), ("1", "at", "2020-01-02T03:04:00")}


def test_a_list_of_dicts_is_a_table():
    assert facts(RECORDS) == FACTS
    assert len(autoalign.cluster(RECORDS, **QUICK).clusters) == 2


def test_a_small_file_that_stands_for_a_vast_table_is_refused(monkeypatch):
    monkeypatch.setattr("autoalign.io.memory._memory_here", lambda: 2**26)
    pl.select(name=pl.repeat("x", 1_000_000)).write_parquet("rows.parquet")
    pl.select(name=pl.repeat("x" * 100_000, 1000)).write_parquet("text.parquet")
    for name, content in (("line.zip", b"x" * 11_000_000), ("rows.zip", b"name,town\n" + b"a,b\n" * 200_000)):
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("t.csv", content)
    for name in ("rows.parquet", "text.parquet", "line.zip", "rows.zip"):
        with pytest.raises(AutoAlignError, match=r"too large|longer than the limit"):
            read(name)
