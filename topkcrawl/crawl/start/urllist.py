"""Reads a file of URLs: one a line, or a column of a spreadsheet saved as CSV."""

import logging
import re
from collections.abc import Iterator

from topkcrawl.crawl.start.urltable import WRAPPING, Row, Table, read_table
from topkcrawl.errors import BadInput
from topkcrawl.messages import printable
from topkcrawl.urls import typed_url

logger = logging.getLogger(__name__)

BETWEEN_WORDS = re.compile(r"\s+|[,;](?=[\"']?https?://)", re.IGNORECASE)
# Words after a URL's path, which no mark sets off as a remark.
SPACED_URL = re.compile(r"https?://[^\s/]+/\S*[^\s/,;](?: +(?!\S*://)[\w%]\S*)+", re.IGNORECASE)
URL_ENDING = re.compile(r"(?:/|\.[a-z]{3,4}|[?&]\w+=\S*)$", re.IGNORECASE)
MAX_QUOTED_LENGTH = 200


def read_url_list(text: str, name: str) -> list[str]:
    """The URLs in order, each once. Blank lines, # comments and a heading are passed over."""
    table = read_table(text, name)
    has_header = bool(table and table.header)
    urls: list[str] = []
    for number, cells, line in _cells(table, name) if table else _lines(text, name):
        try:
            found = [url for cell in cells for url in _urls_in(cell, is_whole=has_header)]
        except ValueError as error:
            raise BadInput(f"{name}, line {number}: {error}") from None
        if not found and (urls or has_header):
            logger.warning("%s, line %d holds no URL: %.80s", name, number, printable(line))
        urls += found
    if not urls:
        raise BadInput(f"{name} holds no URLs; put one on each line, or in a column named url")
    return list(dict.fromkeys(urls))


def _lines(text: str, name: str) -> Iterator[tuple[int, list[str], str]]:
    has_warned = False
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if not line.strip(' \t\x1a,;"') or line.startswith("#"):
            continue
        if not has_warned and SPACED_URL.fullmatch(line) and not URL_ENDING.search(line):
            advice = "what follows a space is read as a remark; in a URL, write it as %20"
            logger.warning("%s, line %d: %s", name, number, advice)
            has_warned = True
        yield number, [line], line


def _cells(table: Table, name: str) -> Iterator[tuple[int, list[str], str]]:
    columns = table.url_columns()
    if table.header and len(columns) > 1:
        names = printable(", ".join(map(table.name, columns)))
        logger.warning("%s: reading the columns %s; name one url to read it alone", name, names)
    for row in table.rows:
        if table.header and any(row.cells[len(table.header) :]):
            logger.warning("%s, line %d has more cells than the header", name, row.line)
        yield row.line, [_cell(table, row, column) for column in columns], "".join(row.lines)


def _cell(table: Table, row: Row, column: int) -> str:
    """The row's URL cell. In a row with too many or too few cells, it may have moved as far."""
    cell, surplus = row.cell(column), len(row.cells) - len(table.header)
    if "://" in cell or typed_url(cell) or (not table.header and column < len(row.cells)):
        return cell
    if not table.header:
        nearby = range(len(row.cells))
    elif surplus > 0:
        nearby = range(column + 1, column + surplus + 1)
    else:
        nearby = range(max(0, column + surplus), column)
    moved = (row.cell(other) for other in nearby if surplus > 0 or not table.is_metadata(other))
    return next((other for other in moved if "://" in other), cell)


def _urls_in(cell: str, *, is_whole: bool) -> list[str]:
    """The URLs in a cell. With `is_whole`, words after a space are part of the URL."""
    cell = cell.strip(WRAPPING)
    is_one = SPACED_URL.fullmatch(cell) and (is_whole or URL_ENDING.search(cell))
    words = [cell] if is_one else [word.strip(WRAPPING) for word in BETWEEN_WORDS.split(cell)]
    urls = []
    for word in words:
        if "://" in word:
            if not (url := typed_url(word)):
                raise ValueError(f"{word[:MAX_QUOTED_LENGTH]!r} is not an http or https URL")
            urls.append(url)
    # Without a scheme, only a whole cell counts: "see example.com" is a remark.
    return urls or list(filter(None, [typed_url(cell)]))
