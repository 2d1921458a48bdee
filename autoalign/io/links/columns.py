"""What the columns of a table of links mean."""

import math
from collections.abc import Collection
from itertools import zip_longest
from pathlib import Path

from autoalign.io.inputs import table_format
from autoalign.io.links.delimited import IRI, Rows, read_rows
from autoalign.io.links.listing import Listing
from autoalign.io.links.sssom import read_mappings
from autoalign.io.links.verdicts import Records, verdicts
from autoalign.io.rdf.syntax import fault
from autoalign.io.tables.binary import read_parquet, read_workbook
from autoalign.io.tables.cells import cell_text
from autoalign.io.tables.spelling import NULL
from autoalign.io.tables.table import Table

_SOURCES: tuple[str, ...] = (
    "source",
    "subject id",
    "subject",
    "entity1",
    "entity 1",
    "left",
    "source iri",
    "source id",
)
_SOURCES += ("left id", "id left", "id l", "id1", "id 1", "id a")
_TARGETS: tuple[str, ...] = ("target", "object id", "object", "entity2", "entity 2", "right", "target iri", "target id")
_TARGETS += ("right id", "id right", "id r", "id2", "id 2", "id b")
_MOST_TITLE_ROWS = 30


def read_table(path: Path) -> Listing:
    match table_format(path):
        case "parquet":
            return listing_in(read_parquet(path))
        case "xlsx":
            rows = [(number, list(map(cell_text, cells))) for number, cells in read_workbook(path) if any(cells)]
            return _listing(path, [], rows)
    return _listing(path, *read_rows(path, _is_header))


def listing_in(table: Table) -> Listing:
    """Of a data frame or a Parquet file. Two columns need no known names."""
    header = list(table.columns)
    if not _is_header(header):
        if len(header) != 2:
            raise table.fault("expected two columns, or columns called source and target")
        header = ["source", "target"]
    rows = zip(*map(table.texts, table.columns), strict=True)
    return _listing(table.name, [], [(0, header), *enumerate(map(list, rows), 1)])


def _listing(path: Path | str, comments: list[str], rows: Rows) -> Listing:
    header, rows = _find_header(rows)
    if _is_of_clusters(header):
        return _clusters(path, header, rows)
    ends = [next(name for name in header if name in names) for names in (_SOURCES, _TARGETS)]
    records = [(line, dict(zip_longest(header, cells, fillvalue=""))) for line, cells in rows]
    records = [(line, record) for line, record in records if not _is_header([record[end] for end in ends])]
    decided = verdicts(path, records, [name for name in header if name not in ends])
    accepts = [True] * len(records) if decided is None else decided
    if "subject id" in header:
        return read_mappings(path, comments, records, accepts)

    listing = Listing(scores=_scores(path, records) if "score" in header and decided is None else None)
    for (line, record), is_accepted in zip(records, accepts, strict=True):
        source, target = (record[end] for end in ends)
        if not source or not target:
            raise fault(path, "expected a source and a target, separated by a tab, a comma or a semicolon", line)
        if "\ufffd" in source + target:  # in any other column, such as notes, it does no harm
            raise fault(path, "not UTF-8 text; save it as UTF-8", line)
        if is_accepted is not None:
            (listing.links if is_accepted else listing.rejected).append((source, target))
    return listing


def _clusters(path: Path | str, header: list[str], rows: Rows) -> Listing:
    """Links each entity to the first of its cluster. One with no cluster, or with -1 as for noise, is alone."""
    first_of: dict[str, str] = {}
    links = []
    for line, cells in rows:
        record = dict(zip_longest(header, cells, fillvalue=""))
        cluster, entity = record["cluster"], record["entity"]
        if not entity:
            raise fault(path, "expected an entity", line)
        if "\ufffd" in entity:
            raise fault(path, "not UTF-8 text; save it as UTF-8", line)
        is_alone = cluster in ("", "-1") or NULL.fullmatch(cluster)
        if not is_alone and first_of.setdefault(cluster, entity) != entity:
            links.append((first_of[cluster], entity))
    return Listing(links, is_of_clusters=True)


def _find_header(rows: Rows) -> tuple[list[str], Rows]:
    """A name of its own for each column, and the rows below the header."""
    width = max([2, *(len(cells) for _, cells in rows)])
    for at, (_, cells) in enumerate(rows[:_MOST_TITLE_ROWS]):
        if _is_header(cells):
            return _column_names(cells, width), rows[at + 1 :]

    at, columns = _first_iris(rows[:_MOST_TITLE_ROWS])
    has_names_above = at > 0 and len(rows[at - 1][1]) == len(rows[at][1])
    header = _column_names(rows[at - 1][1] if has_names_above else [], width)
    header = [f"{name} ({number})" if name in ("source", "target") else name for number, name in enumerate(header, 1)]
    header[columns[0]], header[columns[1]] = "source", "target"
    return header, rows[at:]


def _first_iris(rows: Rows) -> tuple[int, list[int]]:
    """With no known column names, the links are the first two columns of IRIs, from the first row that has them."""
    for at, (_, cells) in enumerate(rows):
        if len(columns := [column for column, cell in enumerate(cells) if IRI.match(cell)]) > 1:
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
    return [_number(path, line, record["score"]) for line, record in records]


def _number(path: Path | str, line: int, cell: str) -> float:
    try:
        if not math.isnan(value := float(cell.replace(",", "."))):
            return value
    except ValueError:
        pass
    raise fault(path, f"the score {cell!r} is not a number", line)
