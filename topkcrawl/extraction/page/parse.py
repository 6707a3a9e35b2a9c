"""Turns a page's DOM into a Page in one walk over its elements."""

from copy import copy

from lxml import etree

from topkcrawl.extraction.page import style
from topkcrawl.extraction.page.document import FALLBACK_IMAGE, Document, read_document
from topkcrawl.extraction.page.item_lists import list_blocks, script_built_lists
from topkcrawl.extraction.page.limits import MAX_DEPTH, MAX_NODES, PageTooLarge
from topkcrawl.extraction.page.model import MEASUREMENTS, Line, Node, Page, Region
from topkcrawl.extraction.page.regions import (
    TAG_REGIONS,
    is_bare_menu,
    mark_regions,
    region_of_names,
)
from topkcrawl.items import Source

INLINE = {
    "a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i",
    "img", "ins", "kbd", "mark", "nobr", "picture", "q", "s", "samp", "small", "span", "strike",
    "strong", "sub", "sup", "time", "tt", "u", "var", "wbr", "meta", "link", "input",
}  # fmt: skip
KEPT_IF_EMPTY = {"img", "td", "th"}
# Most elements are of other kinds, and inherit all that they are.
MEANINGFUL_TAGS = frozenset(
    {*style.TAG_SCALE, *style.BOLD_TAGS, *TAG_REGIONS, *KEPT_IF_EMPTY, "font", "em", "i", "pre"}
)
INVISIBLE_CHARACTERS = "\u200b\u2060\ufeff\u00ad"


def parse_page(source: Source, *documents: Document, with_menus: bool = False) -> Page:
    """Read a page, and the later pages of its list, into one sequence of lines.

    `documents` are those pages, if they have been parsed already. Bare menus hold half the lines
    of many a page and never its list, so they are left out unless `with_menus`.
    """
    sources = [source, *source.continuations]
    documents = documents or tuple(read_document(part.html, part.url) for part in sources)
    # Measured and estimated sizes don't compare, so one unrendered page has all estimated.
    page = Page(documents[0].base, all(part.rendered for part in sources))
    page.json_ld = list_blocks(documents)
    paths: dict[tuple[int, str], int] = {}
    for document in documents:
        _LineReader(page, paths, with_menus).read(document.root)
    for built in script_built_lists(page):
        _LineReader(page, paths, with_menus).read(built)
    return page


class _LineReader:
    """Walks a DOM and appends its lines to a page.

    A page has thousands of elements, so `visit` handles the common ones without further calls.
    """

    def __init__(self, page: Page, paths: dict[tuple[int, str], int], with_menus: bool) -> None:
        self.page = page
        self.with_menus = with_menus
        self.lines = page.lines
        self.is_measured = page.rendered
        self.paths = paths
        self.pieces: list[tuple[str, Node]] = []
        self.marked: list[tuple[Node, int]] = []
        self.nodes = 0
        self.open_pres = 0

    def read(self, root: etree._Element) -> None:
        top = Node()
        top.element, top.parent, top.tag, top.classes = root, None, "html", ""
        top.depth = top.path = top.heading = 0
        top.link, top.italic, top.visible, top.box = None, False, True, None
        top.size, top.weight, top.start = style.BASE_SIZE, 400, len(self.lines)
        for child in root:
            self.visit(child, top, top)
        if self.pieces:
            self.end_line(top)
        top.end = len(self.lines)
        mark_regions(self.lines, self.marked)

    def end_line(self, block: Node) -> None:
        pieces, self.pieces = self.pieces, []
        text = pieces[0][0] if len(pieces) == 1 else "".join([text for text, _ in pieces])
        if not text.isascii():
            for character in INVISIBLE_CHARACTERS:
                text = text.replace(character, "")
        text = text.strip()
        # The space is the only white space that is printable.
        if "  " in text or not text.isprintable():
            text = " ".join(text.split())
        if text:
            self.lines.append(Line(len(self.lines), text, block, pieces))

    def add_preformatted(self, text: str, node: Node, block: Node) -> None:
        *ended, text = text.split("\n")
        for row in ended:
            self.pieces.append((row, node))
            self.end_line(block)
        if self.pieces or not text.isspace():
            self.pieces.append((text, node))

    def visit(self, element: etree._Element, parent: Node, block: Node) -> None:
        tag, text, has_children = element.tag, element.text, len(element)
        is_block = tag not in INLINE
        if is_block and self.pieces:
            self.end_line(block)
        if text is None and not has_children and tag not in KEPT_IF_EMPTY:
            if element.get(FALLBACK_IMAGE):
                self.add_fallback_image(element, parent)
            return

        self.nodes += 1
        if self.nodes > MAX_NODES or parent.depth >= MAX_DEPTH:
            raise PageTooLarge("too_many_elements" if self.nodes > MAX_NODES else "too_deep")
        node = Node()
        node.element, node.parent, node.tag = element, parent, tag
        node.size, node.weight, node.visible = parent.size, parent.weight, parent.visible
        node.link, node.heading, node.italic = parent.link, parent.heading, parent.italic
        node.depth, node.box, node.classes = parent.depth + 1, None, ""
        node.start = len(self.lines)
        step = parent.path, tag
        node.path = self.paths.get(step) or self.paths.setdefault(step, len(self.paths) + 1)
        region = self.read_tag(node) if tag in MEANINGFUL_TAGS else 0
        attributes: list[tuple[str, str]] = element.items()  # type: ignore[assignment]
        measurements = ""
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
            elif name == MEASUREMENTS:
                measurements = value
            elif name == FALLBACK_IMAGE and tag != "img":
                self.add_fallback_image(element, parent)
        if measurements and self.is_measured:
            style.apply_measurements(node, measurements)
        if region and tag != "body":
            if region & Region.NAVIGATION and not self.with_menus and is_bare_menu(element):
                node.end = node.start
                return
            self.marked.append((node, region))

        if is_block:
            block = node
        if text:
            if self.open_pres:
                self.add_preformatted(text, node, block)
            elif self.pieces or not text.isspace():
                self.pieces.append((text, node))
        if has_children:
            for child in element[:]:  # type: ignore[index]
                self.visit(child, node, block)
                if text := child.tail:
                    if self.open_pres:
                        self.add_preformatted(text, node, block)
                    elif self.pieces or not text.isspace():
                        self.pieces.append((text, node))
        if is_block:
            if self.pieces:
                self.end_line(block)
            if tag == "pre":
                self.open_pres -= 1
        node.end = len(self.lines)

    def add_fallback_image(self, element: etree._Element, parent: Node) -> None:
        node = copy(parent)
        node.element, node.parent, node.classes = element, parent, element.get("class", "")
        self.page.fallback_images.append((len(self.lines), node))

    def read_tag(self, node: Node) -> int:
        """Applies what the tag says of the node, and returns its region."""
        tag = node.tag
        if tag == "img":
            self.page.images.append((node.start, node))
        elif tag == "td":
            self.page.cells.append(node)
        elif tag == "em" or tag == "i":
            node.italic = True
        elif tag == "pre":
            self.open_pres += 1
        else:
            if tag == "th":
                self.page.cells.append(node)
            node.heading = style.HEADINGS.get(tag, node.heading)
            style.estimate_from_tag(node)
        return TAG_REGIONS.get(tag, 0)
