"""Reads what only an icon says, from its `alt`, `aria-label` or `title`."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from lxml import etree

from topkcrawl.extraction.content.attributes.pairs import Origin, Pair
from topkcrawl.extraction.content.item_text import ItemText, sample_of
from topkcrawl.extraction.content.sections import Section
from topkcrawl.extraction.content.values.parse import read_value
from topkcrawl.extraction.content.visible_text import visible_text
from topkcrawl.extraction.page.document import ICON_LABEL, ICON_NAMES
from topkcrawl.extraction.page.model import Line

MAX_LABEL_CHARS = 60
MAX_ICON_PIXELS = 64
MAX_ICONS = 30
MAX_SIBLINGS = 8
NAMES = ("aria-label", ICON_LABEL, "alt", "title")
LABELLED = etree.XPath(f"descendant-or-self::*[{' or '.join(f'@{name}' for name in NAMES)}]")
LOOKS = etree.XPath(
    " | ".join(f".//@{name}" for name in (*NAMES, ICON_NAMES, "class", "src", "data-icon"))
    + " | .//text()",
    smart_strings=False,
)
FALL = re.compile(
    r"(?<![a-z])(?:down|fall(?:ing)?|decreased?|declined?|neg(?:ative)?|minus|loss)\b"
)
RISE = re.compile(r"(?<![a-z])(?:up|increased?|pos(?:itive)?|plus|gain)\b")
WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z\d])|_")
FIGURE_ONWARDS = re.compile(r"\d.*")
FILE_NAME = re.compile(r"\.(?:png|gif|jpe?g|svg|webp)$", re.IGNORECASE)


def icon_text(cell: etree._Element) -> str:
    """The text that the icons in an empty table cell stand for. Photographs are ignored."""
    labels = list(_labels(cell))
    return labels[0] if len(labels) == 1 else _rating(labels) or _listed(labels)


def is_falling(line: Line, text: str) -> bool:
    """Whether an icon or a class says that this figure of the line is a fall."""
    node = next(
        (node for piece, node in line.pieces if piece.strip() and text in piece), line.block
    )
    if len(line.pieces) == 1 or text == visible_text(line):
        alone = (n for n in line.block.lineage() if n.end - n.start == 1 and n.tag != "tr")
        node = [line.block, *alone][-1]
    found: list[str] = LOOKS(node.element)  # type: ignore[assignment]
    words = WORD_BREAK.sub(" ", " ".join(found)).lower()
    return bool(FALL.search(words)) and not RISE.search(words)


def icon_pairs(items: list[ItemText], language: str | None) -> Iterator[tuple[int, Pair]]:
    """Each item's rating, where a row of stars shows it."""
    sections = [item.section for item in items]

    def rating(at: int) -> str:
        if any(pair.origin == Origin.ROW and not pair.lines for pair in items[at].pairs):
            return ""  # its row's icons are read under their headers
        labels = [label for part in _elements_of(sections, at) for label in _labels(part)]
        return _rating(labels, language)

    sample = sample_of(dict(enumerate(items)))
    for at in range(len(items)) if not sample or any(map(rating, sample)) else ():
        if text := rating(at):
            yield at, Pair("Rating", text, Origin.BARE)


def _elements_of(sections: list[Section], at: int) -> list[etree._Element]:
    """The elements of an item: its card and, where that is only a heading, what follows it."""
    section = sections[at]
    if not (card := section.card):
        return []
    if card.end >= section.end and (not card.heading or at == len(sections) - 1):
        return [card.element]
    after = sections[at + 1].card if at + 1 < len(sections) else None
    outside = {node.element for node in after.lineage()} if after else set()
    siblings = takewhile(
        lambda element: element not in outside and element.tag not in ("h1", "h2", "footer"),
        card.element.itersiblings(),
    )
    return [card.element, *islice(siblings, MAX_SIBLINGS)]


def _labels(root: etree._Element) -> Iterator[str]:
    found: list[etree._Element] = LABELLED(root)  # type: ignore[assignment]
    for element in islice(found, MAX_ICONS):
        label = next((text for name in NAMES if (text := element.get(name, "").strip())), "")
        width = element.get("width", "")[:4]
        is_photograph = width.isdecimal() and int(width) > MAX_ICON_PIXELS
        if is_photograph and not any(map(str.isdecimal, label)):
            continue
        if 0 < len(label) <= MAX_LABEL_CHARS and not FILE_NAME.search(label):
            yield " ".join(label.split())


def _rating(labels: list[str], language: str | None = None) -> str:
    """The one rating among the labels. Several different ones are a voting form, and give ""."""
    figures = (match[0] for label in labels if (match := FIGURE_ONWARDS.search(label)))
    ratings = {
        (value.value, value.unit): text
        for text in figures
        if (value := read_value(text, language=language)).type == "rating"
    }
    return next(iter(ratings.values())) if len(ratings) == 1 else ""


def _listed(labels: list[str]) -> str:
    """The labels joined, or "" for a row of identical icons, whose meaning is in their number."""
    distinct = list(dict.fromkeys(labels))
    return "; ".join(distinct) if len(distinct) == len(labels) or len(labels) == 2 else ""
