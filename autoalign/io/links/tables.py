"""Reads tables of links: separated text, workbooks, Parquet files and data frames."""

import re
from collections.abc import Collection
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from autoalign.io.inputs import table_format
from autoalign.io.links.listing import Listing, number_in
from autoalign.io.links.sssom import read_mappings
from autoalign.io.links.verdicts import Records, verdicts
from autoalign.io.rdf.syntax import fault
from autoalign.io.tables.cells import NULL, REMARK, cell_text
from autoalign.io.tables.header import MOST_TITLE_ROWS
from autoalign.io.tables.separated import Row, SeparatedFile

if TYPE_CHECKING:
    from autoalign.io.tables.table import Table

_IRI = re.compile(r"[A-Za-z][\w+.-]*:\S")
# What the columns of a link's two ends may be called
_END_NAMES = (
    ("source", "target"),
    ("subject id", "object id"),
    ("subject", "object"),
    ("entity1", "entity2"),
    ("entity 1", "entity 2"),
    ("left", "right"),
    ("source iri", "target iri"),
    ("source id", "target id"),
    ("left id", "right id"),
    ("id left", "id right"),
    ("id l", "id r"),
    ("id1", "id2"),
    ("id 1", "id 2"),
    ("id a", "id b"),
)
_SOURCES, _TARGETS = zip(*_END_NAMES, strict=True)


def read_table(path: Path) -> Listing:
    match table_format(path):
        case "parquet":
            from autoalign.io.tables.frames import read_parquet

            return listing_in(read_parquet(path))
        case "xlsx":
            from autoalign.io.tables.workbooks import Workbook

            book = Workbook(path)
            rows = next(filter(None, map(book.rows, book.visible_sheets)), [])
            return _listing(path, [], [(number, list(map(cell_text, cells))) for number, cells in rows])
    return _listing(path, *read_rows(path))


def read_rows(path: Path) -> tuple[list[str], list[Row]]:
    """The comments of separated text, and the other rows that hold anything."""
    file = SeparatedFile(
        path, "windows-1252", errors="replace"
    )  # only the ids matter, whatever the encoding of notes and labels
    comments, rows, header_width = [], [], None
    for number, cells in file:
        is_row_with_id = len(cells) == header_width and not REMARK.match(cells[0])
        if (number in file.hash_lines or cells[0].startswith("# ")) and not is_row_with_id:
            comments.append(file.separator.join(cells).rstrip(file.separator))
        elif any(cells := list(map(cell_text, cells))):
            rows.append((number, cells))
            header_width = header_width or (len(cells) if _is_header(cells) else None)
    return comments, rows


def listing_in(table: "Table") -> Listing:
    """The links in a data frame or a Parquet file. If it has just two columns, their names do not matter."""
    header = table.columns
    if not _is_header(header):
        if len(header) != 2:
            raise table.fault("expected two columns, or columns called source and target")
        header = ["source", "target"]
    rows = zip(*(table.texts(name).fill_null("").to_list() for name in table.columns), strict=True)
    return _listing(table.name, [], [(0, header), *enumerate(map(list, rows), 1)])


def _listing(path: Path | str, comments: list[str], rows: list[Row]) -> Listing:
    header, rows = _find_header(rows)
    if _is_of_clusters(header):
        return _clusters(path, header, rows)
    ends = [next(name for name in header if name in names) for names in (_SOURCES, _TARGETS)]
    records = [(line, dict(zip_longest(header, cells, fillvalue=""))) for line, cells in rows]
    records = [(line, record) for line, record in records if not _is_header([record[end] for end in ends])]
    if any(record.get("change") == "link removed" for _, record in records):
        raise fault(path, "this is a table of changes, in which some links are removed; give a file of links")
    decided = verdicts(path, records, [name for name in header if name not in ends])
    accepts = [True] * len(records) if decided is None else decided
    if "subject id" in header:
        return read_mappings(path, comments, records, accepts)

    listing = Listing(scores=_scores(path, records) if "score" in header and decided is None else None)
    for (line, record), is_accepted in zip(records, accepts, strict=True):
        source, target = (record[end] for end in ends)
        if not source or not target:
            raise fault(path, "expected a source and a target, separated by a tab, a comma or a semicolon", line)
        if is_accepted is not None:
            (listing.links if is_accepted else listing.rejected).append((source, target))
        listing.note_confidence((source, target), record.get("confidence", ""))
        for labels, id, column in zip(listing.labels, (source, target), ("source label", "target label"), strict=True):
            if record.get(column):
                labels[id] = record[column]
    return listing


def _clusters(path: Path | str, header: list[str], rows: list[Row]) -> Listing:
    """Links each entity to the first of its cluster. One with no cluster, or with -1 as for noise, is alone."""
    first_of: dict[str, str] = {}
    listing = Listing(is_of_clusters=True)
    for line, cells in rows:
        record = dict(zip_longest(header, cells, fillvalue=""))
        cluster, entity = record["cluster"], record["entity"]
        if not entity:
            raise fault(path, "expected an entity", line)
        if cluster in ("", "-1") or NULL.fullmatch(cluster):
            continue
        listing.cluster_of[entity] = cluster
        if first_of.setdefault(cluster, entity) != entity:
            listing.links.append((first_of[cluster], entity))
    return listing


def _find_header(rows: list[Row]) -> tuple[list[str], list[Row]]:
    """A name of its own for each column, and the rows below the header."""
    width = max([2, *(len(cells) for _, cells in rows)])
    for at, (_, cells) in enumerate(rows[:MOST_TITLE_ROWS]):
        if _is_header(cells):
            return _column_names(cells, width), rows[at + 1 :]

    at, columns = _first_iris(rows[:MOST_TITLE_ROWS])
    has_names_above = at > 0 and len(rows[at - 1][1]) == len(rows[at][1])
    header = _column_names(rows[at - 1][1] if has_names_above else [], width)
    header = [f"{name} ({number})" if name in ("source", "target") else name for number, name in enumerate(header, 1)]
    header[columns[0]], header[columns[1]] = "source", "target"
    return header, rows[at:]


def _first_iris(rows: list[Row]) -> tuple[int, list[int]]:
    """The first row with two IRIs, and their columns. These are the links' ends if no column has a known name."""
    for at, (_, cells) in enumerate(rows):
        if len(columns := [column for column, cell in enumerate(cells) if _IRI.match(cell)]) > 1:
            return at, columns
    return 0, [0, 1]


def _is_header(cells: list[str]) -> bool:
    names = {_column_name(cell) for cell in cells if len(cell) < 20}
    return _is_of_clusters(names) or (not names.isdisjoint(_SOURCES) and not names.isdisjoint(_TARGETS))


def _is_of_clusters(names: Collection[str]) -> bool:
    return "cluster" in names and "entity" in names


def _column_names(cells: list[str], width: int) -> list[str]:
    names: list[str] = []
    for number, cell in enumerate(cells + [""] * (width - len(cells)), 1):
        name = _column_name(cell) or ("index" if cells and number == 1 else str(number))  # as data frames save theirs
        names.append(f"{name} ({number})" if name in names else name)
    return names


def _column_name(cell: str) -> str:
    return cell.lower().replace("_", " ").replace("-", " ")


def _scores(path: Path | str, records: Records) -> list[float]:
    scores = []
    for line, record in records:
        if (score := number_in(record["score"])) is None:
            raise fault(path, f"the score {record['score']!r} is not a number", line)
        scores.append(score)
    return scores
