"""Tables of links, as this program writes them and as spreadsheets save them."""

import csv
import io
import json
import math
import re
from pathlib import Path

from autoalign.core.cells import cell_text
from autoalign.core.listing import Listing
from autoalign.reading.sssom import read_mappings
from autoalign.reading.streams import open_bytes
from autoalign.reading.syntax import fault

Rows = list[tuple[int, list[str]]]

_SOURCES = ("source", "subject id", "subject", "entity1", "entity 1", "left", "source iri", "source id")
_TARGETS = ("target", "object id", "object", "entity2", "entity 2", "right", "target iri", "target id")
_DECISIONS = dict.fromkeys(("accept", "accepted"), True) | dict.fromkeys(("reject", "rejected"), False)
_IRI = re.compile(r"[A-Za-z][\w+.-]*:\S")
_MOST_TITLE_ROWS = 30


def read_table(path: Path) -> Listing:
    with open_bytes(path) as stream:
        data = stream.read()
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise fault(path, "this is a workbook; save it as CSV or tab-separated text")
        text = data.decode(json.detect_encoding(data), "replace")
    comments, rows = _split(path, text)
    at = next((at for at, (_, cells) in enumerate(rows[:_MOST_TITLE_ROWS]) if _is_header(cells)), None)
    header, rows = _guess_header(rows) if at is None else (list(map(_column_name, rows[at][1])), rows[at + 1 :])
    records = [(line, dict(zip(header, cells, strict=False))) for line, cells in rows if not _is_header(cells)]
    if "subject id" in header:
        return read_mappings(path, comments, records)
    ends = [next(name for name in header if name in names) for names in (_SOURCES, _TARGETS)]
    verdict = "decision" if "decision" in header else _column_of_decisions(records)
    listing = Listing(scores=[] if "score" in header and not verdict else None)
    for line, record in records:
        source, target = (record.get(end, "") for end in ends)
        if not source or not target:
            raise fault(path, "expected a source and a target, separated by a tab, a comma or a semicolon", line)
        if "\ufffd" in source + target:  # in any other column, such as notes, it does no harm
            raise fault(path, "not UTF-8 text; save it as UTF-8", line)
        decision = record.get(verdict, "") if verdict else "accept"
        if decision and decision.lower() not in _DECISIONS:
            raise fault(path, f"the {verdict} {decision!r} is neither accept nor reject", line)
        if decision:
            (listing.links if _DECISIONS[decision.lower()] else listing.rejected).append((source, target))
        if listing.scores is not None:
            listing.scores.append(_number(path, line, record.get("score", "")))
    return listing


def _split(path: Path, text: str) -> tuple[list[str], Rows]:
    """The comments, and the other rows that hold anything."""
    lines = io.StringIO(text, newline="").readlines()
    sample = [line for line in lines[:5000] if not line.lstrip('"').startswith("#")][:200]
    delimiter = max("\t;,", key=lambda mark: _fit(sample, mark))
    comments, rows, start = [], [], 0
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            if cells and lines[start].lstrip("\ufeff").startswith(("#", '"# ')):
                comments.append(delimiter.join(cells).rstrip(delimiter))
            elif any(cells := list(map(cell_text, cells))):
                rows.append((start + 1, cells))
            start = reader.line_num
    except csv.Error as error:
        raise fault(path, f"a quotation mark is not closed ({error})", start + 1) from error
    return comments, rows


def _fit(lines: list[str], delimiter: str) -> tuple[bool, bool, int]:
    """IRIs may hold commas and semicolons, so a header settles the delimiter, and then a tab does."""
    split = [line.split(delimiter) for line in lines]
    has_header = any(_is_header([cell.strip().strip('"') for cell in cells]) for cells in split[:_MOST_TITLE_ROWS])
    between_iris = sum(sum(bool(_IRI.match(cell.strip(' "<'))) for cell in cells) > 1 for cells in split)
    divided = sum(len(cells) > 1 for cells in split)
    return has_header, delimiter == "\t" and divided > len(lines) / 2, between_iris or divided


def _is_header(cells: list[str]) -> bool:
    names = {_column_name(cell) for cell in cells if len(cell) < 20}
    return not names.isdisjoint(_SOURCES) and not names.isdisjoint(_TARGETS)


def _column_name(cell: str) -> str:
    return cell.lower().replace("_", " ")


def _guess_header(rows: Rows) -> tuple[list[str], Rows]:
    """With no known column names, the links are the first two columns of IRIs, from the first row that has them."""
    header = [str(column) for column in range(max([2, *(len(cells) for _, cells in rows)]))]
    found = ((at, [n for n, cell in enumerate(cells) if _IRI.match(cell)]) for at, (_, cells) in enumerate(rows))
    at, columns = next(
        ((at, columns) for at, columns in found if len(columns) > 1 and at < _MOST_TITLE_ROWS), (0, [0, 1])
    )
    header[columns[0]], header[columns[1]] = "source", "target"
    return header, rows[at:]


def _column_of_decisions(records: list[tuple[int, dict[str, str]]]) -> str | None:
    """A rejection must not turn into a link because its column has another name."""
    verdicts = {*_DECISIONS, "no", "false", "wrong", "incorrect"}
    return next((name for _, record in records for name, cell in record.items() if cell.lower() in verdicts), None)


def _number(path: Path, line: int, cell: str) -> float:
    try:
        if not math.isnan(value := float(cell.replace(",", "."))):
            return value
    except ValueError:
        pass
    raise fault(path, f"the score {cell!r} is not a number", line)
