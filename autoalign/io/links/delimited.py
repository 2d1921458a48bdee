"""Splits a table of links, as this program writes it or a spreadsheet saves it, into rows of cells."""

import csv
import io
import json
import re
from collections.abc import Callable
from pathlib import Path

from autoalign.io.rdf.syntax import fault
from autoalign.io.streams import open_bytes
from autoalign.io.tables.cells import REMARK, cell_text

Rows = list[tuple[int, list[str]]]  # each with the number of its line

IRI = re.compile(r"[A-Za-z][\w+.-]*:\S")


def read_rows(path: Path, is_header: Callable[[list[str]], bool]) -> tuple[list[str], Rows]:
    """The comments, and the other rows that hold anything."""
    with open_bytes(path) as stream:
        data = stream.read()
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise fault(path, "this is a workbook; give it the extension .xlsx or .xls")
        lines = io.StringIO(data.decode(json.detect_encoding(data), "replace"), newline="").readlines()
    delimiter = _delimiter([line for line in lines if not line.lstrip('"').startswith("#")][:200], is_header)
    comments, rows, start = [], [], 0
    header_width = None
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            is_row_with_id = len(cells) == header_width and not REMARK.match(cells[0])
            if cells and lines[start].lstrip("\ufeff").startswith(("#", '"# ')) and not is_row_with_id:
                comments.append(delimiter.join(cells).rstrip(delimiter))
            elif any(cells := list(map(cell_text, cells))):
                rows.append((start + 1, cells))
                header_width = header_width or (len(cells) if is_header(cells) else None)
            start = reader.line_num
    except csv.Error as error:
        raise fault(path, f"a quotation mark is not closed ({error})", start + 1) from error
    if rows and _runs_to_the_end(lines[rows[-1][0] - 1 :], delimiter):
        raise fault(path, "a quotation mark is not closed", rows[-1][0])
    return comments, rows


def _runs_to_the_end(lines: list[str], delimiter: str) -> bool:
    """Whether a cell is left open, so that it has swallowed the rows after it."""
    *_, last = csv.reader([*lines, "\n", "\n"], delimiter=delimiter, skipinitialspace=True)
    return bool(last)


def _delimiter(lines: list[str], is_header: Callable[[list[str]], bool]) -> str:
    """IRIs hold commas and semicolons, which misleads CSV sniffers. A header settles it, then a tab, then the IRIs."""

    def fit(delimiter: str) -> tuple[bool, bool, int]:
        rows = [[cell.strip().strip('"<') for cell in line.split(delimiter)] for line in lines]
        divided = sum(len(cells) > 1 for cells in rows)
        with_two_iris = sum(sum(bool(IRI.match(cell)) for cell in cells) > 1 for cells in rows)
        return any(map(is_header, rows)), delimiter == "\t" and divided > len(rows) / 2, with_two_iris or divided

    return max("\t;,", key=fit)
