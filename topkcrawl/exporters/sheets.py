"""Writes a workbook row by row, within Excel's limits."""

import re
from collections.abc import Iterable
from itertools import count, zip_longest
from typing import Any, BinaryIO, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from topkcrawl.escaping import is_web_address, looks_like_formula, without_controls

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_LINKS = 65_530
MAX_LINK_LENGTH = 2079
MAX_TEXT = 32_767
MAX_NAME = 31
MAX_WIDTH = 60
NOT_IN_NAMES = re.compile(r"[\s\[\]:*?/\\]+")
# Excel reads _x0041_ as "A".
ESCAPE_LOOKALIKE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


class Link(NamedTuple):
    """A web address, or the name of a sheet with a place on it."""

    text: str
    place: str | None = None


Row = list[Link | str | float | None]


class Book:
    def __init__(self) -> None:
        from openpyxl import Workbook

        self._workbook = Workbook(write_only=True)
        self._names = {"history"}  # Excel keeps this name for itself

    def add_sheet(self, title: str, widths: Iterable[int], *, has_header: bool = True) -> "Sheet":
        from openpyxl.utils import get_column_letter

        worksheet = self._workbook.create_sheet(self._free_name(title))
        for column, width in enumerate(widths, 1):
            worksheet.column_dimensions[get_column_letter(column)].width = width
        if has_header:
            worksheet.freeze_panes = "A2"
        return Sheet(worksheet)

    def add_table(self, title: str, table: list[Row]) -> None:
        """Adds a finished sheet. The table's first row is its header."""
        table = with_continuations(table)
        sheet = self.add_sheet(title, widths_of(table))
        sheet.append_table(table)
        sheet.close()

    def save(self, file: BinaryIO) -> None:
        from openpyxl.writer.excel import ExcelWriter

        # The workbook's own `save` leaves the archive open when the disk is full.
        with ZipFile(file, "w", ZIP_DEFLATED) as archive:
            ExcelWriter(self._workbook, archive).write_data()

    def _free_name(self, title: str) -> str:
        stem = NOT_IN_NAMES.sub(" ", without_controls(title)).strip(" '") or "List"
        endings = (f" ({number})" if number > 1 else "" for number in count(1))
        names = (_cut(stem, MAX_NAME - len(ending)).rstrip(" '") + ending for ending in endings)
        name = next(name for name in names if name.casefold() not in self._names)
        self._names.add(name.casefold())
        return name


class Sheet:
    def __init__(self, worksheet: Any) -> None:
        self._worksheet = worksheet
        self._links = 0
        self.rows = 0

    def next_place(self) -> Link:
        name = self._worksheet.title
        return Link(name, "'{}'!A{}".format(name.replace("'", "''"), self.rows + 1))

    def append_table(self, table: list[Row]) -> None:
        for number, row in enumerate(table):
            self.append(row, bold=number == 0)

    def append(self, row: Row, *, bold: bool = False) -> None:
        if self.rows == MAX_ROWS:
            raise OSError(f"a sheet holds only {MAX_ROWS:,} rows; export to CSV or Parquet")
        if len(row) > MAX_COLUMNS:
            raise OSError(f"a sheet holds only {MAX_COLUMNS:,} columns; export to CSV or Parquet")
        self._worksheet.append([self._cell(value, bold) for value in row])
        self.rows += 1

    def close(self) -> None:
        """Finish the sheet, and free its file descriptor."""
        self._worksheet.close()

    def _cell(self, value: Link | str | float | None, bold: bool) -> Any:
        from openpyxl.cell import WriteOnlyCell
        from openpyxl.styles import Font

        if not isinstance(value, str | Link):
            return value
        text = without_controls(value.text if isinstance(value, Link) else value)
        cell = WriteOnlyCell(self._worksheet, _escaped(text))
        cell.data_type = "s"  # openpyxl takes "=1+1" for a formula and "#N/A" for an error
        if looks_like_formula(text):
            cell.quotePrefix = True  # so it stays text when someone edits it
        if bold:
            cell.font = Font(name="Calibri", size=11, bold=True)
        if isinstance(value, Link) and self._links < MAX_LINKS:
            self._link(cell, text, value.place)
        return cell

    def _link(self, cell: Any, text: str, place: str | None) -> None:
        from openpyxl.worksheet.hyperlink import Hyperlink
        from w3lib.url import safe_url_string

        if place:
            cell.hyperlink = Hyperlink(ref="", location=place)
        else:
            try:
                target = safe_url_string(text)
            except ValueError:  # Excel calls a workbook with a malformed link corrupt
                return
            if not is_web_address(target) or len(target) > MAX_LINK_LENGTH:
                return
            cell.hyperlink = target
        cell.style = "Hyperlink"
        self._links += 1


def widths_of(table: list[Row]) -> list[int]:
    def length(cell: object) -> int:
        return len(cell.text if isinstance(cell, Link) else str(cell))

    return [min(MAX_WIDTH, max(map(length, column)) + 4) for column in zip(*table, strict=True)]


def with_continuations(table: list[Row]) -> list[Row]:
    """The table with extra columns after each that has a text too long for one cell."""
    columns: list[Row] = []
    for column in zip(*table, strict=True):
        first, *later = map(list, zip_longest(*map(_pieces, column)))
        columns += [first, *([name or f"{first[0]} (continued)", *rest] for name, *rest in later)]
    return [list(row) for row in zip(*columns, strict=True)]


def with_overflow(row: Row) -> Row:
    """The row with extra cells at its end, for the rest of any text that is too long."""
    cells = list(map(_pieces, row))
    return [pieces[0] for pieces in cells] + [piece for pieces in cells for piece in pieces[1:]]


def _pieces(value: Link | str | float | None) -> Row:
    text = value.text if isinstance(value, Link) else value
    if not isinstance(text, str) or len(text) < MAX_TEXT // 2:
        return [value]
    pieces: Row = []
    text = without_controls(text)
    while text:
        piece = _cut(text, MAX_TEXT)
        if _escaped(piece) != piece:  # escaping may double its length
            piece = _cut(piece, MAX_TEXT // 2)
        pieces.append(piece)
        text = text[len(piece) :]
    return pieces or [None]


def _escaped(text: str) -> str:
    return ESCAPE_LOOKALIKE.sub("_x005F_", text)


def _cut(text: str, length: int) -> str:
    """The text cut to that many UTF-16 units, which is how Excel counts."""
    return text.encode("utf-16-le")[: 2 * length].decode("utf-16-le", errors="ignore")
