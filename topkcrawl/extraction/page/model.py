"""The model of a page: its elements, and its text as lines in reading order."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from lxml.etree import _Element

BOLD = 600
# A browser writes its measurements into this attribute of each element, as integers:
# "font size (px), font weight, x, y, width, height, visible (0 or 1)", joined by commas.
MEASUREMENTS = "data-topk"


class Region(IntEnum):
    """Parts of a page that seldom hold its list, as bits. Evidence for the ranker, no filter."""

    NAVIGATION = 1
    ASIDE = 2
    COMMENTS = 4
    CONTENTS = 8
    CAPTION = 16


class Node:
    """An element with its style, inherited or measured. Slots: a page has thousands."""

    __slots__ = (
        "box", "classes", "depth", "element", "end", "heading", "italic", "link", "parent", "path",
        "size", "start", "tag", "visible", "weight",
    )  # fmt: skip

    element: _Element
    parent: "Node | None"
    tag: str
    classes: str
    depth: int
    path: int  # equal for nodes whose tags from the root down are equal
    start: int  # the node holds lines[start:end]
    end: int
    heading: int  # 1-6 inside <h1>-<h6>, else 0
    link: str | None
    italic: bool
    size: float
    weight: int
    visible: bool
    box: tuple[int, int, int, int] | None  # x, y, width, height; None without a browser

    def lineage(self) -> Iterator["Node"]:
        """This node, then each ancestor."""
        node: Node | None = self
        while node is not None:
            yield node
            node = node.parent

    def closest(self, *tags: str) -> "Node | None":
        node: Node | None = self
        while node is not None and node.tag not in tags:
            node = node.parent
        return node

    def common_ancestor(self, other: "Node") -> "Node":
        a, b = self, other
        while a is not b:
            if a.depth < b.depth:
                a, b = b, a
            if a.parent is None:  # the two are on different pages of one list
                break
            a = a.parent
        return a


class Line:
    """The text between two block boundaries or line breaks."""

    __slots__ = ("block", "index", "lead", "pieces", "region", "shown", "text")

    def __init__(self, index: int, text: str, block: Node, pieces: list[tuple[str, Node]]) -> None:
        self.index = index
        self.text = text
        self.block = block
        self.pieces = pieces
        self.region = 0
        self.shown: str | None = None  # its visible text, once that has been asked for
        # The element that styles the line's first word.
        self.lead = pieces[0][1]
        if len(pieces) > 1 and not pieces[0][0][:1].isalpha():
            self.lead = next((n for t, n in pieces if any(map(str.isalpha, t))), self.lead)

    def __repr__(self) -> str:
        return f"<Line {self.index} {self.block.tag} {self.text[:60]!r}>"


@dataclass
class Page:
    url: str  # what relative links are resolved against
    rendered: bool
    lines: list[Line] = field(default_factory=list)
    # Each image, with the index of the line that it precedes or stands in.
    images: list[tuple[int, Node]] = field(default_factory=list)
    # Likewise each element that stands for a picture in a <noscript> or <source>.
    fallback_images: list[tuple[int, Node]] = field(default_factory=list)
    cells: list[Node] = field(default_factory=list)  # of tables, the empty ones too
    json_ld: list[Any] = field(default_factory=list)
