import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import openpyxl
import polars as pl
import pytest

import autoalign
from autoalign.core.text import local_name
from autoalign.io.graphs import read_input
from autoalign.settings import Settings
from graphs import pairs_of

AUTHORS = ["Sigrid Undset", "Knut Hamsun", "Cora Sandel", "Tarjei Vesaas"]
TITLES = ["Jenny", "Sult", "Alberte", "Fuglane", "Kransen", "Pan"]


def library():
    """Both tables count their rows from 1, and the stars are no authors."""
    return {
        "authors": pl.DataFrame({"id": [1, 2, 3, 4], "name": AUTHORS}),
        "books": pl.DataFrame(
            {"id": range(1, 7), "title": TITLES, "author_id": [1, 2, 3, 4, 1, None], "stars": [4, 3, 2, 1, 4, 4]}
        ),
    }


def folder(tables, name="db"):
    Path(name).mkdir()
    for table, rows in tables.items():
        rows.write_csv(f"{name}/{table}.csv")
    return name


def archive(tables):
    return shutil.make_archive("db", "zip", folder(tables))


def workbook(tables):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    for table, rows in tables.items():
        sheet = book.create_sheet(table)
        for row in [rows.columns, *rows.iter_rows()]:
            sheet.append(row)
    book.save("db.xlsx")
    return "db.xlsx"


def database(tables):
    with closing(sqlite3.connect("db.sqlite")) as connection, connection:
        for table, rows in tables.items():
            connection.execute(f"create table {table} ({', '.join(rows.columns)})")
            connection.executemany(f"insert into {table} values ({', '.join('?' * rows.width)})", rows.iter_rows())
    return "db.sqlite"


def edges(given, **options):
    graph = read_input(given, Settings.of(options))
    return {(head, local_name(predicate), tail) for head, predicate, tail, tag in graph.statements() if tag is None}


@pytest.mark.parametrize("save", [folder, archive, workbook, database])
def test_keys_become_edges_and_tables_types(cli, save):
    path = save(library())
    assert edges(path) == {
        (f"books/{book}", "author_id", f"authors/{author}") for book, author in enumerate([1, 2, 3, 4, 1], 1)
    }
    shown = cli("inspect", path).out
    assert "books.author_id refers to authors.id (found from the values)" in shown and "Types: 2; 10 entities" in shown


def test_declared_keys_need_no_telling_names(cli):
    with closing(sqlite3.connect("db.sqlite")) as connection:
        connection.executescript("""
            create table staff (nr integer primary key, name text, x references staff);
            insert into staff values (1, 'Ada', null), (2, 'Bo', 1);
        """)
    assert edges("db.sqlite") == {("2", "x", "1")}
    assert "staff.x refers to staff.nr (declared)" in cli("inspect", "db.sqlite").out


def test_unnamed_numbers_are_a_key_only_if_they_spread_over_the_ids():
    chance = random.Random(0)
    people = pl.DataFrame({"id": range(1, 201), "name": [f"n{row}" for row in range(200)]})
    draws = {
        "scorer": [chance.randint(1, 200) for _ in range(300)],
        "minute": [chance.randint(1, 90) for _ in range(300)],
    }
    found = edges(folder({"people": people, "goals": pl.DataFrame(draws)}))
    assert {predicate for _, predicate, _ in found} == {"scorer"} and len(found) == 300


def test_rows_that_only_their_keys_tell_apart_are_linked_and_joined():
    tables = library()
    tables["books"] = pl.DataFrame({"id": [1, 2, 3, 4], "title": "Collected Works", "author_id": [1, 2, 3, 4]})
    other = {
        "writer": pl.DataFrame({"writer_id": [1, 2, 3, 4], "full_name": AUTHORS[::-1]}),
        "work": pl.DataFrame({"work_id": [1, 2, 3, 4], "name": "Collected Works", "writer_id": [3, 4, 1, 2]}),
    }
    inputs = folder(tables), folder(other, "other")
    result = autoalign.align(*inputs, encoder="none", without="embedding")
    books = {(f"books/{book}", f"work/{work}") for book, work in enumerate([2, 1, 4, 3], 1)}
    assert pairs_of(result) == books | {(f"authors/{row}", f"writer/{5 - row}") for row in range(1, 5)}
    joined = autoalign.merge(*inputs, links=result).filter(source_id="authors/1")
    assert joined.select("source_table", "source_name", "target_full_name").rows() == [
        ("authors", AUTHORS[0], AUTHORS[0])
    ]


def test_one_table_of_several_may_be_chosen():
    assert read_input(database(library()), Settings(sheet=("authors",))).nodes == ["1", "2", "3", "4"]
