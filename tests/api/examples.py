"""The examples in docs/python.md."""

from typing import NamedTuple

from markdown_it import MarkdownIt

from tests.conftest import ROOT


class Block(NamedTuple):
    kind: str
    code: str


def blocks():
    tokens = MarkdownIt().parse((ROOT / "docs/python.md").read_text("utf-8"))
    return [Block(token.info, token.content) for token in tokens if token.type == "fence"]
