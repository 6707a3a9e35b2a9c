"""One page's DOM, without what no reader sees. Its lines and its pager are both read from this."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urljoin

from lxml import etree

from topkcrawl.page.flatten import flatten
from topkcrawl.page.json_ld import find_scripts
from topkcrawl.page.limits import MAX_CHARACTERS, MAX_NODES, PageTooLarge

UNREAD = (
    "title", "script", "style", "svg", "noscript", "template", "iframe", "select",
    "textarea", "object", "video", "audio", "canvas", "source",
)  # fmt: skip
# Counted before the parse, which takes most of the memory. Elements may have two tags each.
MAX_TAGS = 3 * MAX_NODES
# libxml2 stops reading at a stray </html> or </body>, where browsers read on.
EARLY_END = re.compile(b"</(?:html|body)>")


@dataclass
class Document:
    root: etree._Element
    url: str
    base: str  # what relative links are resolved against
    title: str
    json_ld_scripts: list[str]
    # Each <select>, which may be a pager, with the element that held it.
    selects: list[tuple[etree._Element, etree._Element]] = field(default_factory=list)
    scripts: list[etree._Element] = field(default_factory=list)  # for the data in them


def read_document(html: str, url: str) -> Document:
    root = parse_html(html)
    title = root.findtext(".//title") or ""
    document = Document(root, url, base_of(root, url), title, find_scripts(root))
    document.selects = [(s, box) for s in root.iter("select") if (box := s.getparent()) is not None]
    document.scripts = list(root.iter("script"))
    etree.strip_elements(root, *UNREAD, with_tail=False)
    return document


def base_of(root: etree._Element, url: str) -> str:
    if (base := root.find("head/base[@href]")) is not None:
        with suppress(ValueError):
            return urljoin(url, base.get("href", "").strip())
    return url


def parse_html(html: str) -> etree._Element:
    root = _parse(html)
    flatten(root, _parse)
    return root


def _parse(html: str) -> etree._Element:
    if len(html) > MAX_CHARACTERS:
        raise PageTooLarge("too_large")
    if len(html) > MAX_TAGS and html.count("<") > MAX_TAGS:
        raise PageTooLarge("too_many_elements")
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    markup = html.encode("utf-8", "replace").replace(b"\0", b"")
    markup = EARLY_END.sub(b"", markup)
    root = etree.fromstring(markup or b" ", parser)
    return etree.Element("html") if root is None else root
