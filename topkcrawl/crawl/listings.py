"""Documents that only name pages: sitemaps, sitemap indexes, and RSS and Atom feeds."""

import re
from io import BytesIO
from typing import Any

from scrapy.http import Response, TextResponse
from scrapy.link import Link
from scrapy.utils.sitemap import Sitemap

from topkcrawl.crawl.urls import web_url

ROOT = re.compile(rb"<(?:[\w.-]+:)?([a-zA-Z][\w.-]*)")
COMMENT = re.compile(rb"<!--.*?-->", re.DOTALL)
HEAD_BYTES = 4096


def is_sitemap_index(response: Response) -> bool:
    return _root(response) == b"sitemapindex"


def listed_pages(response: Response) -> list[Link] | None:
    """The entries, or None for another kind of document. Servers often mislabel these."""
    root = _root(response)
    if root in (b"urlset", b"sitemapindex"):
        entries = [(entry["loc"], "") for entry in Sitemap(response.body.lstrip())]
    elif root in (b"rss", b"feed", b"rdf"):
        entries = [(e.get("link", ""), e.get("title", "")) for e in parse_feed(response).entries]
    elif lines := _text_sitemap(response):
        entries = [(line, "") for line in lines]
    else:
        return None
    urls = ((_absolute(response, address), title) for address, title in entries if address)
    return [Link(url, title) for url, title in urls if url]


def parse_feed(response: Response) -> Any:
    import feedparser

    # A stream, since feedparser would take bytes for the name of a file to open.
    return feedparser.parse(BytesIO(response.body), sanitize_html=False)


def _root(response: Response) -> bytes:
    first = ROOT.search(COMMENT.sub(b"", response.body[:HEAD_BYTES]))
    return first[1].lower() if first else b""


def _text_sitemap(response: Response) -> list[str]:
    if not response.body[:HEAD_BYTES].lstrip(b"\xef\xbb\xbf \r\n").startswith(b"http"):
        return []
    words = TextResponse(response.url, body=response.body).text.split()
    return words if all(web_url(word) for word in words) else []


def _absolute(response: Response, address: str) -> str | None:
    try:
        return web_url(response.urljoin(address.strip()))
    except ValueError:
        return None
