"""Turns what was fetched or saved into a page's HTML, in one way for both."""

import gzip
import re
import zlib
from io import BytesIO
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from scrapy.http import HtmlResponse, Response, TextResponse

from topkcrawl.extraction import NoList
from topkcrawl.page.plaintext import text_to_html

HTML_TYPES = (b"text/html", b"application/xhtml+xml")
HTML_START = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*<(?:!--|(?:!doctype html|html|head|title|meta|body)\b)", re.IGNORECASE
)


def unpacked(response: Response, max_size: int) -> Response:
    """The content of a .gz file. Scrapy undoes only the compression of the transfer."""
    if not response.body.startswith(b"\x1f\x8b"):
        return response
    try:
        body = gzip.GzipFile(fileobj=BytesIO(response.body)).read(max_size + 1 if max_size else -1)
    except (OSError, EOFError, zlib.error):
        raise NoList("broken_gzip") from None
    if 0 < max_size < len(body):
        raise NoList("too_large")
    return Response(response.url, body=body, request=response.request)


def as_page(response: Response) -> TextResponse:
    """An HtmlResponse for HTML, a TextResponse for plain text; anything else is no page."""
    declared = (response.headers.get("Content-Type") or b"").split(b";")[0].strip().lower()
    suffixes = PurePosixPath(urlsplit(response.url).path.lower()).suffixes
    is_saved = response.url.startswith("file:")
    if declared == b"text/plain" or (not declared and ".txt" in suffixes[-2:]):
        kind = TextResponse
    elif declared in HTML_TYPES or is_saved or HTML_START.match(response.body):
        kind = HtmlResponse
    else:
        raise NoList("not_a_page")
    if response.body.startswith(b"%PDF-"):
        raise NoList("not_a_page")
    if type(response) is kind:
        return response
    return response.replace(cls=kind)


def html_of(page: TextResponse) -> str:
    return page.text if isinstance(page, HtmlResponse) else text_to_html(page.text)
