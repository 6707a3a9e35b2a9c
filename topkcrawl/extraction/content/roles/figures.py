"""Finds and describes the figures that may be an item's price or rating."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from topkcrawl.extraction import languages
from topkcrawl.extraction.content.attributes.labels import meanings_in
from topkcrawl.extraction.content.attributes.pairs import MAX_LABEL_CHARS, Origin, Pair
from topkcrawl.extraction.content.item_text import ItemText
from topkcrawl.extraction.content.roles.mentions import (
    WORD,
    Mention,
    band,
    class_words,
    compared,
    label_words,
    markup_of,
)
from topkcrawl.extraction.content.values.prices import price_in
from topkcrawl.extraction.content.values.units import unit_of
from topkcrawl.extraction.content.visible_text import visible_text
from topkcrawl.extraction.page import vocabulary
from topkcrawl.extraction.page.model import Line
from topkcrawl.items import Title

MAX_PER_ITEM = 6
CONTEXT_CHARS = 30
MAX_SENTENCE_CHARS = 200
DIGIT = re.compile(r"[\d★⭐]")
EARNINGS = re.compile(rf"(?<!\w){languages.regex('content.prices.earnings')}(?!\w)")
SCALE = rf"(?:/|{languages.regex('content.values.out_of')}|{languages.regex('content.values.of')})"
STAR = languages.regex("content.values.stars")
SCORE = re.compile(
    rf"(?=\d)(?<![\w.,/$€£#-])(?:100|\d\d?)(?:[.,]\d\d?)?"
    rf"(?:(?P<scale>\s?{SCALE}\s?(?:5|100|10|20)(?:[.,]0)?|[ -]{STAR}\b))?"
    r"(?![\d/%]|[.,:]\d|[a-zA-Z])"
)
STARS = re.compile(r"[★⭐][★⭐½☆\ufe0f]*(?= ?\(|$)")


class Found(NamedTuple):
    text: str
    start: int
    features: list[str]


def price_mentions(items: dict[int, ItemText], title: Title) -> list[Mention]:
    if EARNINGS.search(title.text.lower()):
        return []

    def find(text: str, label: str) -> Found | None:
        if not (price := price_in(text, title.language, label)):
            return None
        action = vocabulary.pattern("action").match(text[:CONTEXT_CHARS].lower())
        features = [f"paid:{price.is_paid}", f"action:{bool(action)}"]
        return Found(
            price.text, price.start, [*features, f"digits:{min(len(f'{price.amount:.0f}'), 7)}"]
        )

    return compared(list(_mentions(items, "price", find)), len(items))


def rating_mentions(items: dict[int, ItemText], title: Title) -> list[Mention]:
    return compared(list(_mentions(items, "rating", _score_in)), len(items))


def _score_in(text: str, label: str) -> Found | None:
    """A figure with a scale, else a short one with decimals, else stars, else a lone number."""
    figures = list(SCORE.finditer(text))
    scaled = (found for found in figures if found["scale"])
    decimals = (
        found
        for found in figures
        if found[0][1:2] in (".", ",")
        and (
            len(text) < CONTEXT_CHARS
            or "rating" in meanings_in(f"{label} {text[:MAX_SENTENCE_CHARS]}")
        )
        and not unit_of("".join(WORD.findall(text, found.end())[:1]), "", None)
    )
    if found := next(scaled, None):
        form = "scaled"
    elif found := next(decimals, None):
        form = "decimal"
    elif found := STARS.match(text):
        form = "stars"
    elif figures and len(text) - len(figures[0][0]) < CONTEXT_CHARS / 2:
        found, form = figures[0], "number"
    else:
        return None
    return Found(found[0], found.start(), [f"form:{form}", f"form:{form},{found[0] == text}"])


def _mentions(
    items: dict[int, ItemText], role: str, find: Callable[[str, str], Found | None]
) -> Iterator[Mention]:
    for at, item in items.items():
        seen: list[object] = []
        for text, pair, line, above, below in _texts(item):
            label = pair.label if pair and pair.origin not in (Origin.NAME, Origin.BARE) else ""
            if not (found := find(text, label)):
                continue
            before = text[max(found.start - CONTEXT_CHARS, 0) : found.start]
            after = text[found.start + len(found.text) :][:CONTEXT_CHARS]
            features = [
                *found.features,
                f"origin:{pair and pair.origin.name}",
                f"opens:{not before} closes:{not after}",
                f"first of its kind:{(label, line and line.block.path) not in seen}",
                f"name words:{band(item.name.text.count(' ') // 2)}",
                f"named:{item.name.text.partition(' ')[0] in text}",
                *label_words("label", label or (before if ":" in before[-2:] else "")),
                *label_words("above", "" if label else above),
                *label_words("below", "" if label or after else below),
                *(f"before:{word}" for word in WORD.findall(before.lower())[-3:]),
                *(f"after:{word}" for word in WORD.findall(after.lower())[:2]),
                *(f"near names:{meaning}" for meaning in meanings_in(before)),
            ]
            place: tuple[object, ...] = (label, not before, not after)
            if line:
                node = next((n for piece, n in line.pieces if found.text in piece), line.lead)
                features += (*markup_of(line, item.section.lead.line), *class_words(node.classes))
                place += (line.block.path, node.classes, "" if label else above)
            is_own_label = found.text == text or role in meanings_in(label)
            lines = (line,) if line else ()
            own = Pair(label if is_own_label else "", found.text, Origin.BARE, lines)
            yield Mention(at, own, place, list(dict.fromkeys(features)))
            seen.append((label, line and line.block.path))
            if len(seen) == MAX_PER_ITEM:
                break


def _texts(item: ItemText) -> Iterator[tuple[str, Pair | None, Line | None, str, str]]:
    """Each text with a figure, with its pair, its line, and the short lines above and below."""
    pairs = {line: pair for pair in item.pairs for line in pair.lines}
    for pair in item.pairs:
        if (pair.origin == Origin.ROW or not pair.lines) and DIGIT.search(pair.text):
            yield pair.text, pair, None, "", ""
    above = ""
    for line, following in zip(item.shown, [*item.shown[1:], None], strict=False):
        if DIGIT.search(line.text):
            below = following.text if following and _may_be_label(following) else ""
            yield visible_text(line), pairs.get(line), line, above, below
        if line.block.tag != "li" and line is not item.section.lead.line:
            above = line.text if _may_be_label(line) else ""


def _may_be_label(line: Line) -> bool:
    return len(line.text) <= MAX_LABEL_CHARS and not line.text[0].isdecimal()
