"""topkcrawl title: one JSON line for each line of standard input."""

import sys
from collections.abc import Iterator
from io import TextIOWrapper

from topkcrawl.cli import command_parser
from topkcrawl.crawl.display import write_json_line
from topkcrawl.crawl.errors import BadInput
from topkcrawl.title import read_title

FIELDS = ("k", "concept", "criterion", "time", "location")


def main(argv: list[str]) -> int:
    parser = command_parser("title")
    parser.add_argument("titles", nargs="*", metavar="TITLE", help="default: the lines of stdin")
    for line in parser.parse_args(argv).titles or _lines():
        title = read_title(text := line.strip())
        write_json_line({"title": text} | {name: getattr(title, name) for name in FIELDS})
    return 0


def _lines() -> Iterator[str]:
    try:
        yield from TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise BadInput("standard input is not UTF-8; save the titles in that encoding") from None
