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
# What an unread element says is kept in these attributes, on an element that stays.
ICON_LABEL = "data-topk-icon"
SPARE_PICTURE = "data-topk-picture"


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
    _keep_icon_labels(root)
    _keep_pictures(root)
    etree.strip_elements(root, *UNREAD, with_tail=False)
    return document


def _keep_icon_labels(root: etree._Element) -> None:
    for icon in root.iter("svg"):
        label = icon.get("aria-label") or (len(icon) and icon[0].tag == "title" and icon[0].text)
        if label and (parent := icon.getparent()) is not None:
            # Of several icons, such as five stars, none speaks for all.
            parent.set(ICON_LABEL, _storable(label) if parent.get(ICON_LABEL) is None else "")


def _keep_pictures(root: etree._Element) -> None:
    """A lazy picture's address may stand only in a <noscript> or <source> beside it."""
    for spare in root.iter("noscript", "source"):
        if (parent := spare.getparent()) is None:
            continue
        if spare.tag == "source":
            addresses = (spare.get("srcset") or spare.get("data-srcset") or "").split()
            address = addresses[0].rstrip(",") if addresses else ""
            holder = next(parent.iter("img"), parent)
        else:
            image = next(spare.iter("img"), None)
            address = "" if image is None or image.get("width") == "1" else image.get("src", "")
            beside = [e for e in (spare.getprevious(), spare.getnext()) if e is not None]
            holder = next((e for e in beside if e.tag == "img"), (*beside, parent)[0])
        if address and not address.startswith("data:") and not holder.get(SPARE_PICTURE):
            holder.set(SPARE_PICTURE, _storable(address))


def _storable(text: str) -> str:
    """lxml reads control characters, but refuses to write them."""
    return "".join(filter(str.isprintable, " ".join(text.split())))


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
