"""Turns HTML into a Page in one walk over its elements."""

import json
from contextlib import suppress
from urllib.parse import urljoin

from lxml import etree

from topkcrawl.page import style
from topkcrawl.page.declared import unshown_lists
from topkcrawl.page.headlines import read_headlines
from topkcrawl.page.model import Line, Node, Page, PageTooLarge
from topkcrawl.page.paging_repeats import drop_repeats, make_absolute
from topkcrawl.page.regions import TAG_REGIONS, mark_regions, region_of_names
from topkcrawl.page.source import MEASUREMENTS, Source

MAX_CHARACTERS = 32_000_000
MAX_NODES = 300_000
MAX_DEPTH = 500

UNREAD = (
    "title", "script", "style", "svg", "noscript", "template", "iframe", "select",
    "textarea", "object", "video", "audio", "canvas", "source", "meta", "link", "input",
)  # fmt: skip
INLINE = {
    "a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i",
    "img", "ins", "kbd", "mark", "nobr", "picture", "q", "s", "samp", "small", "span", "strike",
    "strong", "sub", "sup", "time", "tt", "u", "var", "wbr",
}  # fmt: skip
STYLED_TAGS = frozenset({*style.TAG_SCALE, *style.BOLD_TAGS, "font"})
INVISIBLE_CHARACTERS = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\u00ad"))


def parse_page(source: Source) -> Page:
    """Read a page, and the later pages of its list, into one sequence of lines."""
    sources = [source, *source.continuations]
    # Measured and estimated sizes don't compare, so one unrendered page has all estimated.
    page = Page(source.url, all(part.rendered for part in sources))
    roots = []
    for part in sources:
        if (root := parse_html(part.html)) is None:
            continue
        url = part.url
        if (base := root.find("head/base[@href]")) is not None:
            with suppress(ValueError):
                url = urljoin(url, base.get("href"))
        if part is source:
            page.url = url
        else:
            make_absolute(root, url)
        for script in root.iter("script"):
            if "ld+json" in script.get("type", "") and "ItemList" in (script.text or ""):
                with suppress(ValueError, RecursionError):
                    page.json_ld.append(json.loads(script.text or "", strict=False))
        etree.strip_elements(root, *UNREAD, with_tail=False)
        roots.append(root)
    if len(roots) > 1:
        drop_repeats(roots, read_headlines(source.html).title)
    paths: dict[tuple[int, str], int] = {}
    for root in roots:
        _Walk(page, paths).read(root)
    for unshown in unshown_lists(page):
        _Walk(page, paths).read(unshown)
    return page


def parse_html(html: str) -> etree._Element | None:
    if len(html) > MAX_CHARACTERS:
        raise PageTooLarge(f"more than {MAX_CHARACTERS:,} characters")
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    # libxml2 stops reading at a stray </html> or </body>, where browsers read on.
    html = html.replace("</html>", "").replace("</body>", "").replace("\0", "")
    return etree.fromstring(html.encode("utf-8", "replace") or b" ", parser)


class _Walk:
    def __init__(self, page: Page, paths: dict[tuple[int, str], int]) -> None:
        self.page = page
        self.paths = paths
        self.pieces: list[tuple[str, Node]] = []
        self.marked: list[tuple[Node, int]] = []
        self.nodes = 0

    def read(self, root: etree._Element) -> None:
        top = Node()
        top.element, top.parent, top.tag, top.classes = root, None, "html", ""
        top.depth = top.path = top.heading = 0
        top.link, top.italic, top.visible, top.box = None, False, True, None
        top.size, top.weight, top.start = style.BASE_SIZE, 400, len(self.page.lines)
        for child in root:
            self.visit(child, top, top, False)
        self.end_line(top)
        top.end = len(self.page.lines)
        mark_regions(self.page.lines, self.marked)

    def end_line(self, block: Node) -> None:
        pieces = self.pieces
        if not pieces:
            return
        self.pieces = []
        text = pieces[0][0] if len(pieces) == 1 else "".join([text for text, _ in pieces])
        if not text.isascii():
            text = text.translate(INVISIBLE_CHARACTERS)
        if text := " ".join(text.split()):
            lines = self.page.lines
            lines.append(Line(len(lines), text, block, pieces))

    def add_text(self, text: str, node: Node, block: Node, preformatted: bool) -> None:
        if preformatted:
            *ended, text = text.split("\n")
            for row in ended:
                self.pieces.append((row, node))
                self.end_line(block)
        if self.pieces or not text.isspace():
            self.pieces.append((text, node))

    def visit(self, element: etree._Element, parent: Node, block: Node, pre: bool) -> None:
        tag = element.tag
        if tag == "br":
            self.end_line(block)
            return
        text = element.text
        if text is None and tag in INLINE and tag != "img" and not len(element):
            return
        node = self.make_node(element, tag, parent)
        is_block = tag not in INLINE
        if is_block:
            self.end_line(block)
            block, pre = node, pre or tag == "pre"
        lines = self.page.lines
        node.start = len(lines)
        if tag == "img":
            self.page.images.append((node.start, node))
        elif tag == "td" or tag == "th":
            self.page.cells.append(node)
        if text:
            self.add_text(text, node, block, pre)
        for child in element:
            self.visit(child, node, block, pre)
            if tail := child.tail:
                self.add_text(tail, node, block, pre)
        if is_block:
            self.end_line(block)
        node.end = len(lines)

    def make_node(self, element: etree._Element, tag: str, parent: Node) -> Node:
        self.nodes += 1
        if self.nodes > MAX_NODES:
            raise PageTooLarge(f"more than {MAX_NODES:,} elements")
        if parent.depth >= MAX_DEPTH:
            raise PageTooLarge(f"elements nested more than {MAX_DEPTH} deep")
        node = Node()
        node.element, node.parent, node.tag, node.depth = element, parent, tag, parent.depth + 1
        node.path = self.paths.setdefault((parent.path, tag), len(self.paths) + 1)
        node.size, node.weight, node.visible = parent.size, parent.weight, parent.visible
        node.link, node.box, node.classes = parent.link, None, ""
        node.heading = style.HEADINGS.get(tag, parent.heading)
        node.italic = parent.italic or tag == "em" or tag == "i"
        if tag in STYLED_TAGS:
            style.estimate_from_tag(node)
        region = TAG_REGIONS.get(tag, 0)
        attributes: list[tuple[str, str]] = element.items()  # type: ignore[assignment]
        for name, value in attributes:
            if name == "class":
                node.classes = value
                region |= region_of_names(value)
            elif name == "href":
                node.link = value
            elif name == "id" or name == "role":
                # A heading's id repeats its words, which say nothing of its place.
                region |= 0 if node.heading else region_of_names(value)
            elif name == "style":
                style.estimate_from_style(node, value, parent.size)
            elif name == "hidden":
                node.visible = False
        if self.page.rendered:
            style.apply_measurements(node, element.get(MEASUREMENTS, ""))
        if region and tag != "body":
            self.marked.append((node, region))
        return node
