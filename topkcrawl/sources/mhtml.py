"""Reads a page that a browser saved as a single file (MHTML, RFC 2557)."""

import re
from email import message_from_bytes
from email.errors import CloseBoundaryNotFoundDefect
from email.message import Message
from html import escape, unescape
from urllib.parse import urljoin

from w3lib.encoding import html_to_unicode
from w3lib.html import get_base_url

BOM = b"\xef\xbb\xbf"
HEADER_LINES = re.compile(rb"(?:[\w-]+:[^\r\n]*+(?:\r\n?+|\n)(?:[ \t][^\r\n]*+(?:\r\n?+|\n))*+)+")
PAGE_TYPE = re.compile(rb"\bcontent-type:\s*(?:multipart/related|text/html)", re.IGNORECASE)
MAX_HEADERS_SIZE = 1 << 16
PROLOGUE = re.compile(r"(?:\s*<(?:!doctype|\?xml|html|head)\b[^<>]*>)*", re.IGNORECASE)
LINK = re.compile(r"<link\s[^<>]*>", re.IGNORECASE)
HREF = re.compile(r"""\shref\s*=\s*["']?([^"'\s>]+)""", re.IGNORECASE)


def is_mhtml(body: bytes) -> bool:
    headers = HEADER_LINES.match(body[:MAX_HEADERS_SIZE].removeprefix(BOM).lstrip())
    return bool(headers and b"mime-version:" in headers[0].lower() and PAGE_TYPE.search(headers[0]))


def mhtml_to_html(body: bytes) -> str:
    """The main frame's HTML, with its stylesheets inlined. Raises ValueError if it is cut off."""
    # RFC 2045, 6.7: spaces at the end of a line are no part of it. Python's decoder keeps them.
    lines = body.removeprefix(BOM).lstrip().splitlines()
    message = message_from_bytes(b"\n".join(line.rstrip(b" \t") for line in lines))
    parts = [part for part in message.walk() if not part.is_multipart()]
    pages = [p for p in parts if p.get_content_type() in ("text/html", "application/xhtml+xml")]
    if not pages:
        raise ValueError("it holds no page")
    start = message.get_param("start")
    page = next((part for part in pages if start and part["Content-ID"] == start), pages[0])
    is_cut = any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in message.defects)
    if is_cut and page is parts[-1]:
        raise ValueError("it is cut short")
    html = _text(page)
    location = _location(page)
    base = get_base_url(html, location) if "://" in location else location
    sheets = {_location(part): part for part in parts if part.get_content_type() == "text/css"}

    def inlined(link: re.Match[str]) -> str:
        href = HREF.search(link[0])
        if not href or "stylesheet" not in link[0].lower():
            return link[0]
        if (sheet := sheets.pop(urljoin(base, unescape(href[1])), None)) is None:
            return link[0]
        css = _text(sheet).replace("</", r"<\/")
        return f"<style{link[0][len('<link') : -1].removesuffix('/')}>{css}</style>"  # keeps media=

    html = LINK.sub(inlined, html)
    if not base.startswith(("http://", "https://")):
        return html
    # Links lead to where the page came from, not to files beside this one.
    return PROLOGUE.sub(lambda tags: f'{tags[0]}<base href="{escape(base)}">', html, count=1)


def _location(part: Message) -> str:
    return "".join(str(part.get("Content-Location", "")).split())  # a long one is folded


def _text(part: Message) -> str:
    content = part.get_payload(decode=True)
    assert isinstance(content, bytes)
    return html_to_unicode(f"charset={part.get_content_charset('')}", content)[1]
