"""Finds each item's pros and cons."""

from collections.abc import Iterator
from itertools import groupby, takewhile

from topkcrawl.extraction.content.attributes.labels import (
    is_pros_and_cons,
    meaning_of,
    without_name,
)
from topkcrawl.extraction.content.attributes.pairs import MAX_LABEL_CHARS, Origin, Pair, clean_label
from topkcrawl.extraction.content.visible_text import visible_text
from topkcrawl.extraction.page.model import Line, Node

MAX_POINTS = 25
MAX_POINT_CHARS = 400
MAX_UNMARKED_CHARS = 160  # of a point that is no bullet
BULLETS = "•·✓✔✅✗✘❌➕➖👍👎+-–* \ufe0f"


def pros_cons_pairs(lines: list[Line], name: str) -> Iterator[Pair]:
    """Yields a pair for the points below each "Pros" or "Cons" label."""
    labels = {
        at: clean_label(without_name(line.text, name))
        for at, line in enumerate(lines)
        if len(line.text) <= MAX_LABEL_CHARS
    }
    meanings = {at: meaning_of(label) for at, label in labels.items()}
    done = -1
    for at, label in labels.items():
        if at <= done:
            continue
        if meanings[at] == "pros" and meanings.get(at + 1) == "cons":  # headers side by side
            done = at + 1
            yield from _two_lists(lines[at : at + 2], lines[at + 2 :], (label, labels[at + 1]))
        elif meanings[at] in ("pros", "cons"):
            points = _points(lines[at], lines[at + 1 : at + 1 + MAX_POINTS])
            # A plan may be called "Pro".
            if points and (label.lower() != "pro" or "cons" in meanings.values()):
                yield _pair(label, [lines[at]], points)
        elif is_pros_and_cons(label) and meanings.get(at + 1) != "pros":
            yield from _two_lists([lines[at]], lines[at + 1 :], ("Pros", "Cons"))


def _points(label: Line, below: list[Line]) -> list[Line]:
    below = list(takewhile(_may_be_point, below))
    if not below or below[0].index > label.index + 2:
        return []
    first = below[0]
    bullet = first.block.closest("li")
    if bullet and bullet.parent and bullet.parent.start > label.index:
        return [line for line in below if line.index < bullet.parent.end]
    box = label.block.common_ancestor(first.block)
    is_marked = first.text[0] in BULLETS
    alike = takewhile(
        lambda line: (
            line.index < box.end
            and _is_alike(line, first)
            and (line.text[0] in BULLETS if is_marked else len(line.text) <= MAX_UNMARKED_CHARS)
        ),
        below,
    )
    points = list(alike)
    # Plain paragraphs may go on into the review, unless the next label or their box ends them.
    is_closed = len(points) == len(below) or (points and points[-1].index + 1 == box.end)
    return points if is_marked or is_closed or first.block.tag != "p" else []


def _two_lists(heads: list[Line], below: list[Line], labels: tuple[str, str]) -> Iterator[Pair]:
    if not below:
        return
    alike = takewhile(
        lambda line: _may_be_point(line) and line.block.tag == below[0].block.tag,
        below[: 2 * MAX_POINTS],
    )
    lists = [list(points) for _, points in groupby(alike, _list_of)]
    if len(lists) == len(labels) and max(map(len, lists)) > 1:
        for label, points in zip(labels, lists, strict=True):
            yield _pair(label, heads, points)


def _list_of(line: Line) -> Node | None:
    bullet = line.block.closest("li")
    if bullet and bullet.end - bullet.start == 1:
        return bullet.parent
    return next((node for node in line.block.lineage() if node.end - node.start > 1), None)


def _may_be_point(line: Line) -> bool:
    if line.block.heading or len(line.text) > MAX_POINT_CHARS:
        return False
    label, colon, _ = line.text.partition(":")
    is_label = meaning_of(label) or (colon and line.text.endswith(":"))
    return not is_label or (line.block.tag == "li" and meaning_of(label) not in ("pros", "cons"))


def _is_alike(line: Line, other: Line) -> bool:
    return (line.block.path, line.block.classes) == (other.block.path, other.block.classes)


def _pair(label: str, heads: list[Line], points: list[Line]) -> Pair:
    texts = (visible_text(line) for line in points)
    text = "; ".join(filter(None, (_unbulleted(text) for text in texts)))
    return Pair(label, text, Origin.MARKED, (*heads, *points))


def _unbulleted(text: str) -> str:
    """The text without its bullet. The sign of "-20 °C" stays."""
    return text if text[0] in "+-–" and text[1:2].isdigit() else text.lstrip(BULLETS)
