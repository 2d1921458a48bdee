"""Splits CSV and its relatives into rows. Titles make them ragged, so no reader of frames will do."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from autoalign.io.rdf.syntax import MAX_LITERAL, fault
from autoalign.io.streams import File, open_bytes
from autoalign.io.tables.grids import Grid

_SAMPLE = 200
_LINES_TO_FIT = 100 * _SAMPLE  # a row may have many lines
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # how exports stop a spreadsheet from dropping leading zeros
_WEB_PAGE = re.compile(r"\s*<(!doctype html|html)", re.IGNORECASE)


def read_separated(path: File) -> Grid:
    return list(separated_rows(path))


def separated_rows(path: File) -> Iterator[tuple[int, list[str]]]:
    """Each row with the number of its first line."""
    with open_bytes(path) as stream:
        start = stream.read(4)
    if start in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        raise fault(path, "this is a workbook or an archive; give it the extension .xlsx, .xls or .zip")
    with open_bytes(path) as stream:
        text = io.TextIOWrapper(stream, json.detect_encoding(start), newline="")
        lines = (line.rstrip("\x1a") for line in text)
        first_lines = list(islice(lines, _LINES_TO_FIT))
        if _WEB_PAGE.match(sample := "".join(first_lines[:_SAMPLE])):
            raise fault(path, "this is an HTML page, not a table; did a download fail?")
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LITERAL))
        separator = max(",\t;|", key=lambda separator: _fit(first_lines, separator))
        is_spaced = sample.count(separator + " ") > 0.9 * sample.count(separator)
        reader = csv.reader(chain(first_lines, lines), delimiter=separator, skipinitialspace=is_spaced, strict=True)
        line = 1
        try:
            for cells in reader:
                yield line, list(map(_unwrapped, cells))
                line = reader.line_num + 1
        except csv.Error as error:
            cause = f"a quotation mark is not closed, or not doubled within a cell ({error})"
            raise fault(path, cause, line) from error


def _fit(lines: list[str], separator: str) -> tuple[int, int]:
    """How many rows the separator parts into the same number of cells, and that number."""
    rows = filter(None, csv.reader(lines, delimiter=separator, skipinitialspace=True))
    widths = Counter(map(len, islice(rows, _SAMPLE)))
    unparted = widths.pop(1, 0)
    if widths.total() < unparted / 3:
        return 0, 0
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _unwrapped(cell: str) -> str:
    return kept[1] if (kept := _KEPT_AS_TEXT.fullmatch(cell)) else cell
