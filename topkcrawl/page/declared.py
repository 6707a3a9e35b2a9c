"""The lists that a page declares as schema.org data."""

from collections.abc import Iterator
from html import unescape
from typing import Any

from lxml import etree

from topkcrawl.page.model import Page

MAX_UNSHOWN_LISTS = 5
SAMPLED_NAMES = 20


def declared_lists(json_ld: list[Any]) -> Iterator[list[dict[str, Any]]]:
    """The entries of each schema.org ItemList, in order of position, each with a name."""
    pending = list(json_ld)
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            pending += value.values()
            elements = value.get("itemListElement")
            if "ItemList" in str(value.get("@type")) and isinstance(elements, list):
                entries = list(map(_entry, elements))
                if len(entries) > 1 and all(
                    isinstance(entry.get("name"), str) and entry["name"].strip()
                    for entry in entries
                ):
                    yield sorted(entries, key=_position)


def unshown_lists(page: Page) -> Iterator[etree._Element]:
    """A document for each declared list that the page's text lacks, as a script would build it."""
    text = "\n".join([line.text for line in page.lines]).casefold() if page.json_ld else ""
    for entries in list(declared_lists(page.json_ld))[:MAX_UNSHOWN_LISTS]:
        names = ["".join(filter(str.isprintable, unescape(entry["name"]))) for entry in entries]
        sample = names[:SAMPLED_NAMES]
        if sum(name[:20].casefold() in text for name in sample) < len(sample) / 2:
            root = etree.Element("html")
            ordered = etree.SubElement(root, "ol")
            for name in names:
                etree.SubElement(etree.SubElement(ordered, "li"), "b").text = name
            yield root


def _entry(element: Any) -> dict[str, Any]:
    if not isinstance(element, dict):
        return {"name": element}
    return element | element["item"] if isinstance(element.get("item"), dict) else element


def _position(entry: dict[str, Any]) -> int:
    text = str(entry.get("position")).strip()
    return int(text) if text.isdecimal() and len(text) < 8 else 0
