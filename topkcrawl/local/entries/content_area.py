"""Tells a page's own content from its menus, banners, footers and adverts."""

import re

from topkcrawl.extraction.page.model import Line, Node, Page, Region
from topkcrawl.extraction.page.regions import WORD
from topkcrawl.local.entries.words import ADVERT

BOILERPLATE_ROLES = ("banner", "navigation", "contentinfo", "search", "dialog")
BOILERPLATE_WORDS = frozenset(
    "cookie consent newsletter modal popup social skip topbar toolbar login paywall".split()
)
SIDEBAR_WORDS = frozenset(("sidebar", "rail"))
OWN_CONTENT_WORDS = frozenset(("promoted",))  # as a class: shown on the front page
# Generated names hold "ad" by chance.
HASH = re.compile(r"[^\W_]*\d[^\W_]*")
MIN_MAIN_LINES = 3
# A "menu" or "ad-wrapper" that holds this much of the page is a wrapper with a misleading name.
WRAPPER_SHARE = 0.6
MAX_ADVERT_LINES = 8


class ContentArea:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.boilerplate: set[int] = set()
        self.sidebar: set[int] = set()
        self.adverts: set[int] = set()
        main: Node | None = None
        seen: set[Node] = set()
        for line in page.lines:
            for node in line.lead.lineage():
                if node in seen:
                    break
                seen.add(node)
                if node.tag == "main" or node.element.get("role") == "main":
                    main = main or node
                self._mark(node, line)
            if line.region & (Region.NAVIGATION | Region.COMMENTS):
                self.boilerplate.add(line.index)
            elif ADVERT.fullmatch(line.text.strip(" -:[]()")):
                self.adverts.update(_advert_around(line))
        self.boilerplate |= self.adverts
        self.start, self.end = 0, len(page.lines)
        if main and main.end - main.start >= MIN_MAIN_LINES:
            self.start, self.end = main.start, main.end
        inside = page.lines[self.start : self.end]
        self.headlines = [line for line in inside if line.block.heading == 1]

    def holds(self, line: Line) -> bool:
        return self.start <= line.index < self.end and line.index not in self.boilerplate

    def _has_headline(self, span: range) -> bool:
        return any(line.block.heading == 1 for line in self.page.lines[span.start : span.stop])

    def _mark(self, node: Node, line: Line) -> None:
        span = range(node.start, max(node.end, line.index + 1))
        element = node.element
        names = HASH.sub("", f"{node.classes} {element.get('id', '')}")
        words = {word.lower() for word in WORD.findall(names)}
        is_page_header = (node.tag == "header" or element.get("id") == "header") and not (
            node.closest("article", "main", "section", "li", "a") or _is_repeated(node)
        )
        if is_page_header or element.get("role") in BOILERPLATE_ROLES:
            self.boilerplate.update(span)
        elif len(span) > WRAPPER_SHARE * len(self.page.lines):
            return
        elif any(map(ADVERT.fullmatch, words - OWN_CONTENT_WORDS)):
            (self.adverts if len(span) <= MAX_ADVERT_LINES else self.boilerplate).update(span)
        elif words & BOILERPLATE_WORDS:
            self.boilerplate.update(span)
        elif "sponsored" in element.get("rel", ""):
            self.adverts.update(_advert_around(line))
        elif (node.tag == "aside" or words & SIDEBAR_WORDS) and not self._has_headline(span):
            self.sidebar.update(span)


def _is_repeated(header: Node) -> bool:
    """Whether this is the header of one card among several, and not the page's."""
    card = header.element.getparent()
    around = card.getparent() if card is not None else None
    return around is not None and len(around.findall("*/header")) > 1


def _advert_around(label: Line) -> range:
    """The lines of a labelled advert: its smallest element, or else the label and the next line."""
    card = next((n for n in label.block.lineage() if n.end - n.start > 1), label.block)
    if card.end - card.start <= MAX_ADVERT_LINES:
        return range(card.start, card.end)
    return range(label.index, label.index + 1 + (label.block.parent is card))
