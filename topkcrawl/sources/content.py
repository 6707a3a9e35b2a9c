"""Turns a document's bytes, whether fetched, archived or saved, into HTML.

It needs no Scrapy, which takes longer to load than a saved page takes to read.
"""

import gzip
import re
import zlib
from dataclasses import dataclass, replace
from functools import cached_property
from io import BytesIO
from pathlib import PurePosixPath
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from w3lib.encoding import html_to_unicode

from topkcrawl.errors import NoList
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


@dataclass(frozen=True)
class Content:
    url: str
    body: bytes
    content_type: bytes = b""
    decoded: tuple[str, str] | None = None  # its encoding and text, if they are known already

    @property
    def declared_type(self) -> bytes:
        return self.content_type.split(b";")[0].strip().lower()

    @property
    def encoding(self) -> str:
        return self._decoded[0]

    @property
    def text(self) -> str:
        return self._decoded[1]

    @cached_property
    def _decoded(self) -> tuple[str, str]:
        return self.decoded or html_to_unicode(self.content_type.decode("latin-1"), self.body)

    @property
    def is_json(self) -> bool:
        """Checks the body too, since servers often send JSON as text or HTML."""
        declared = self.declared_type
        if JSON_START.match(self.body):  # a script's stray output may precede a page
            return declared != b"text/html" or self.body.rstrip().endswith((b"}", b"]"))
        is_named = not declared and urlsplit(self.url).path.lower().endswith((".json", ".json.gz"))
        is_called_json = is_named or declared.endswith((b"/json", b"+json"))
        return is_called_json and not HTML_START.match(self.body)

    def unpacked(self, max_size: int) -> "Content":
        """What a .gz file holds, or else this. Raises NoList, as beyond a `max_size` above 0."""
        if not self.body.startswith(b"\x1f\x8b"):
            return self
        try:
            body = gzip.GzipFile(fileobj=BytesIO(self.body)).read(max_size + 1 if max_size else -1)
        except (OSError, EOFError, zlib.error):
            raise NoList("broken_gzip") from None
        if 0 < max_size < len(body):
            raise NoList("too_large")
        return Content(self.url, body)  # the type was that of the packed file


class Converted(NamedTuple):
    html: str
    is_markup: bool = True  # False for plain text and JSON
    rewritten: Content | None = None  # what a browser is to get in the original's place


def convert(content: Content) -> Converted:
    """Reads HTML, XHTML, MHTML, Markdown, JSON or plain text. Raises NoList."""
    if content.is_json:
        try:
            return Converted(json_to_html(content.text, content.url), is_markup=False)
        except (ValueError, RecursionError):
            raise NoList("broken_json") from None
    form = _format_of(content)
    if form == "text":
        return Converted(text_to_html(content.text), is_markup=False)
    if form == "mhtml":
        try:
            return _as_html(content, xhtml_to_html(mhtml_to_html(content.body)))
        except (ValueError, RecursionError):
            raise NoList("broken_mhtml") from None
    if form == "markdown":
        if len(content.text) > markdown.MAX_CHARACTERS:
            raise NoList("too_large")
        return _as_html(content, markdown.markdown_to_html(content.text))
    if form == "xhtml" or has_empty_raw_text(content.text):
        # In its own encoding, on which the addresses of its links depend.
        html, encoding = xhtml_to_html(content.text), content.encoding
        body = html.encode(encoding, "xmlcharrefreplace")
        return Converted(html, rewritten=replace(content, body=body, decoded=(encoding, html)))
    return Converted(content.text)


def format_by_name(name: str) -> Format | None:
    return FORMATS_BY_SUFFIX.get(PurePosixPath(name.lower().removesuffix(".gz")).suffix)


def _format_of(content: Content) -> Format:
    """The format, by the declared type, else by the name, else by the content."""
    if content.body.startswith((b"%PDF-", b"WARC/")):  # an archive's pages would be read as one
        raise NoList("not_a_page")
    if is_mhtml(content.body):
        return "mhtml"
    declared = content.declared_type
    named = format_by_name(urlsplit(content.url).path)
    if named == "markdown" and declared in VAGUE_TYPES:
        return named
    if declared in FORMATS_BY_TYPE:
        return FORMATS_BY_TYPE[declared]
    is_html = HTML_START.match(content.body)
    if named and not declared and not (named == "mhtml" and is_html):
        return named
    if content.url.startswith("file:"):
        return _format_by_text(content.text)
    if is_html:
        return "html"
    raise NoList("not_a_page")


def _format_by_text(text: str) -> Format:
    """Guesses the format of standard input, or of a file whose name does not tell it."""
    if text.lstrip().startswith("<?xml"):
        return "xhtml"
    # Markdown may hold tags too, but not those of a whole document.
    if DOCUMENT_TAG.search(text) or (END_TAG.search(text) and not HEADING.search(text)):
        return "html"
    return "markdown" if markdown.looks_like_markdown(text) else "text"


def _as_html(original: Content, html: str) -> Converted:
    rewritten = Content(original.url, html.encode(errors="replace"), b"text/html; charset=utf-8")
    return Converted(rewritten.text, rewritten=rewritten)
