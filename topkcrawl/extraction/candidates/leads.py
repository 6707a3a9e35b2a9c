"""A lead is the opening of a possible item: its heading, bold lead-in, first cell or sentence."""

import re
from dataclasses import dataclass, field

from topkcrawl.extraction.candidates.markers import Marker, read_marker
from topkcrawl.extraction.page.grid import Cell, Grid
from topkcrawl.extraction.page.model import BOLD, Line, Node

PLAIN, ITALIC, LINK, STRONG = range(4)
# It opens with the mark, which the regular expression engine finds without trying each letter.
SENTENCE_END = re.compile(
    r"""[.!?…。！？](?:(?<=[。！？])|
    (?<!\b[A-ZА-Я].)(?<!\b(?:Mr|Dr|St|Mt|Ms|Jr|Sr|vs|No|Co|Ft|ca).)
    (?<!\b(?:Mrs|Inc|Ltd|Vol|Rep|Sen|Gov|bzw|[a-z]\.[a-z]).)(?<!\s[zdu].)(?<!\bfeat.)(?<!\bft.)
    [.!?…]{0,20}+["”’»]?(?=\s+[^a-zа-я\s]))""",
    re.VERBOSE,
)
MAX_LEAD_CHARS = 400


@dataclass(eq=False, slots=True)
class Lead:
    line: Line
    text: str  # the words that may name the item
    rest: str  # what follows them on the line
    emphasis: int = PLAIN
    number: int | None = None
    form: str = ""
    whole: str = ""  # the line with its marker, for when the number is part of the name
    row: list[Cell] | None = None
    award: str = ""  # what the line says, where the name stands beside it


@dataclass(eq=False)
class Candidate:
    """Leads in page order, and the ways in which they were found."""

    leads: list[Lead]
    origins: set[str]
    # How the page numbers each lead: in its text, beside it, or as an ordered list.
    numbers: list[int | None] = field(default_factory=list)
    grid: Grid | None = None
    facts: dict[str, float] = field(default_factory=dict)  # what the picker knows, for the ranker


def emphasis_of(node: Node, block: Node) -> int:
    if node.weight >= BOLD or node.size > block.size * 1.1:
        return STRONG
    return LINK if node.link else ITALIC if node.italic else PLAIN


def read_leads(lines: list[Line]) -> list[Lead]:
    """A number is a rank only if others count with it: the 50 of "Sage 50" is part of a name."""
    markers = [
        (_glued_marker(line) if line.text[0].isdecimal() else None) or read_marker(line.text)
        for line in lines
    ]
    numbers: dict[str, set[int]] = {}
    for marker in filter(None, markers):
        numbers.setdefault(marker.form[:-1], set()).add(marker.number)

    def counts(marker: Marker, line: Line) -> bool:
        label, number = marker.form[:-1], marker.number
        if not label and (marker.form == "." or marker.end == len(line.text)):
            return True
        seen = numbers[label]
        is_long_run = marker.form[-1] == "." and len(seen) > 4
        has_start = not label or {1, 2} <= seen or is_long_run
        return has_start and (number - 1 in seen or number + 1 in seen)

    return [
        _read_lead(line, marker if marker and counts(marker, line) else None)
        for line, marker in zip(lines, markers, strict=True)
    ]


def _read_lead(line: Line, marker: Marker | None) -> Lead:
    text = line.text
    start = marker.end if marker else 0
    emphasis = emphasis_of(line.lead, line.block)
    end = len(text)
    if not line.block.heading:
        end = _end_of_emphasis(line, emphasis) if emphasis else 0
        if not text[start:end].strip(" .:-–—"):
            sentence = SENTENCE_END.search(text, start, MAX_LEAD_CHARS)
            end = sentence.end() if sentence else len(text)
    if end > MAX_LEAD_CHARS:
        end = MAX_LEAD_CHARS
    number, form = (marker.number, marker.form) if marker else (None, "")
    return Lead(
        line, text[start:end].strip(), text[end:].strip(), emphasis, number, form, text[:end]
    )


def _glued_marker(line: Line) -> Marker | None:
    """A number in an element of its own, with no space after it: <span>1</span>Alien."""
    first = line.pieces[0][0].strip()
    if first.isdecimal() and len(first) < 4 and line.text[len(first) : len(first) + 1].isalnum():
        return Marker(int(first), ".", len(first))
    return None


def _end_of_emphasis(line: Line, emphasis: int) -> int:
    if len(line.pieces) == 1:
        return len(line.text)
    taken, started = "", False
    for text, node in line.pieces:
        started = started or node is line.lead
        if started and emphasis_of(node, line.block) != emphasis and not text.isspace():
            break
        taken += text
    return len(" ".join(taken.split()))
