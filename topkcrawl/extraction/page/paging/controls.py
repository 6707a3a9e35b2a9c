"""Judges a link or button by where it stands on its page."""

import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

from lxml.etree import _Element

from topkcrawl.extraction.page import style, vocabulary
from topkcrawl.extraction.page.model import MEASUREMENTS, Region
from topkcrawl.extraction.page.regions import TAG_REGIONS, region_of_names
from topkcrawl.text import word_key

MAX_LABEL_CHARS = 80
MAX_PAGER_CHARS = 200
ELSEWHERE = Region.ASIDE | Region.COMMENTS
PAGER_NAME = re.compile(r"pagina|pager|paging|page-?(?:numbers|links|nav)", re.IGNORECASE)
CAROUSEL_NAME = re.compile(r"carousel|swiper|slider|slick|splide", re.IGNORECASE)
CURRENT_ATTRIBUTES = ("aria-current", "aria-selected", "aria-pressed")
CURRENT_NAME = re.compile(r"(?<![a-z])(?:current|active|selected)")
SWITCHED_OFF = re.compile(r"(?:^|[\s_-])(?:disabled|inactive)(?:\s|$)")


class Control(NamedTuple):
    """A button, as a browser can find it again."""

    tag: str
    label: str
    layout: str  # its measurements, which tell it from others with that label

    @classmethod
    def of(cls, element: _Element, label: str) -> "Control":
        return cls(element.tag, label, element.get(MEASUREMENTS, ""))


def text_of(element: _Element, limit: int = MAX_LABEL_CHARS) -> str:
    """Its text, cut a little past the limit."""
    if not len(element):
        return " ".join((element.text or "").split())
    text = ""
    for piece in element.itertext():
        if (text := " ".join([*text.split(), *str(piece).split()]))[limit:]:
            break
    return text


def names_of(element: _Element) -> str:
    return " ".join(element.get(name, "") for name in ("class", "id", "aria-label"))


def surroundings(element: _Element, levels: int = 3) -> list[_Element]:
    return [element, *islice(element.iterancestors(), levels)]


def is_usable(control: _Element) -> bool:
    return not control.get(MEASUREMENTS, "").endswith(",0") and not any(
        element.get("disabled") is not None
        or element.get("hidden") is not None
        or element.get("aria-disabled") == "true"
        or SWITCHED_OFF.search(element.get("class", ""))
        or style.HIDDEN.search(element.get("style", ""))
        for element in surroundings(control, 1)
    )


def is_current(control: _Element) -> bool:
    """Whether it is marked as the page or the tab that is open."""
    return any(
        any(element.get(name, "false") != "false" for name in CURRENT_ATTRIBUTES)
        or CURRENT_NAME.search(element.get("class", ""))
        for element in surroundings(control, 1)
    )


def is_elsewhere(control: _Element) -> bool:
    """Whether it belongs to the comments, a sidebar or a box of other articles."""
    for element in (control, *control.iterancestors()):
        region = TAG_REGIONS.get(element.tag, 0) | region_of_names(names_of(element))
        # A wrapper named "has-sidebar" holds the headline too.
        if region & ELSEWHERE and element.tag != "body" and element.find(".//h1") is None:
            return True
    return False


def follows_other_matter(control: _Element) -> bool:
    """Whether the last heading above it is one such as "Related posts" or "12 comments"."""
    headings = control.xpath("preceding::h2[1] | preceding::*[self::h2 or self::h3][1]")
    assert isinstance(headings, list)
    return any(
        vocabulary.pattern("closing").match(word_key(text_of(heading)).lstrip("0123456789 "))
        for heading in headings
        if isinstance(heading, _Element) and not is_elsewhere(heading)
    )


def is_in_pager(control: _Element) -> bool:
    names = " ".join(map(names_of, surroundings(control)))
    return bool(PAGER_NAME.search(names)) and not CAROUSEL_NAME.search(names)


def headings_before(element: _Element) -> int:
    """A place on the page that holds from one parse to the next."""
    count = element.xpath("count(preceding::h2 | preceding::h3)")
    assert isinstance(count, float)
    return int(count)


def text_around(control: _Element) -> str:
    """The text of the pager, or of whatever small box holds the control."""
    texts = (text_of(element, MAX_PAGER_CHARS) for element in surroundings(control))
    return max(filter(_is_small, texts), key=len, default="")


def follows_items(control: _Element) -> bool:
    """Whether it stands just after rows or cards, and not after a paragraph that it unfolds."""
    for element in surroundings(control, 2):
        if before := list(islice(element.itersiblings(preceding=True), 12)):
            groups = [before, *(list(inner) for inner in islice(before[0].iter(), 12))]
            return before[0].tag != "p" and any(map(_are_alike, groups))
    return False


def follows_rows(control: _Element) -> bool:
    """Whether it stands below a table or a run of cards, as a pager does, and in no carousel."""
    names = " ".join(map(names_of, surroundings(control)))
    if CAROUSEL_NAME.search(names) or "slide" in names:
        return False
    boxes = (box for box in surroundings(control)[1:] if box.tag != "li")
    return any(follows_items(box) for box in boxes if _is_small(text_of(box, MAX_PAGER_CHARS)))


def _is_small(text: str) -> bool:
    return len(text) <= MAX_PAGER_CHARS


def _are_alike(elements: list[_Element]) -> bool:
    tags = Counter(e.tag for e in elements if e.tag in ("li", "tr", "div", "article", "section"))
    return max(tags.values(), default=0) >= 3


def is_in_menu(control: _Element) -> bool:
    return any(element.tag in ("nav", "header", "footer") for element in control.iterancestors())
