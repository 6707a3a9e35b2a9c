"""Finds the table in a CSV file of URLs, and the columns of it that hold the pages to crawl."""

import csv
import re
from dataclasses import dataclass
from io import StringIO
from pathlib import PurePath
from typing import Any
from urllib.parse import urlsplit

from topkcrawl.errors import BadInput
from topkcrawl.urls import typed_url

DELIMITERS = "\t;,|"
WRAPPING = "\"'<>“”‘’,;\ufeff\u200b"
COMMENT = re.compile(r"#\D")  # "#" may head the ranks, and "#1" is one
WORD = re.compile(r"[A-Z]?[a-z]+|(?:[A-Z](?![a-z]{2}))+s?|[^\W\d_]+")
SAMPLE_ROWS = 1000
URL_WORDS = {"url", "uri", "link", "href", "loc", "permalink", "address", "adresse", "lien"}
SITE_WORDS = {"page", "website", "homepage", "site", "web", "domain", "seite", "webseite"}
# Columns of addresses that only describe the row's page.
OTHER_WORDS = {
    "logo", "icon", "favicon", "image", "img", "photo", "picture", "thumbnail", "thumb",
    "screenshot", "avatar", "referrer", "referer", "referring", "referral", "email", "mail",
}  # fmt: skip
IMAGE = re.compile(r"\.(?:avif|gif|ico|jpe?g|png|svg|webp)$", re.IGNORECASE)


@dataclass
class Row:
    line: int
    cells: list[str]
    lines: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass
class Table:
    delimiter: str
    header: list[str]  # empty if there is none
    rows: list[Row]

    def name(self, column: int) -> str:
        return self.header[column] if column < len(self.header) else ""

    def is_metadata(self, column: int) -> bool:
        """Whether the column's name suggests pictures, referrers or the like, and not pages."""
        return bool(_words(self.name(column)) & OTHER_WORDS)

    def url_columns(self) -> list[int]:
        """The columns likeliest to hold the pages. Of several that lack schemes, the first."""
        found: dict[int, list[str]] = {
            column: [] for column, name in enumerate(self.header) if _words(name) == {"url"}
        }
        for row in self.rows:
            is_shifted = self.header and any(row.cells[len(self.header) :])
            for column, cell in enumerate(() if is_shifted and found else row.cells):
                if len(found.get(column, ())) < SAMPLE_ROWS and ("://" in cell or _url(cell)):
                    found.setdefault(column, []).append(cell)
        ratings = {column: self._rating(column, found[column]) for column in sorted(found)}
        best = [column for column in ratings if ratings[column] == max(ratings.values())]
        return best if any("://" in cell for c in best for cell in found[c]) else best[:1]

    def _rating(self, column: int, cells: list[str]) -> tuple[bool, ...]:
        words = _words(self.name(column))
        paths = [urlsplit(url).path for url in map(_url, cells) if url]
        has_scheme = any("://" in cell for cell in cells)
        return (
            words == {"url"},
            not self.is_metadata(column),
            not paths or not all(map(IMAGE.search, paths)),
            bool(words & URL_WORDS),
            has_scheme,
            len(words) == 1 and words <= URL_WORDS,
            bool(words & SITE_WORDS),
            has_scheme or any(path != "/" for path in paths),
            not words & {"name", "title"},
        )


def read_table(text: str, name: str) -> Table | None:
    """The text as a table, if it clearly is one. A URL may itself hold commas and semicolons."""
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    is_named_table = PurePath(name).suffix.lower() in (".csv", ".tsv")
    tables = [_split(text, delimiter) for delimiter in DELIMITERS if delimiter in text]
    tables = [table for table in tables if _is_table(table, is_named_table)]
    if not tables:
        return None
    table = max(tables, key=lambda t: (_names_urls(t.header), len(_split_rows(t)), len(t.header)))
    for row in table.rows:
        try:  # a quote left open takes in the rows below it
            list(csv.reader(row.lines, **_dialect(table.delimiter), strict=len(row.lines) > 1))
        except csv.Error:
            raise BadInput(f"{name}, line {row.line}: a quotation mark is not closed") from None
    return table


def _dialect(delimiter: str) -> dict[str, Any]:
    return {"delimiter": delimiter, "skipinitialspace": True}


def _split(text: str, delimiter: str) -> Table:
    lines = list(StringIO(text, newline=""))
    reader = csv.reader(lines, **_dialect(delimiter))
    rows, start = [], 0
    for cells in reader:
        cells = [cell.strip().strip("\x1a") for cell in cells]
        if any(cells) and not COMMENT.match(cells[0]):
            rows.append(Row(start + 1, cells, lines[start : reader.line_num]))
        start = reader.line_num
    top = next((n for n, row in enumerate(rows) if _has_address(row)), len(rows))
    # Titles may stand above the header, and rows without a URL below it.
    above = [n for n in range(top) if not rows[n].cells[0].lower().startswith("sep=")]
    if not above:
        return Table(delimiter, [], rows[top:])
    header = max(above, key=lambda n: (_names_urls(rows[n].cells), sum(map(bool, rows[n].cells))))
    return Table(delimiter, rows[header].cells, rows[header + 1 :])


def _is_table(table: Table, is_named_table: bool) -> bool:
    divided, rows = _split_rows(table), sum(map(_has_address, table.rows))
    if _names_urls(table.header) and (is_named_table or any(map(_is_url_name, table.header))):
        return True
    if not divided:
        return False
    is_outside_urls = len(table.header) > 1 or any(map(_begins_with_name, divided))
    is_expected = table.delimiter == "\t" or (is_named_table and table.delimiter != "|")
    if not (is_expected or is_outside_urls):
        return False
    # Under a header of one column, some URLs with commas do not make a second.
    return len(divided) == rows or (len(table.header) != 1 and 2 * len(divided) >= rows)


def _begins_with_name(row: Row) -> bool:
    first, *others = row.cells
    return "://" not in first and (not _url(first) or any("://" in cell for cell in others))


def _split_rows(table: Table) -> list[Row]:
    return [row for row in table.rows if len(row.cells) > 1 and _has_address(row)]


def _has_address(row: Row) -> bool:
    return any(_url(cell) and not cell.lower().endswith(".url") for cell in row.cells)


def _names_urls(cells: list[str]) -> bool:
    names = list(filter(None, map(_words, cells)))
    return len(names) > 1 and any(words & (URL_WORDS | SITE_WORDS) for words in names)


def _is_url_name(cell: str) -> bool:
    return len(words := _words(cell)) == 1 and words <= URL_WORDS | SITE_WORDS


def _words(name: str) -> set[str]:
    """The words of a column's name, in the singular: "pageURLs" gives "page" and "url"."""
    return {re.sub(r"(?<!s)s$", "", word.lower()) for word in WORD.findall(name)}


def _url(cell: str) -> str | None:
    return typed_url(cell.strip(WRAPPING)) if "." in cell or ":" in cell else None
