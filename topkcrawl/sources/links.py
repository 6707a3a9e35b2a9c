"""Finds a page's links, and tells which of them look like lists. Workers run this."""

import re
from collections.abc import Container
from contextlib import suppress
from functools import lru_cache
from posixpath import splitext
from urllib.parse import unquote, urljoin, urlsplit

from w3lib.url import safe_url_string

from topkcrawl.extraction.page.document import base_of, parse_html
from topkcrawl.extraction.page.headlines import MAX_HEADLINE_CHARS, Headlines
from topkcrawl.extraction.title import read_title, recognise
from topkcrawl.urls import web_url

UNANNOUNCED, HINTED, ANNOUNCED = range(3)
SLUG_NOISE = re.compile(r"\.\w{2,5}$|[-_+]")


def links_of(
    html: str, url: str, skipped_extensions: Container[str], encoding: str = "utf-8"
) -> dict[str, int]:
    """Each address that the page links to, in page order, with its rating."""
    root = parse_html(html)
    base = base_of(root, url)
    texts: dict[str, list[str]] = {}
    for anchor in root.iter("a", "area"):
        if reference := anchor.get("href", "").strip().partition("#")[0]:
            texts.setdefault(reference, []).append("".join(map(str, anchor.itertext())))
    links: dict[str, int] = {}
    for reference, own in texts.items():
        with suppress(ValueError):
            address = link_address(urljoin(base, reference), encoding)
            extension = splitext(urlsplit(address or "").path)[1][1:].lower()
            if address and extension not in skipped_extensions:
                links[address] = max(rate_link(address, *own), links.get(address, 0))
    return links


def likely_lists(urls: list[str]) -> dict[str, int]:
    """The addresses that look like lists, with their ratings."""
    ratings = {url: rate_link(url, _last_words(url)) for url in urls}
    return {url: rating for url, rating in ratings.items() if rating > UNANNOUNCED}


def _last_words(url: str) -> str:
    """The words of the path's last two parts, as in /best/laptops or /best-laptops/1234."""
    parts = unquote(urlsplit(url).path).strip("/").split("/")[-2:]
    return SLUG_NOISE.sub(" ", " ".join(part for part in parts if not part.isdecimal()))


def rate_link(url: str, *texts: str) -> int:
    """Rates how likely a link leads to a list, by its texts and its slug. Higher is likelier."""
    slug = urlsplit(url).path.rstrip("/").rpartition("/")[2]
    texts = (*texts, SLUG_NOISE.sub(" ", unquote(slug)))
    return max(_rate_text(" ".join(text.split())[:MAX_HEADLINE_CHARS]) for text in texts)


@lru_cache(maxsize=4096)  # a site repeats its menus on every page
def link_address(url: str, encoding: str) -> str | None:
    return web_url(url if url.isascii() else safe_url_string(url, encoding))


@lru_cache(maxsize=4096)
def _rate_text(text: str) -> int:
    if not recognise(Headlines(title=text)):
        return UNANNOUNCED
    return ANNOUNCED if read_title(text).announces_list else HINTED
