"""Finds the details that a record names by a label, a column's header or a class."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from lxml.etree import _Element

from topkcrawl.extraction import languages
from topkcrawl.extraction.content.attributes.pairs import MAX_LABEL_CHARS, clean_label
from topkcrawl.extraction.page.model import Line, Node
from topkcrawl.extraction.page.paging.controls import text_of

LABELS = re.compile(languages.named_groups("entries.labels"))
SEPARATOR = re.compile(r"\s*[|·•]\s*")
ANY_LABEL = re.compile(r"(?:^|(?<=[\s,;]))([^\W\d_][^\W\d]*\.?)\s?[:：](?!//)")
CLASSES = re.compile(
    r"(?:^|[-_])(?:(?P<place>venue|location|address)|(?P<speciality>speciali?t(?:y|ies))"
    r"|(?P<floor>floor)|(?P<category>category|categories)|(?P<phone>(?:tele)?phone))"
    r"(?:[-_]+(?:name|title|text|value))?$"
)
# "has-location" and "filter-category" say something of the card, not what its text is.
STATE = re.compile(r"(?:has|is|no|with|filter|icon|fa)[-_]")


@lru_cache(maxsize=4096)
def detail_named(label: str) -> str | None:
    found = LABELS.fullmatch(clean_label(label).lower().rstrip("."))
    return found.lastgroup if found and len(label) <= MAX_LABEL_CHARS else None


def labelled_details(lines: Sequence[Line], title: str) -> Iterator[tuple[str, str]]:
    """Yield each labelled detail's name and unchecked text, the most reliable first."""
    for line, below in zip(lines, [*lines[1:], None], strict=False):
        if line.text == title:
            continue
        for part in SEPARATOR.split(line.text):
            yield from _labelled(part)
        if (name := detail_named(line.text)) and below and _is_value(line, below, title):
            yield name, below.text
    for line in lines:
        cell = line.block.closest("td")
        if cell and line.text != title and (name := detail_named(_header(cell.element))):
            yield name, ", ".join(one.text for one in lines if cell.start <= one.index < cell.end)
    yield from _named_by_class(lines, title)


def _labelled(text: str) -> Iterator[tuple[str, str]]:
    whole, colon, rest = text.replace("：", ":").partition(":")
    if colon and (name := detail_named(whole)):
        following = ANY_LABEL.search(rest)
        yield name, rest[: following.start() if following else None]
    labels = list(ANY_LABEL.finditer(text))
    for at, label in enumerate(labels):
        # The "type" of "Blood type:" is no label, but that of "10 am Type:" is.
        is_own = at > 0 or not text[: label.start()].rstrip()[-1:].isalpha()
        if is_own and (name := detail_named(label[1])):
            end = labels[at + 1].start() if at + 1 < len(labels) else None
            yield name, text[label.end() : end]


def _is_value(label: Line, below: Line, title: str) -> bool:
    is_label = below.text.endswith(":") or detail_named(below.text) or ANY_LABEL.match(below.text)
    is_button = label.lead.link or label.lead.closest("button")
    return not (is_label or is_button or below.text == title)


def _header(cell: _Element) -> str:
    if label := cell.get("data-label") or cell.get("data-title"):
        return label
    row, table = cell.getparent(), next(cell.iterancestors("table"), None)
    if row is None or table is None:
        return ""
    cells = _cells(row)
    for head, _ in zip(table.iter("tr"), range(3), strict=False):
        # Where cells span others, the count differs and no header is taken.
        if head is not row and cell in cells and len(heads := _cells(head)) == len(cells):
            return text_of(heads[cells.index(cell)])
    return ""


def _cells(row: _Element) -> list[_Element]:
    return [cell for cell in row if cell.tag in ("td", "th")]


def _named_by_class(lines: Sequence[Line], title: str) -> Iterator[tuple[str, str]]:
    texts: dict[tuple[Node, str], dict[Line, str]] = {}
    first, end = lines[0].index, max(line.index for line in lines) + 1

    def is_inside(node: Node) -> bool:
        return node.start >= first and node.end <= end

    for line in lines:
        for text, piece in line.pieces:
            for node in takewhile(is_inside, piece.lineage()):
                own = f"{node.classes} {node.element.get('itemprop', '')}"
                if name := "place" if node.tag == "address" else _class_named(own):
                    parts = texts.setdefault((node, name), {})
                    parts[line] = parts.get(line, "") + text
    for (_, name), parts in texts.items():
        values = [" ".join(text.split()).strip(" ,") for text in parts.values()]
        if title not in values and not (
            len(parts) > 1 and lines[0] in parts and title in values[0]
        ):
            kept = (value for value in values if value and not detail_named(value))
            yield name, ", ".join(takewhile(lambda value: not ANY_LABEL.match(value), kept))


@lru_cache(maxsize=4096)
def _class_named(classes: str) -> str | None:
    names = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", classes).lower().split()
    found = (CLASSES.search(name) for name in names if not STATE.match(name))
    return next((one.lastgroup for one in found if one), None)
