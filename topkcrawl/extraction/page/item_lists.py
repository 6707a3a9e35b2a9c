"""Reads the lists that a page declares as schema.org data."""

from collections.abc import Iterable, Iterator
from html import unescape
from typing import Any

from lxml import etree

from topkcrawl.extraction.page.document import Document
from topkcrawl.extraction.page.json_ld import Thing, all_things, parse_blocks
from topkcrawl.extraction.page.model import Page

MAX_BUILT_LISTS = 5
SAMPLED_NAMES = 20
COMPARED_CHARS = 20
MAX_POSITION_DIGITS = 7


def list_blocks(documents: Iterable[Document]) -> list[Any]:
    """The JSON-LD blocks that may hold a list. Parsing the others would only cost time."""
    scripts = (script for document in documents for script in document.json_ld_scripts)
    return parse_blocks(scripts, mentioning="ItemList")


def declared_lists(json_ld: list[Any]) -> Iterator[list[Thing]]:
    """The entries of each schema.org ItemList, in order of position, each with a name."""
    for thing in all_things(json_ld):
        elements = thing.get("itemListElement")
        if isinstance(elements, list) and "ItemList" in str(thing.get("@type")):
            entries = list(map(_entry, elements))
            names = [entry.get("name") for entry in entries]
            if len(names) > 1 and all(isinstance(name, str) and name.strip() for name in names):
                yield sorted(entries, key=_position)


def script_built_lists(page: Page) -> Iterator[etree._Element]:
    """A document for each declared list that the page's text lacks, as a script would build it."""
    text = "\n".join([line.text for line in page.lines]).casefold() if page.json_ld else ""
    for entries in list(declared_lists(page.json_ld))[:MAX_BUILT_LISTS]:
        names = ["".join(filter(str.isprintable, unescape(entry["name"]))) for entry in entries]
        sample = names[:SAMPLED_NAMES]
        if sum(name[:COMPARED_CHARS].casefold() in text for name in sample) < len(sample) / 2:
            root = etree.Element("html")
            ordered = etree.SubElement(root, "ol")
            for name in names:
                etree.SubElement(etree.SubElement(ordered, "li"), "b").text = name
            yield root


def _entry(element: Any) -> Thing:
    if not isinstance(element, dict):
        return {"name": element}
    return element | element["item"] if isinstance(element.get("item"), dict) else element


def _position(entry: Thing) -> int:
    text = str(entry.get("position")).strip()
    return int(text) if text.isdecimal() and len(text) <= MAX_POSITION_DIGITS else 0
