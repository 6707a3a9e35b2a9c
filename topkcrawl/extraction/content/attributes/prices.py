"""Finds an item's price inside a longer text: a label's sentence, a button, a list of plans."""

import re
from collections.abc import Iterator

from topkcrawl.extraction import languages
from topkcrawl.extraction.content.attributes.labels import meaning_of, without_name
from topkcrawl.extraction.content.attributes.pairs import Origin, Pair
from topkcrawl.extraction.content.values.numbers import decimal_mark
from topkcrawl.extraction.content.values.parse import read_value
from topkcrawl.extraction.content.values.prices import price_in
from topkcrawl.extraction.content.values.ranges import read_range
from topkcrawl.extraction.content.visible_text import is_visible, visible_text
from topkcrawl.extraction.page import vocabulary
from topkcrawl.extraction.page.model import Line
from topkcrawl.items import Title

MAX_BUTTON_CHARS = 160  # several shops' buttons may share a line
MAX_WORDS_BEFORE = 4
MAX_LINES_OF_PLANS = 6
DIGIT = re.compile(r"\d")
SHOP = re.compile(rf"{languages.regex('content.prices.shop')}(?!\w)")
EARNINGS = re.compile(rf"(?<!\w){languages.regex('content.prices.earnings')}(?!\w)")
DISCOUNT = re.compile(r"[\d.,]*\d\s?% ?(?i:off)?")


def price_pair(pairs: list[Pair], lines: list[Line], name: str, title: Title) -> Pair | None:
    """The price that the page labels, else the one on a button, else the first plan's."""
    labelled = [pair for pair in pairs if meaning_of(pair.label) == "price"]
    stated = [pair for pair in labelled if pair.origin != Origin.BARE]
    for pair in stated:
        if pair.value or _value_of(pair.text, pair.label, title.language) is not None:
            return pair
        if price := price_in(pair.text, title.language, pair.label):
            return pair._replace(text=price.text)
    if EARNINGS.search(title.text.lower()):
        return None
    priced = (line for line in lines if len(line.text) <= MAX_BUTTON_CHARS)
    for line in (line for line in priced if DIGIT.search(line.text) and is_visible(line)):
        if text := _on_button(line, title.language):
            return Pair("Price", text, Origin.BARE, (line,))
    for line in _plans(lines, name):
        if price := price_in(visible_text(line), title.language):
            return Pair("Price", price.text, Origin.BARE, (line,))
    return next((pair for pair in labelled if pair.origin == Origin.BARE), None)


def _value_of(text: str, label: str, language: str | None) -> object:
    """The amount, if the whole text is one or a range of them."""
    ends = read_range(text, label, language, decimal_mark((), language))
    value = ends.low if ends else read_value(text, label, language)
    return value.value if value.type == "money" else None


def _on_button(line: Line, language: str | None) -> str | None:
    is_control = bool(line.block.closest("button")) or any(node.link for _, node in line.pieces)
    is_classed = any("price" in node.classes.lower() for _, node in line.pieces)
    is_classed = is_classed or "price" in line.block.classes.lower()
    if line.block.heading or not (is_control or is_classed):
        return None
    text = DISCOUNT.sub(" ", visible_text(line)).strip()
    if not (found := price_in(text, language)):
        return None
    before = re.sub(r"[$€£]\S+", "", text[: found.start]).lower()
    after = text[found.start + len(found.text) :].strip()
    if before.strip():
        is_call = is_control and bool(vocabulary.pattern("action").match(before))
        fits = (is_call or (is_classed and not after)) and len(before.split()) <= MAX_WORDS_BEFORE
    else:
        is_sentence = text.endswith(".") and after.count(" ") > MAX_WORDS_BEFORE
        is_offer = bool(SHOP.match(after.lower()))
        fits = not is_sentence and (is_offer or is_classed or (is_control and not after))
    return found.text if fits else None


def _plans(lines: list[Line], name: str) -> Iterator[Line]:
    """The lines below a heading such as "Pricing"."""
    for at, line in enumerate(lines):
        if meaning_of(without_name(line.text, name)) == "price":
            for below in lines[at + 1 : at + 1 + MAX_LINES_OF_PLANS]:
                is_next = 0 < below.block.heading <= (line.block.heading or 6)
                if is_next or meaning_of(below.text.partition(":")[0]) not in (None, "price"):
                    break
                if is_visible(below):
                    yield below
