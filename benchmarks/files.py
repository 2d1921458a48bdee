"""Times each reader, `merge` and `export` on one table, in CPU seconds.

usage: files.py TABLE.csv [PATTERN]

The table needs a column called id. PATTERN is a regular expression that picks the work to time.
"""

import re
import sqlite3
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir, closing
from functools import partial
from pathlib import Path

import openpyxl
import polars as pl

import autoalign
from autoalign.io.graphs import read_input
from autoalign.settings import Settings

Work = Callable[[], object]


def write_workbook(table: pl.DataFrame, path: str) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [table.columns, *table.iter_rows()]:
        sheet.append(row)
    book.save(path)


def write_sqlite(table: pl.DataFrame, path: str) -> None:
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(f"create table rows ({', '.join(map(repr, table.columns))})")
        connection.executemany(f"insert into rows values ({', '.join('?' * table.width)})", table.iter_rows())


def write_triples(table: pl.DataFrame, path: str) -> None:
    autoalign.merge(table, links=[], output=path)


WRITERS: dict[str, Callable[[pl.DataFrame, str], None]] = {
    "plain.csv": pl.DataFrame.write_csv,
    "quoted.csv": partial(pl.DataFrame.write_csv, quote_style="always"),
    "no-ids.csv": lambda table, path: table.drop("id").write_csv(path),
    "table.parquet": pl.DataFrame.write_parquet,
    "table.jsonl": pl.DataFrame.write_ndjson,
    "table.sqlite": write_sqlite,
    "table.xlsx": write_workbook,
    "graph.nt": write_triples,
}


def tasks(table: pl.DataFrame, is_wanted: Callable[[str], object]) -> Iterator[tuple[str, Work]]:
    for path, write in WRITERS.items():
        if is_wanted(name := f"read {path}"):
            write(table, path)
            yield name, partial(read_input, path, Settings())

    table.write_csv("source.csv")
    table.with_columns(pl.col("id") + "'").write_csv("target.csv")
    table.select(source="id", target=pl.col("id") + "'").head(len(table) * 3 // 4).write_csv("links.csv")
    merge = partial(autoalign.merge, "source.csv", "target.csv", links="links.csv")
    yield "merge side by side", partial(merge, output="merged.csv")
    yield "merge with --keep", partial(merge, output="merged.csv", keep="common")
    yield "merge into a graph", partial(merge, output="merged.nt")

    if is_wanted("export"):
        autoalign.save(autoalign.cluster("source.csv", encoder="none"), "run")
        yield "export links", lambda: autoalign.load("run").write("exported.csv")
        yield "export clusters", lambda: autoalign.load("run").write_clusters("exported.csv")


def main(path: str, pattern: str = "") -> None:
    table, is_wanted = pl.read_csv(Path(path), infer_schema=False), re.compile(pattern).search
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name, work in tasks(table, is_wanted):
            if is_wanted(name):
                start = time.process_time()
                work()
                print(f"{time.process_time() - start:6.1f}  {name}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
