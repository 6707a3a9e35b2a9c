"""Documents that only name pages: sitemaps, sitemap indexes, and RSS and Atom feeds."""

import codecs
import html
import logging
import re
from io import BytesIO
from typing import Any

from scrapy.http import Response, TextResponse
from scrapy.link import Link

from topkcrawl.messages import counted, printable
from topkcrawl.urls import web_url

logger = logging.getLogger(__name__)

NOT_MARKUP = r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)"
FIRST_TAG = re.compile(rf"{NOT_MARKUP}|<([\w.-]++:)?([a-zA-Z][\w.-]*)".encode(), re.DOTALL)
BARE_AMPERSAND = re.compile(rf"({NOT_MARKUP})|&(?!#?\w+;)".encode(), re.DOTALL)
ESCAPED = re.compile(r"<!\[CDATA\[([^<]*?)\]\]>|&#?\w+;")
FIRST_ADDRESS = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|#[^\r\n]*)*+https?://", re.IGNORECASE)
BETWEEN_ADDRESSES = re.compile(r"\s(?=https?://)", re.IGNORECASE)
AFTER_ADDRESS = re.compile(r"\t| #")


def is_sitemap_index(response: Response) -> bool:
    return _root(_body(response))[1] == "sitemapindex"


def listed_pages(response: Response) -> list[Link] | None:
    """The entries, or None for another kind of document. Servers often mislabel these."""
    body = _body(response)
    prefix, root = _root(body)
    if root in ("urlset", "sitemapindex"):
        entries = [(address, "") for address in _locations(_text(response.url, body), prefix)]
    elif root in ("rss", "feed", "rdf"):
        entries = [(e.get("link", ""), e.get("title", "")) for e in parse_feed(response).entries]
    elif urls := _text_sitemap(response.url, body):
        return [Link(url) for url in urls]
    else:
        return None
    links = ((_absolute(response, address), title) for address, title in entries if address)
    return [Link(url, title) for url, title in links if url]


def parse_feed(response: Response) -> Any:
    import feedparser

    body = BARE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", _body(response))
    # A BOM comes first, then the HTTP charset, then the XML declaration (RFC 7303).
    charset = TextResponse(response.url, headers=response.headers, body=body).encoding
    headers = {"content-type": f"application/xml; charset={charset}"}
    # A stream, since feedparser would take bytes for the name of a file to open.
    return feedparser.parse(BytesIO(body), response_headers=headers, sanitize_html=False)


def _body(response: Response) -> bytes:
    """In an encoding in which markup is ASCII."""
    if response.body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return response.body.decode("utf-16", "replace").encode("utf-8-sig")
    return response.body


def _text(url: str, sitemap: bytes) -> str:
    # No HTTP charset: a sitemap has to be UTF-8, whatever its server says of all files.
    return TextResponse(url, body=sitemap).text


def _root(body: bytes) -> tuple[str, str]:
    """The first element's prefix and name."""
    for tag in FIRST_TAG.finditer(body):
        if tag[2]:
            return (tag[1] or b"").decode(), tag[2].decode().lower()
    return "", ""


def _locations(sitemap: str, prefix: str) -> list[str]:
    """Each is read by itself: after one fault, libxml2 drops every later `&amp;` of a file."""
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


def _text_sitemap(url: str, body: bytes) -> list[str]:
    """A text that begins with an address, and has one on at least every other line."""
    if not FIRST_ADDRESS.match(body):
        return []
    lines = [line.strip() for line in _text(url, body).splitlines()]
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
