"""Splits CSV and its relatives into rows, for tables and for links. Titles make the rows ragged."""

import csv
import io
import json
import logging
import math
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice, pairwise
from typing import IO

from autoalign.io.rdf.syntax import MAX_LITERAL, TOO_LONG, fault
from autoalign.io.streams import File, open_bytes, unpacked_name
from autoalign.io.tables.cells import REMARK

Row = tuple[int, list[str]]  # the number of its first line, and its cells

_log = logging.getLogger("autoalign")

_SAMPLED_ROWS = 200
_SAMPLED_CHARACTERS = 1 << 20
_WEB_PAGE = re.compile(r"\s*<(!doctype html|html)", re.IGNORECASE)
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_BAD_QUOTE = "a quotation mark is not closed, or not doubled within a cell"
_ADVICE = "name its encoding with --encoding"
_MOST_CHAOS = 0.2  # charset-normalizer's usual limit on the share of unlikely characters


class SeparatedFile:
    """The rows of a file. `encoding` serves one that is not Unicode, and `errors` is as for `open`."""

    def __init__(self, path: File, encoding: str | None = None, errors: str = "strict") -> None:
        self.path, self._encoding, self._errors = path, _encoding_of(path, encoding), errors
        self.hash_lines: set[int] = set()  # those read so far that begin with an unquoted #, and so may be comments
        lines = _first_lines(self._lines())
        sample = "".join(lines[:_SAMPLED_ROWS])
        if _WEB_PAGE.match(sample):
            raise fault(path, "this is an HTML page, not a table; did a download fail?")
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LITERAL))
        lines = [line for line in lines if not REMARK.match(line.lstrip('"'))] or lines
        self.separator, self._width = _separator(lines, is_named_tsv=unpacked_name(path).suffix in (".tsv", ".tab"))
        self._is_spaced = sample.count(self.separator + " ") > 0.9 * sample.count(self.separator)

    def __iter__(self) -> Iterator[Row]:
        lines = pairwise(chain(self._lines(), [""]))
        number = 1
        for line, following in lines:
            if line.startswith("#"):
                self.hash_lines.add(number)
            line_count = 1
            if '"' not in line and not self._is_spaced:
                cells = line.rstrip("\r\n").split(self.separator)
            elif self.separator == "\t" and self._is_whole_row(line) and self._is_whole_row(following or line):
                # Most programs that write TSV quote nothing, so a quotation mark may be plain text.
                cells = list(map(_unquoted, line.rstrip("\r\n").split("\t")))
            else:
                cells, line_count = self._quoted_row(chain([line], (later for later, _ in lines)), number)
            yield number, cells
            number += line_count

    def _quoted_row(self, lines: Iterator[str], number: int) -> tuple[list[str], int]:
        """The cells of the next row as RFC 4180 reads it, and how many lines it takes."""
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=self._is_spaced, strict=True)
        try:
            cells = next(reader)
        except csv.Error as error:
            raise fault(self.path, f"{_BAD_QUOTE} ({error})", number) from error
        if reader.line_num > 2 and any(map(self._holds_rows, cells)):
            raise fault(self.path, f"{_BAD_QUOTE}, so that one cell holds {reader.line_num} rows", number)
        return cells, reader.line_num

    def _holds_rows(self, cell: str) -> bool:
        """Whether stray quotation marks enclose other rows. One comma in a line is too common to tell."""
        inner = cell.splitlines()[1:-1]
        is_telling = self._width > 2 or self.separator == "\t"
        return is_telling and sum(map(self._is_whole_row, inner)) > len(inner) / 2

    def _is_whole_row(self, line: str) -> bool:
        return line.count(self.separator) == self._width - 1

    def _lines(self) -> Iterator[str]:
        with open_bytes(self.path) as stream:
            text = io.TextIOWrapper(stream, self._encoding, self._errors, newline="")
            try:
                for number, line in enumerate(iter(partial(text.readline, MAX_LITERAL), ""), 1):
                    if len(line) == MAX_LITERAL:
                        raise fault(self.path, TOO_LONG, number)
                    yield line.rstrip("\x1a")  # the end of a file in DOS
            except UnicodeError as error:
                raise fault(self.path, f"not {self._encoding} text throughout; {_ADVICE}") from error


def _encoding_of(path: File, given: str | None) -> str:
    """Unicode if the file is that, or else the given encoding, or else Windows-1252 as Excel saves it."""
    with open_bytes(path) as stream:
        block = start = _block(stream)
        if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise fault(path, "this is a workbook or an archive; give it the extension .xlsx, .xls or .zip")
        while block.isascii() and (b"\n" in block or b"\r" in block):
            block = _block(stream)
    if (unicode := json.detect_encoding(start)) != "utf-8" or block.isascii():
        return unicode
    from charset_normalizer import from_bytes

    sample = b"\n".join(islice((line for line in block.splitlines() if not line.isascii()), _SAMPLED_ROWS))
    found = from_bytes(sample, cp_isolation=["utf_8", "cp1252"], threshold=math.inf, preemptive_behaviour=False)
    chaos = {match.encoding: match.chaos for match in found}
    if "utf_8" in chaos:
        return unicode
    if given:
        return given
    if chaos.get("cp1252", 1) > _MOST_CHAOS:
        raise fault(path, f"neither UTF-8 nor Windows-1252 text; {_ADVICE}")
    _log.warning("%s is not UTF-8, and was read as Windows-1252; --encoding names another", path)
    return "windows-1252"


def _block(stream: IO[bytes]) -> bytes:
    """The next megabyte or so, up to the end of a line, so that no character is cut."""
    return stream.read(_SAMPLED_CHARACTERS) + stream.readline(MAX_LITERAL)


def _first_lines(lines: Iterator[str]) -> list[str]:
    first, size = [], 0
    while size < _SAMPLED_CHARACTERS and (line := next(lines, None)) is not None:
        first.append(line)
        size += len(line)
    return first


def _separator(lines: list[str], is_named_tsv: bool) -> tuple[str, int]:
    """The separator that splits the most rows into the same number of cells, and that number."""
    fits = {separator: _fit(lines, separator) for separator in ",\t;|"}
    # Text and IRIs often hold commas, so in a tie another separator wins.
    best = max(fits, key=lambda separator: (fits[separator][0], separator != ",", fits[separator][1]))
    best = "\t" if is_named_tsv and fits["\t"][0] else best
    return (best, fits[best][1]) if fits[best][0] else (",", 0)


def _fit(lines: list[str], separator: str) -> tuple[int, int]:
    """How many rows the separator splits into the same number of cells, and that number. TSV may quote nothing."""
    fits = [(0, 0)]
    for quote in ('"', None) if separator == "\t" else '"':
        rows = filter(None, csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=True))
        widths = Counter(map(len, islice(rows, _SAMPLED_ROWS)))
        unsplit = widths.pop(1, 0)
        if widths and widths.total() >= unsplit / 3:
            fits.append(max((count, width) for width, count in widths.items()))
    return max(fits, key=lambda fit: fit[0])


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell
