"""Parses a page's DOM and removes what no reader sees. Its lines and its pager are read from it."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urljoin

from lxml import etree

from topkcrawl.extraction.page.flatten import flatten
from topkcrawl.extraction.page.halves import unfold_tables
from topkcrawl.extraction.page.json_ld import find_scripts
from topkcrawl.extraction.page.limits import MAX_CHARACTERS, MAX_NODES, PageTooLarge
from topkcrawl.messages import printable

UNREAD_TAGS = (
    "title", "script", "style", "svg", "noscript", "template", "iframe", "select",
    "textarea", "object", "video", "audio", "canvas", "source",
)  # fmt: skip
# Counted before the parse, which takes most of the memory. Elements may have two tags each.
MAX_TAGS = 3 * MAX_NODES
# libxml2 stops reading at a stray </html> or </body>, where browsers read on.
EARLY_END = re.compile(b"</(?:html|body)>")
# What an unread element says is kept in these attributes, on an element that stays. Their values
# must be printable, since lxml reads control characters but refuses to write them.
ICON_LABEL = "data-topk-icon"
ICON_NAMES = "data-topk-icon-names"
FALLBACK_IMAGE = "data-topk-picture"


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
    etree.strip_elements(root, *UNREAD_TAGS, with_tail=False)
    unfold_tables(root)
    return document


def _keep_icon_labels(root: etree._Element) -> None:
    for icon in root.iter("svg"):
        label = icon.get("aria-label") or (len(icon) and icon[0].tag == "title" and icon[0].text)
        if (parent := icon.getparent()) is None:
            continue
        names = (icon.get("class"), icon.get("data-icon"), len(icon) and icon[0].get("href"))
        parent.set(ICON_NAMES, printable(" ".join(name for name in names if name)))
        if label:
            # Of several icons, such as five stars, none speaks for all.
            parent.set(ICON_LABEL, printable(label) if parent.get(ICON_LABEL) is None else "")


def _keep_pictures(root: etree._Element) -> None:
    """Saves the address of each lazy picture that stands only in a <noscript> or <source>."""
    for picture in root.iter("picture"):
        # libxml2 takes a <source> to hold the <img> after it, so that both go.
        image = next(picture.iter("img"), picture)
        holder = image if image.getparent() is picture else picture
        sources = [image, *picture.iter("source")]
        if _keep_address(holder, sources) and holder is not image:
            for name in ("alt", "width", "height"):
                picture.set(name, printable(image.get(name, "")))
    for noscript in root.iter("noscript"):
        images = [image for image in noscript.iter("img") if image.get("width") not in ("0", "1")]
        if images and (parent := noscript.getparent()) is not None:
            after = noscript.getnext()
            beside = (e for e in (noscript.getprevious(), after) if e is not None)
            lazy = next((e for e in beside if e.tag in ("img", "picture")), None)
            other = parent if after is None or after.tag in UNREAD_TAGS else after
            _keep_address(other if lazy is None else lazy, images[:1])


def _keep_address(holder: etree._Element, sources: list[etree._Element]) -> bool:
    for name in ("data-src", "data-srcset", "srcset", "src"):
        for source in sources:
            words = source.get(name, "").split(None, 1)
            if words and not words[0].startswith("data:") and not holder.get(FALLBACK_IMAGE):
                address = words[0].rstrip(",") if "set" in name else source.get(name, "")
                holder.set(FALLBACK_IMAGE, printable(address))
                return True
    return False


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
