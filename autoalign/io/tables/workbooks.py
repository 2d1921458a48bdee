"""Reads the sheets of a workbook into rows of text."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from autoalign.errors import AutoAlignError
from autoalign.io.memory import check_table_size
from autoalign.io.rdf.syntax import fault
from autoalign.io.streams import File, open_bytes
from autoalign.io.tables.separated import Row

_MOST_DENSE_CELLS = 20_000_000
_PADDED = re.compile(r"0[0 -]*0")  # a number format that writes leading zeros, as for postcodes
_FORMAT_CODE = re.compile(r'formatCode="([^"]*)"')
_COLUMN, _ROW = re.compile(rb"""r=["']([A-Z]+)[0-9]"""), re.compile(rb"""row [^>]*?\br=["']([0-9]+)""")


class Workbook:
    """calamine reads every format quickly, but knows no number formats and lays out a sheet's whole rectangle.

    So openpyxl, which is ten times slower, reads an .xlsx file with leading zeros or with a cell far from the rest.
    """

    def __init__(self, path: File) -> None:
        self.path = path
        with open_bytes(path) as stream:
            self._data = stream.read()
        with self._naming_faults():
            self._needs_openpyxl = zipfile.is_zipfile(io.BytesIO(self._data)) and self._is_padded_or_sparse()
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(self._data))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.sheets = [sheet.name for sheet in sheets]
        self.visible_sheets = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]

    def rows(self, sheet: str) -> list[Row]:
        """The rows that hold anything, each without its trailing empty cells."""
        rows = []
        with self._naming_faults():
            for number, cells in enumerate(self._formatted(sheet) if self._needs_openpyxl else self._plain(sheet), 1):
                while cells and not cells[-1].strip():
                    cells.pop()
                if cells:
                    rows.append((number, cells))
        return rows

    def _plain(self, sheet: str) -> Iterator[list[str]]:
        values = self._book.get_sheet_by_name(sheet, load_merged_cells=False).to_python(skip_empty_area=False)
        return ([value if type(value) is str else _text(value) for value in row] for row in values)

    def _formatted(self, name: str) -> Iterator[list[str]]:
        import openpyxl

        with warnings.catch_warnings(action="ignore"):  # they concern styles and extensions
            sheet = openpyxl.load_workbook(io.BytesIO(self._data), read_only=True, data_only=True)[name]
            sheet.reset_dimensions()
            size = 0
            for row in sheet.iter_rows():
                if row:
                    check_table_size(str(self.path), 1, size := size + len(row))
                yield ["" if cell.value is None else _as_shown(cell.value, cell.number_format) for cell in row]

    def _is_padded_or_sparse(self) -> bool:
        with zipfile.ZipFile(io.BytesIO(self._data)) as archive:
            check_table_size(str(self.path), text=sum(entry.file_size for entry in archive.infolist()))
            parts = [name for name in archive.namelist() if name.endswith(".xml")]
            styles = b"".join(archive.read(name) for name in parts if name == "xl/styles.xml").decode(errors="replace")
            if any(_PADDED.fullmatch(_without_escapes(code)) for code in _FORMAT_CODE.findall(styles)):
                return True
            return any(_area(archive.read(name)) > _MOST_DENSE_CELLS for name in parts if "worksheets/" in name)

    @contextmanager
    def _naming_faults(self) -> Iterator[None]:
        try:
            yield
        except (AutoAlignError, MemoryError):
            raise
        except Exception as error:  # the parsers raise errors of many kinds on a damaged file
            raise fault(self.path, f"not a readable workbook ({error})") from error


def _area(sheet: bytes) -> int:
    """The number of cells from A1 to the last row and column, given a sheet's XML."""
    columns = (
        sum(26**at * (letter - 64) for at, letter in enumerate(name[::-1])) for name in {*_COLUMN.findall(sheet)}
    )
    return max(columns, default=0) * max(map(int, _ROW.findall(sheet)), default=0)


def _without_escapes(number_format: str) -> str:
    return re.sub(r'\\|"|&quot;', "", number_format)


def _as_shown(value: Any, number_format: str) -> str:
    text = _text(value)
    if isinstance(value, str) or not text.isdigit() or not _PADDED.fullmatch(mask := _without_escapes(number_format)):
        return text
    places = mask.count("0")
    digits = text.zfill(places)
    return digits[:-places] + mask.replace("0", "{}").format(*digits[-places:])


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):  # a spreadsheet shows 15 digits
        return str(int(value)) if value.is_integer() and abs(value) < 2**53 else f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value)
