"""Reads the tables of a SQLite file, with the keys that they declare."""

import sqlite3
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from autoalign.io.memory import check_table_size
from autoalign.io.rdf.syntax import fault
from autoalign.io.streams import File, unpacked_name
from autoalign.io.tables.records import text_columns
from autoalign.io.tables.table import Table

_TABLES = """
    select name from pragma_table_list
    where schema = 'main' and type = 'table' and name not like 'sqlite!_%' escape '!' order by name
"""


def read_sqlite(path: File, wanted: Sequence[str]) -> dict[str, Table]:
    """The `wanted` tables that the file has, or else all. Views and virtual tables are not read."""
    if not isinstance(path, Path) or unpacked_name(path).name != path.name.lower():
        raise fault(path, "a SQLite file cannot be read while it is packed; unpack it")
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as connection:
            connection.text_factory = lambda data: data.decode(errors="replace")
            names = [name for (name,) in connection.execute(_TABLES)]
            return {name: _table(connection, path, name) for name in [n for n in names if n in wanted] or names}
    except sqlite3.Error as error:
        raise fault(path, f"not a readable SQLite file ({error})") from error


def _table(connection: sqlite3.Connection, path: Path, name: str) -> Table:
    quoted, shown = '"' + name.replace('"', '""') + '"', f"{path}, table {name}"
    (height,) = connection.execute(f"select count(*) from {quoted}").fetchone()
    cursor = connection.execute(f"select * from {quoted}")
    names = [column[0] for column in cursor.description]
    check_table_size(shown, height, len(names))
    rows = cursor.fetchall()
    columns = [texts for at, column in enumerate(names) for texts in text_columns(column, [row[at] for row in rows])]
    table = Table.of_columns(shown, columns, len(rows))

    own_name = dict(zip(names, table.columns, strict=True))
    primary = [
        own_name[column] for (column,) in connection.execute("select name from pragma_table_info(?) where pk", [name])
    ]
    foreign = connection.execute('select id, "from", "table", "to" from pragma_foreign_key_list(?)', [name]).fetchall()
    widths = Counter(number for number, *_ in foreign)
    references = {own_name[column]: (parent, to) for number, column, parent, to in foreign if widths[number] == 1}
    return replace(table, primary_key=primary[0] if len(primary) == 1 else None, references=references)
