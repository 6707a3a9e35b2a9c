"""Reads a file of URLs: one a line, or a column of a spreadsheet saved as CSV."""

import csv
import logging
import re
from pathlib import PurePath

from topkcrawl.crawl.urls import typed_url
from topkcrawl.errors import BadInput
from topkcrawl.messages import printable

logger = logging.getLogger(__name__)

DELIMITERS = "\t;,"
BETWEEN_WORDS = re.compile(r"\s+|[,;](?=[\"']?https?://)", re.IGNORECASE)
WRAPPING = "\"'<>“”‘’,;\ufeff\u200b"


def read_url_list(text: str, name: str) -> list[str]:
    """The URLs in order, each once. Blank lines, # comments and a heading are passed over."""
    lines = {
        number: line.strip(" ")
        for number, line in enumerate(text.splitlines(), 1)
        if line.strip(' \t\xa0\x1a,;"') and not line.lstrip().startswith("#")
    }
    delimiter = _delimiter(list(lines.values()), name)
    urls: list[str] = []
    for number, line in lines.items():
        try:
            cells = next(csv.reader([line], delimiter=delimiter)) if delimiter else [line]
            found = _urls_in(cells)
        except (csv.Error, ValueError) as error:
            raise BadInput(f"{name}, line {number}: {error}") from None
        if urls and not found:
            logger.warning("%s, line %d holds no URL: %.80s", name, number, printable(line))
        urls += found
    if not urls:
        raise BadInput(f"{name} holds no URLs; put one on each line")
    return list(dict.fromkeys(urls))


def _delimiter(lines: list[str], name: str) -> str | None:
    """A URL may hold commas and semicolons, so they end one only in what is clearly a table."""
    rows = [line for line in lines if "://" in line] or lines
    is_named_table = PurePath(name).suffix.lower() in (".csv", ".tsv")
    for delimiter in DELIMITERS:
        if rows and all(delimiter in row for row in rows):
            outside_urls = (line.partition("://")[0] for line in lines)
            if is_named_table or any(delimiter in text for text in outside_urls):
                return delimiter
    return None


def _urls_in(cells: list[str]) -> list[str]:
    words = [word.strip(WRAPPING) for cell in cells for word in BETWEEN_WORDS.split(cell)]
    urls = []
    for word in words:
        if "://" in word:
            if not (url := typed_url(word)):
                raise ValueError(f"{word[:200]!r} is not an http or https URL")
            urls.append(url)
    # Without a scheme, only a whole cell counts: "see example.com" is a remark.
    bare = (typed_url(cell.strip().strip(WRAPPING)) for cell in cells)
    return urls or [url for url in bare if url][:1]
