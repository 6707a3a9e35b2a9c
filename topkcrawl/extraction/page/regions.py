"""Recognises menus, sidebars, comments and contents lists by their tags and class names."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate
from typing import Any

from lxml import etree

from topkcrawl.extraction.page.model import Line, Node, Region

TAG_REGIONS = {
    "nav": Region.NAVIGATION.value,
    "footer": Region.NAVIGATION.value,
    "button": Region.NAVIGATION.value,
    "label": Region.NAVIGATION.value,
    "aside": Region.ASIDE.value,
    "dialog": Region.ASIDE.value,
    "figcaption": Region.CAPTION.value,
}
NAME_WORDS = {
    Region.NAVIGATION: "nav navbar navigation menu megamenu submenu footer breadcrumb breadcrumbs "
    "navbox dropdown masthead pagination pager share sharing tags copyright",
    Region.ASIDE: "sidebar aside related relatedposts recommended recirc trending popular recent "
    "latest newsletter subscribe cookie consent modal popup advert advertisement outbrain taboola "
    "rail widgets teaser promo yarpp faq faqs",
    Region.COMMENTS: "comment comments commentlist disqus respond reply replies kommentare "
    "references reflist refbegin footnotes",
    Region.CONTENTS: "toc tableofcontents jump jumplinks lwptoc",
    Region.CAPTION: "caption credit credits byline",
}
REGION_OF_WORD = {
    word: region.value for region, words in NAME_WORDS.items() for word in words.split()
}
WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# A wrapper named "has-sidebar" that holds this much of the text is no sidebar.
WRAPPER_SHARE = 0.5
MIN_MENU_LINKS, MAX_CHARS_FOR_A_LINK = 12, 35
PAGER = re.compile("pag(?:er|ing|ination)", re.IGNORECASE)
TEXT_LENGTH: Callable[[etree._Element], Any] = etree.XPath("string-length(normalize-space())")


@lru_cache(maxsize=16384)
def region_of_names(names: str) -> int:
    """The regions that an element's class names or id suggest, as bits."""
    region = 0
    for name in names.split():
        region |= _region_of_name(name)
    return region


@lru_cache(maxsize=16384)
def _region_of_name(name: str) -> int:
    region = 0
    for word in WORD.findall(name.replace("table-of-contents", "toc")):
        region |= REGION_OF_WORD.get(word.lower(), 0)
    return region


def is_bare_menu(element: etree._Element) -> bool:
    """Whether a navigation element is many short links and nothing else, and so not worth reading.

    A pager is read, since it tells whether a list goes on.
    """
    links = sum(1 for _ in element.iter("a"))
    return (
        links >= MIN_MENU_LINKS
        and next(element.iter("h1", "h2", "main", "article", "ol"), None) is None
        and not PAGER.search(element.get("class", "") + element.get("aria-label", ""))
        and TEXT_LENGTH(element) < MAX_CHARS_FOR_A_LINK * links
    )


def mark_regions(lines: list[Line], marked: list[tuple[Node, int]]) -> None:
    """Give each line the regions of its ancestors, leaving out wrappers of the main text."""
    prose = [0, *accumulate(0 if line.lead.link else len(line.text) for line in lines)]
    headline = next((line.index for line in lines if line.block.heading == 1), -1)
    covered_until: dict[int, int] = {}
    for node, region in marked:
        if node.end <= covered_until.get(region, 0):
            continue
        share = (prose[node.end] - prose[node.start]) / max(prose[-1], 1)
        holds_headline = node.start <= headline < node.end
        is_thread = region == Region.COMMENTS and not holds_headline
        if not is_thread and share > (WRAPPER_SHARE / 2 if holds_headline else WRAPPER_SHARE):
            continue
        covered_until[region] = node.end
        for line in lines[node.start : node.end]:
            line.region |= region
