"""Reads back which lists an output file holds."""

import csv
import html
import json
import re
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import BinaryIO

from lxml import etree

JSON_LINES = ("jsonl", "jsonlines", "jl")
MARKDOWN_SOURCE = re.compile(r"Source: (?:\[.*?\]\((\S+?)\)|(\S+?))(?:, |$)")
HTML_SOURCE = re.compile(r'<p class="note" lang="en">(?:<a href=")?([^"<\s]+)')
MAX_CSV_CELL = 2**31 - 1


def list_urls(path: Path, format: str) -> set[str]:
    """The addresses of the file's lists. Raises for a file that is not one of our exports."""
    with path.open("rb") as file:
        urls = set(READERS[format.lower()](file))
    if not urls and format.lower() in (*JSON_LINES, "md"):  # with no lists, these have no text
        raise ValueError(f"{path} holds something else")
    return urls


def appended_urls(path: Path, format: str, offset: int) -> list[str]:
    """The address of each list past an offset, in a format that can be appended to."""
    with suppress(OSError, LookupError, ValueError, csv.Error), path.open("rb") as file:
        file.seek(offset)
        urls = list(READERS[format.lower()](file))
        file.seek(-1, 2)
        is_cut_off = file.read() != b"\n" and format.lower() not in JSON_LINES
        return urls[:-1] if is_cut_off else urls
    return []


def _lines(file: BinaryIO) -> Iterator[str]:
    return (line.decode("utf-8-sig", errors="replace") for line in file)


def _json_lines(file: BinaryIO) -> Iterator[str]:
    for line in file:
        with suppress(ValueError):  # as for a line that is cut off
            yield json.loads(line)["url"]


def _csv(file: BinaryIO) -> Iterator[str]:
    offset = file.tell()
    file.seek(0)
    header = next(csv.reader(_lines(file)), [])
    columns = [header.index(name) for name in ("list_url", "list_id")]
    file.seek(max(offset, file.tell()))
    csv.field_size_limit(MAX_CSV_CELL)
    rows = (row for row in csv.reader(_lines(file)) if len(row) > max(columns))
    return (url for (url, _), _ in groupby(rows, key=itemgetter(*columns)))


def _markdown(file: BinaryIO) -> Iterator[str]:
    for source in filter(None, map(MARKDOWN_SOURCE.match, map(str.rstrip, _lines(file)))):
        yield (source[1] or source[2]).replace("\\", "").replace("&amp;", "&")


def _html(file: BinaryIO) -> Iterator[str]:
    is_ours = False
    for line in _lines(file):
        is_ours = is_ours or line.rstrip().endswith("extracted by topkcrawl</p>")
        if source := HTML_SOURCE.match(line):
            yield html.unescape(source[1])
    if not is_ours:
        raise ValueError("the page is no export")


def _parquet(file: BinaryIO) -> Iterator[str]:
    from pyarrow.parquet import ParquetFile

    yield from ParquetFile(file).read(["list_url"])["list_url"].unique().to_pylist()


def _xlsx(file: BinaryIO) -> Iterator[str]:
    from openpyxl import load_workbook

    with closing(load_workbook(file, read_only=True)) as book:
        rows = book["Index"].iter_rows(values_only=True)
        column = next(rows).index("Source")
        yield from (row[column] for row in rows)


def _json(file: BinaryIO) -> Iterator[str]:
    return (record["url"] for record in json.load(file))


def _xml(file: BinaryIO) -> Iterator[str]:
    parser = etree.XMLParser(resolve_entities=False)
    return (record.findall("url")[0].text or "" for record in etree.parse(file, parser).getroot())


READERS: dict[str, Callable[[BinaryIO], Iterator[str]]] = {
    **dict.fromkeys(JSON_LINES, _json_lines),
    **dict.fromkeys(("htm", "html"), _html),
    "csv": _csv,
    "json": _json,
    "md": _markdown,
    "parquet": _parquet,
    "xlsx": _xlsx,
    "xml": _xml,
}
