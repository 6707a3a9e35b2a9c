"""Finds the links that a page asks robots not to follow: by `rel`, a meta tag or X-Robots-Tag."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from topkcrawl.extraction.page.document import base_of, parse_html
from topkcrawl.sources.links import link_address

if TYPE_CHECKING:  # workers run this, without Scrapy
    from scrapy.http import Response

# Before a colon, any other word names a robot.
RULES_WITH_VALUES = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")
NAME_AND_COLON = re.compile(r"\s*([a-z][\w-]*)\s*:(.*)", re.DOTALL)


@dataclass(frozen=True)
class Nofollow:
    """Holds the addresses that are not to be followed from one page."""

    is_whole_page: bool = False
    urls: frozenset[str] = frozenset()

    def __contains__(self, url: str) -> bool:
        return self.is_whole_page or url.partition("#")[0] in self.urls


def nofollow_in_page(html: str, url: str, robot: str, encoding: str = "utf-8") -> Nofollow:
    """The links that the markup forbids. One that also appears without `nofollow` is allowed."""
    root = parse_html(html)
    for meta in root.iter("meta"):
        is_for_us = meta.get("name", "").strip().lower() in ("robots", robot.lower())
        if is_for_us and _forbids(meta.get("content", "").lower().split(","), robot):
            return Nofollow(is_whole_page=True)
    base = base_of(root, url)
    marked: set[str] = set()
    unmarked: set[str] = set()
    for link in root.iter("a", "area", "link"):
        is_marked = "nofollow" in link.get("rel", "").lower().replace(",", " ").split()
        with suppress(ValueError):
            target = urljoin(base, link.get("href", "").strip().partition("#")[0])
            # A query is sent in the page's encoding, but a pager's in UTF-8.
            spellings = (link_address(target, encoding), link_address(target, "utf-8"))
            (marked if is_marked else unmarked).update(filter(None, spellings))
    return Nofollow(urls=frozenset(marked - unmarked))


def has_nofollow_header(response: "Response", robot: str) -> bool:
    lines = response.headers.getlist("X-Robots-Tag")
    return any(_forbids(line.decode("latin-1").lower().split(","), robot) for line in lines)


def _forbids(rules: Iterable[str], robot: str) -> bool:
    """Whether the rules forbid this robot to follow links."""
    # As in "otherbot: noindex, nofollow", a robot's name holds for the rules after it.
    is_for_us = True
    for rule in rules:
        if (named := NAME_AND_COLON.match(rule)) and named[1] not in RULES_WITH_VALUES:
            is_for_us, rule = named[1] in ("robots", robot.lower()), named[2]
        words = rule.replace(";", " ").split()
        if is_for_us and ("nofollow" in words or words == ["none"]):
            return True
    return False
