"""Finds (label, value) pairs among an item's lines."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from topkcrawl.candidates.leads import STRONG, emphasis_of
from topkcrawl.page import vocabulary
from topkcrawl.page.model import Line, Region

MAX_LABEL_WORDS = 7
MAX_LABEL_CHARS = 50
MAX_VALUE_CHARS = 400
MAX_BULLETS = 12
LABELLED = re.compile(r"([^:：|]{1,50}?)\s?(?:：|:(?!//|\d\d\b)|(?<=\?)(?=\s))\s?(.*)")
DIVIDER = re.compile(r"\s?[|•·;]\s?(?=[^:|•·;]{2,30}:)")
ORNAMENTS = re.compile(r"^[^\w%$€£#(]+|[\s:：\-–—]+$")


class Pair(NamedTuple):
    label: str
    text: str
    lines: tuple[Line, ...] = ()
    # Marked as a label by a colon or a table. Other pairs count only if most items have them.
    is_explicit: bool = True


def recurring_texts(sections: list[list[Line]]) -> set[str]:
    """Short texts that stand in many items: labels, even with no colon."""
    seen: Counter[str] = Counter()
    for lines in sections:
        seen.update(
            {text for line in lines for text in (line.text, _opening(line)) if is_label(text)}
        )
    return {text for text, count in seen.items() if count >= max(2, len(sections) / 2)}


def is_label(text: str) -> bool:
    short = 0 < len(text) <= MAX_LABEL_CHARS and text.count(" ") < MAX_LABEL_WORDS
    return short and any(map(str.isalpha, text))


def clean_label(text: str) -> str:
    return ORNAMENTS.sub("", text)


def labelled_pairs(lines: list[Line], recurring: set[str]) -> Iterator[Pair]:
    taken = -1
    for at, line in enumerate(lines):
        if at <= taken or line.region & Region.CAPTION:
            continue
        if pairs := list(_within_line(line, recurring)):
            yield from pairs
        elif _announces_value(line, recurring) and (value := _value_below(lines, at, recurring)):
            text = "; ".join(below.text for below in value)
            is_explicit = line.text[-1] in ":：" or line.block.tag == "dt"
            if len(text) <= MAX_VALUE_CHARS * len(value):
                yield Pair(clean_label(line.text), text, (line, *value), is_explicit)
                taken = at + len(value)


def _opening(line: Line) -> str:
    """The text of the element that opens a line of several."""
    pieces = [text for text, _ in line.pieces if not text.isspace()]
    return " ".join(pieces[0].split()) if len(pieces) > 1 else ""


def _within_line(line: Line, recurring: set[str]) -> Iterator[Pair]:
    if ":" in line.text or "：" in line.text or "?" in line.text[:MAX_LABEL_CHARS]:
        found = False
        for part in _parts(line):
            match = LABELLED.fullmatch(part)
            if match and match[2] and is_label(match[1]) and len(match[2]) <= MAX_VALUE_CHARS:
                found = True
                yield Pair(
                    clean_label(match[1]), match[2].strip(" ,|"), (line,), match[1][-1] != "?"
                )
        if found:
            return
    opening = _opening(line)
    if opening in recurring and line.text.startswith(opening) and not line.lead.link:
        value = line.text[len(opening) :].lstrip(" :-–—")
        if value and len(value) <= MAX_VALUE_CHARS and not value[0].islower():
            yield Pair(clean_label(opening), value, (line,), is_explicit=False)


def _parts(line: Line) -> list[str]:
    """Several pairs may share a line, parted by bars or each opened by a bold label."""
    if line.text.count(":") < 2:
        return [line.text]
    parts, was_bold = [""], True
    for text, node in line.pieces:
        if text.strip():
            is_bold = emphasis_of(node, line.block) == STRONG
            if is_bold and not was_bold and ":" in parts[-1]:
                parts.append("")
            was_bold = is_bold
        parts[-1] += text
    if not all(":" in part for part in parts):
        parts = [line.text]
    return [piece for part in parts for piece in DIVIDER.split(" ".join(part.split()))]


def _announces_value(line: Line, recurring: set[str]) -> bool:
    if line.text[-1] in ":：" or line.block.tag == "dt":
        return is_label(line.text)
    is_action = line.lead.link or vocabulary.pattern("action").match(line.text.lower())
    return line.text in recurring and not is_action


def _value_below(lines: list[Line], at: int, recurring: set[str]) -> list[Line]:
    label, below = lines[at], lines[at + 1 : at + 1 + MAX_BULLETS]
    if not below:
        return []
    first = below[0]
    item = first.block.closest("li")
    if item and item.start > label.index and label.block.tag != "li":
        bullets = [line for line in below if item.parent and line.index < item.parent.end]
        specifications = sum(bool(LABELLED.fullmatch(line.text)) for line in bullets)
        return bullets if specifications < len(bullets) / 2 else []
    pair = label.block.common_ancestor(first.block)
    is_enclosed = pair.start == label.index and pair.end - pair.start <= 3
    if is_enclosed or label.block.tag == "dt":
        return [first]
    match = LABELLED.fullmatch(first.text)
    is_next_label = first.text in recurring and label.text[-1] != ":"
    return [] if is_next_label or first.block.heading or (match and is_label(match[1])) else [first]
