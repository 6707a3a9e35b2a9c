"""Turns a response, whether fetched, archived or saved, into the `Source` that is extracted."""

import gzip
import re
import zlib
from dataclasses import dataclass
from io import BytesIO
from pathlib import PurePosixPath
from typing import Literal
from urllib.parse import urlsplit

from scrapy.http import HtmlResponse, Response, TextResponse

from topkcrawl.errors import NoList
from topkcrawl.items import Source
from topkcrawl.sources import markdown
from topkcrawl.sources.json_page import json_to_html
from topkcrawl.sources.mhtml import is_mhtml, mhtml_to_html
from topkcrawl.sources.plaintext import text_to_html
from topkcrawl.sources.xhtml import has_empty_raw_text, xhtml_to_html

Format = Literal["html", "xhtml", "mhtml", "markdown", "text"]

FORMATS_BY_SUFFIX: dict[str, Format] = {
    ".html": "html", ".htm": "html", ".xhtml": "xhtml", ".xht": "xhtml",
    ".mhtml": "mhtml", ".mht": "mhtml", ".md": "markdown", ".markdown": "markdown", ".txt": "text",
}  # fmt: skip
FORMATS_BY_TYPE: dict[bytes, Format] = {
    b"text/html": "html",
    b"application/xhtml+xml": "xhtml",
    b"text/markdown": "markdown",
    b"text/x-markdown": "markdown",
    b"text/plain": "text",
}
VAGUE_TYPES = (b"", b"text/plain", b"application/octet-stream")
DOCUMENT_TAG = re.compile(r"<(?:!doctype html|html|head|title|body)[\s>]", re.IGNORECASE)
END_TAG = re.compile(r"</[a-z]\w*>|<br\b", re.IGNORECASE)
HEADING = re.compile(r"^#{1,6} +\S", re.MULTILINE)
JSON_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:\[\s*)?\{\s*"')
HTML_START = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*<(?:!--|(?:!doctype html|html|head|title|meta|body)\b)", re.IGNORECASE
)


@dataclass
class FetchedPage:
    """A response that has been read as a page."""

    response: TextResponse  # an HtmlResponse, unless it is plain text or JSON
    source: Source  # replaced when the page is rendered

    @property
    def is_html(self) -> bool:
        """False for plain text and JSON, which have no links to follow and nothing to render."""
        return isinstance(self.response, HtmlResponse)


def read_response(response: Response, max_size: int = 0) -> FetchedPage:
    """Reads HTML, XHTML, MHTML, Markdown, JSON or plain text, gzipped or not. Raises NoList.

    Every page takes this way, whether it was fetched, archived or saved. `max_size` limits what a
    gzipped one may unpack to.
    """
    response = unpacked(response, max_size)
    if is_json(response):
        return _read_json(response)
    page = _converted(response)
    html = page.text if isinstance(page, HtmlResponse) else text_to_html(page.text)
    return FetchedPage(page, Source(page.url, html))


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
    kept = {name: getattr(response, name) for name in Response.attributes if name != "body"}
    content = Response(body=body, **kept)
    content.headers.pop("Content-Type", None)  # it was the type of the packed file
    return content


def is_json(response: Response) -> bool:
    """Whether it is JSON. Checks the content too, since servers often send it as text or HTML."""
    declared = _declared_type(response)
    if JSON_START.match(response.body):  # a script's stray output may precede a page
        return declared != b"text/html" or response.body.rstrip().endswith((b"}", b"]"))
    is_named = not declared and urlsplit(response.url).path.lower().endswith((".json", ".json.gz"))
    is_called_json = is_named or declared.endswith((b"/json", b"+json"))
    return is_called_json and not HTML_START.match(response.body)


def _read_json(response: Response) -> FetchedPage:
    document = response.replace(cls=TextResponse)
    try:
        return FetchedPage(
            document, Source(document.url, json_to_html(document.text, document.url))
        )
    except (ValueError, RecursionError):
        raise NoList("broken_json") from None


def _declared_type(response: Response) -> bytes:
    return (response.headers.get("Content-Type") or b"").split(b";")[0].strip().lower()


def _converted(response: Response) -> TextResponse:
    """The response as an HtmlResponse, or as a TextResponse if it is plain text."""
    form = _format_of(response)
    if form == "mhtml":
        try:
            return _as_html(response, xhtml_to_html(mhtml_to_html(response.body)))
        except (ValueError, RecursionError):
            raise NoList("broken_mhtml") from None
    kind = TextResponse if form in ("text", "markdown") else HtmlResponse
    page = response if type(response) is kind else response.replace(cls=kind)
    assert isinstance(page, TextResponse)
    if form == "markdown":
        if len(page.text) > markdown.MAX_CHARACTERS:
            raise NoList("too_large")
        return _as_html(page, markdown.markdown_to_html(page.text))
    if form == "xhtml" or (form == "html" and has_empty_raw_text(page.text)):
        # In its own encoding, on which the addresses of its links depend.
        html = xhtml_to_html(page.text).encode(page.encoding, "xmlcharrefreplace")
        return page.replace(body=html)
    return page


def format_by_name(name: str) -> Format | None:
    return FORMATS_BY_SUFFIX.get(PurePosixPath(name.lower().removesuffix(".gz")).suffix)


def _format_of(response: Response) -> Format:
    """The format, by the declared type, else by the name, else by the content."""
    if response.body.startswith((b"%PDF-", b"WARC/")):  # an archive's pages would be read as one
        raise NoList("not_a_page")
    if is_mhtml(response.body):
        return "mhtml"
    declared = _declared_type(response)
    named = format_by_name(urlsplit(response.url).path)
    if named == "markdown" and declared in VAGUE_TYPES:
        return named
    if declared in FORMATS_BY_TYPE:
        return FORMATS_BY_TYPE[declared]
    is_html = HTML_START.match(response.body)
    if named and not declared and not (named == "mhtml" and is_html):
        return named
    if response.url.startswith("file:"):
        return _format_by_content(response)
    if is_html:
        return "html"
    raise NoList("not_a_page")


def _format_by_content(saved: Response) -> Format:
    """Guesses the format of standard input, or of a file whose name does not tell it."""
    text = TextResponse(saved.url, body=saved.body).text
    if text.lstrip().startswith("<?xml"):
        return "xhtml"
    # Markdown may hold tags too, but not those of a whole document.
    if DOCUMENT_TAG.search(text) or (END_TAG.search(text) and not HEADING.search(text)):
        return "html"
    return "markdown" if markdown.looks_like_markdown(text) else "text"


def _as_html(response: Response, html: str) -> HtmlResponse:
    headers = response.headers.copy()
    headers["Content-Type"] = "text/html; charset=utf-8"
    body = html.encode(errors="replace")
    return response.replace(cls=HtmlResponse, headers=headers, body=body, encoding="utf-8")
