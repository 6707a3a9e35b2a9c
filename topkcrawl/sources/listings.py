"""Reads documents that only name pages: sitemaps, sitemap indexes, and RSS and Atom feeds."""

import html
import logging
import re
from io import BytesIO
from typing import Any

from scrapy.http import Response, TextResponse
from scrapy.link import Link
from w3lib.encoding import html_to_unicode

from topkcrawl.messages import counted, printable
from topkcrawl.urls import web_url

logger = logging.getLogger(__name__)

FEED_ROOTS = ("rss", "feed", "rdf")
NOT_MARKUP = r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)"
HTML_PAGE = re.compile(rb"\s*(?:<!doctype html[^<>]*>\s*)?<html[\s>]", re.IGNORECASE)
FIRST_TAG = re.compile(rf"{NOT_MARKUP}|<([\w.-]++:)?([a-zA-Z][\w.-]*)", re.DOTALL)
BARE_AMPERSAND = re.compile(rf"({NOT_MARKUP})|&(?!#?\w+;)".encode(), re.DOTALL)
ESCAPED = re.compile(r"<!\[CDATA\[([^<]*?)\]\]>|&#?\w+;")
FIRST_ADDRESS = re.compile(r"(?:\s|#[^\r\n]*)*+https?://", re.IGNORECASE)
BETWEEN_ADDRESSES = re.compile(r"\s(?=https?://)", re.IGNORECASE)
AFTER_ADDRESS = re.compile(r"\t| #")


def is_sitemap_index(response: Response) -> bool:
    return _root(_text(response))[1] == "sitemapindex"


def is_feed(response: Response) -> bool:
    return _root(_text(response))[1] in FEED_ROOTS


def listed_pages(response: Response) -> list[Link] | None:
    """The pages that a sitemap or feed names, or None for any other document."""
    # This checks the content, since servers often send the wrong type.
    if HTML_PAGE.match(response.body):
        return None
    text = _text(response)
    prefix, root = _root(text)
    if root in ("urlset", "sitemapindex"):
        entries = [(address, "") for address in _locations(text, prefix)]
    elif root in FEED_ROOTS:
        entries = [(e.get("link", ""), e.get("title", "")) for e in parse_feed(response).entries]
    elif urls := _text_sitemap(response.url, text):
        return [Link(url) for url in urls]
    else:
        return None
    links = ((_absolute(response, address), title) for address, title in entries if address)
    return [Link(url, title) for url, title in links if url]


def parse_feed(response: Response) -> Any:
    """An RSS or Atom feed as feedparser gives it, read even if it has bare ampersands."""
    import feedparser

    # A BOM comes first, then the HTTP charset, then the XML declaration (RFC 7303).
    charset = TextResponse(response.url, headers=response.headers, body=response.body).encoding
    headers = {"content-type": f"application/xml; charset={charset}"}
    body = feedparser.encodings.convert_to_utf8(headers, response.body, {})
    body = BARE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", body)
    # A stream, since feedparser would take bytes for the name of a file to open.
    return feedparser.parse(BytesIO(body), sanitize_html=False)


def _text(response: Response) -> str:
    # No HTTP charset: a sitemap has to be UTF-8, whatever its server says of all files.
    return html_to_unicode(None, response.body)[1]


def _root(text: str) -> tuple[str, str]:
    """The first element's prefix and name."""
    for tag in FIRST_TAG.finditer(text):
        if tag[2]:
            return tag[1] or "", tag[2].lower()
    return "", ""


def _locations(sitemap: str, prefix: str) -> list[str]:
    """The address in each <loc>."""
    # Not by an XML parser: after one fault, libxml2 drops every later `&amp;` of a file.
    name = f"(?:{re.escape(prefix)})?loc"
    content = r"(?:[^<]++|<!\[CDATA\[[^<]*?\]\]>)*+"
    element = re.compile(rf"{NOT_MARKUP}|<{name}(?:\s[^<>]*)?>({content})</", re.DOTALL | re.I)
    return [ESCAPED.sub(_unescaped, text).strip() for text in element.findall(sitemap)]


def _unescaped(found: re.Match[str]) -> str:
    if found[1] is not None:
        return found[1]
    # Only a whole name counts: "&region;" does not begin with "&reg".
    text = html.unescape(found[0])
    return text if len(text) == 1 else found[0]


def _text_sitemap(url: str, text: str) -> list[str]:
    """The URLs of a plain-text sitemap, which begins with one and is at least half URLs."""
    if not FIRST_ADDRESS.match(text):
        return []
    lines = [line.strip() for line in text.splitlines()]
    entries = [
        AFTER_ADDRESS.split(entry)[0]
        for line in lines
        if not line.startswith("#")
        for entry in BETWEEN_ADDRESSES.split(line)
        if entry.strip()
    ]
    urls = [web_url(entry) for entry in entries]
    faulty = [entry for entry, address in zip(entries, urls, strict=True) if not address]
    if 2 * len(faulty) > len(entries):
        return []
    if faulty:
        count, example = counted(len(faulty), "line"), printable(faulty[0][:80])
        logger.warning("%s has %s with no valid URL, as %s", url, count, example)
    return list(filter(None, urls))


def _absolute(response: Response, address: str) -> str | None:
    try:
        return web_url(response.urljoin(address.strip()))
    except ValueError:
        return None
