"""Parses a listing into lines, and picks the part of each line that could be a title."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lxml.etree import _Element

from topkcrawl.extraction.dates.days import is_only_a_date, names_a_day
from topkcrawl.extraction.page.document import Document
from topkcrawl.extraction.page.model import BOLD, Line, Node, Page
from topkcrawl.extraction.page.parse import parse_page
from topkcrawl.extraction.rules.leads import inline_texts
from topkcrawl.items import Source
from topkcrawl.local.entries.words import BUTTON, SITE_LINK

TITLE_CLASS = re.compile(r"titl|titel|titre|titul|headline|(?<!first.)(?<!last.)\bname|[-_]name\b")
BLOCK = "block-"
MIN_LINKS_IN_A_ROW = 3
MAX_PIECES = 40
MAX_DAY_CHARS = 30
MIN_SENTENCE_WORDS = 5  # after a name; fewer are still a part of the title
EDGES = " :|>›»→•·"


@dataclass(frozen=True, slots=True)
class Name:
    """A possible title: a whole line, or the text of one element in it."""

    line: Line
    text: str
    node: Node  # the element that styles it


def parse_listing(source: Source, document: Document) -> Page:
    """Parse a page, giving a line of their own to inline elements that are likely styled apart."""
    apart = {element: element.tag for element in _set_apart(document.root)}
    try:
        for element, tag in apart.items():
            element.tag = BLOCK + tag
        return parse_page(source, document, with_menus=True)
    finally:
        for element, tag in apart.items():
            element.tag = tag


def _set_apart(root: _Element) -> Iterator[_Element]:
    parents = (element.getparent() for element in root.iter("a", "span"))
    for parent in dict.fromkeys(p for p in parents if p is not None and len(p) > 1):
        if any(text and text.strip() for text in (parent.text, *(c.tail for c in parent))):
            continue
        inline = [child for child in parent if child.tag in ("a", "span")]
        links = [child for child in inline if child.get("href")]
        if len({link.get("href") for link in links}) >= MIN_LINKS_IN_A_ROW:
            yield from links
        titles = [child for child in inline if TITLE_CLASS.search(child.get("class", "").lower())]
        if len(titles) == 1 and parent.tag not in ("h1", "h2", "h3", "h4", "h5", "h6"):
            yield from titles


def parts_of(line: Line) -> list[Name]:
    """The whole line, then each element within it."""
    inner = inline_texts(line) if len(line.pieces) <= MAX_PIECES else {}
    parts = [Name(line, text.strip(EDGES), node) for node, text in inner.items()]
    return [Name(line, line.text.strip(EDGES), line.lead), *(part for part in parts if part.text)]


def name_of(line: Line) -> Name:
    """A line's possible title: all of it, or a link or bold name beside a date or a sentence."""
    whole, *parts = parts_of(line)
    marked = [part for part in parts if _is_marked(part) and not is_button(part.text)]
    for part in sorted(marked, key=lambda part: -len(part.text)):
        before, found, after = whole.text.partition(part.text)
        if not found or is_only_a_date(part.text) or line.text.startswith(part.text + ":"):
            continue
        opens = sum(map(str.isalpha, before)) < 2 or is_only_a_date(before)
        is_sentence = after.count(" ") >= MIN_SENTENCE_WORDS
        stands_out = part.node.link or (is_sentence and not names_a_day(after[:MAX_DAY_CHARS]))
        is_most = part.node.link and 2 * len(part.text) > len(whole.text)
        if (opens and stands_out and not line.block.heading) or is_most:
            return part
    text = whole.text
    for part in reversed(parts):  # "3 May Agenda | Minutes"
        if part.node.link and is_button(part.text):
            text = text.removesuffix(part.text).rstrip(EDGES + "-–/,") or text
    return Name(line, text, whole.node)


def is_button(text: str) -> bool:
    text = text.strip(EDGES + ".…[]()")
    return bool(SITE_LINK.fullmatch(text) or BUTTON.fullmatch(text))


def is_all_bold(line: Line) -> bool:
    return all(node.weight >= BOLD for text, node in line.pieces if text.strip())


def _is_marked(part: Name) -> bool:
    is_bold = part.node.weight >= BOLD > part.line.block.weight
    return bool(part.node.link or is_bold) and sum(map(str.isalpha, part.text)) > 1
