"""topkcrawl title: one JSON line for each line of standard input."""

import sys
from collections.abc import Iterator
from io import TextIOWrapper

from topkcrawl.cli import command_parser
from topkcrawl.config import Config
from topkcrawl.errors import BadInput
from topkcrawl.exporters.terminal import write_json_line
from topkcrawl.extraction.title import TitleModel, read_title

FIELDS = ("k", "concept", "criterion", "time", "location")


def main(argv: list[str]) -> int:
    parser = command_parser("title")
    parser.add_argument("titles", nargs="*", metavar="TITLE", help="default: the lines of stdin")
    titles, model = parser.parse_args(argv).titles, _model()
    for line in titles or _lines():
        title = read_title(text := line.strip(), model=model)
        write_json_line({"title": text} | {name: getattr(title, name) for name in FIELDS})
    return 0


def _model() -> TitleModel:
    try:
        return TitleModel.load(Config.from_environment().models)
    except ValueError as error:
        raise BadInput(f"TOPK_MODELS: {error}") from None


def _lines() -> Iterator[str]:
    try:
        yield from TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise BadInput("standard input is not UTF-8; save the titles in that encoding") from None
