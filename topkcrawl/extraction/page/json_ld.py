"""Reads JSON-LD: a page's blocks, the things in them, and their properties in any shape."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from html import unescape
from typing import Any

from lxml import etree

from topkcrawl.extraction.page.headlines import TAG
from topkcrawl.text import one_line

Thing = dict[str, Any]

# The properties that hold a page's things. Others hold their authors, venues and tickets.
CONTAINERS = (
    "@graph", "itemListElement", "item", "mainEntity", "hasPart", "blogPost", "event", "events",
    "makesOffer", "department", "containsPlace", "employee",
)  # fmt: skip


def find_scripts(root: etree._Element) -> list[str]:
    """The page's JSON-LD blocks, not yet parsed, since a caller needs few of them."""
    return [s.text for s in root.iter("script") if "ld+json" in s.get("type", "") and s.text]


def parse_blocks(scripts: Iterable[str], mentioning: str = "") -> list[Any]:
    """Parses the blocks that contain `mentioning`, and skips broken ones."""
    blocks = []
    for script in scripts:
        if mentioning in script:
            with suppress(ValueError, RecursionError):
                blocks.append(json.loads(script, strict=False))
    return blocks


def all_things(blocks: list[Any]) -> Iterator[Thing]:
    """Every object at any depth, the last block's first."""
    pending = list(blocks)
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            pending += value.values()
            yield value


def main_things(blocks: list[Any]) -> Iterator[Thing]:
    """The objects that the page is about, the outermost first."""
    pending = list(blocks)
    for value in pending:  # grows as containers are opened
        if isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            pending += (value[name] for name in CONTAINERS if name in value)
            yield value


def values_of(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def first_of(value: Any) -> Any:
    return next(iter(values_of(value)), None)


def thing_of(value: Any) -> Thing:
    return thing if isinstance(thing := first_of(value), dict) else {}


def text_of(value: Any) -> str:
    text = _literal(value, "name")
    if isinstance(text, bool) or not isinstance(text, str | int | float):
        return ""
    return one_line(TAG.sub(" ", unescape(str(text))))


def url_of(value: Any) -> str:
    url = _literal(value, "url")
    return one_line(url) if isinstance(url, str) else ""


def _literal(value: Any, key: str) -> Any:
    """A property's value, whether it is a literal, a thing with `key`, or a list of either."""
    value = first_of(value)
    return first_of(value.get(key)) if isinstance(value, dict) else value
