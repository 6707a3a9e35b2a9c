"""Finds a page's links, and tells which of them look like lists."""

import re
from functools import lru_cache
from urllib.parse import unquote, urlsplit

from scrapy.http import TextResponse
from scrapy.link import Link
from scrapy.linkextractors import LinkExtractor

from topkcrawl.crawl.urls import web_url
from topkcrawl.page.headlines import MAX_HEADLINE_CHARS, Headlines
from topkcrawl.title import may_announce_list, read_title

EXTRACTOR = LinkExtractor()  # leaves out images, archives and other files by their extension
SLUG_NOISE = re.compile(r"\.\w{2,5}$|[-_+]")


def links_of(page: TextResponse) -> list[Link]:
    return [link for link in EXTRACTOR.extract_links(page) if web_url(link.url)]


def promise(link: Link) -> int:
    """2 where the anchor text or the URL's slug announces a list, 1 where it may, else 0."""
    slug = urlsplit(link.url).path.rstrip("/").rpartition("/")[2]
    texts = (link.text, SLUG_NOISE.sub(" ", unquote(slug)))
    return max(_promise(" ".join(text.split())[:MAX_HEADLINE_CHARS]) for text in texts)


@lru_cache(maxsize=4096)  # a site repeats its menus on every page
def _promise(text: str) -> int:
    if not may_announce_list(Headlines(title=text)):
        return 0
    return 2 if read_title(text).announces_list else 1
