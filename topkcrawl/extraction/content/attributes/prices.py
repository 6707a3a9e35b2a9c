"""Finds an item's price inside a longer text: a label's sentence, a button, a list of plans."""

import re
from collections.abc import Iterator
from functools import cache

from topkcrawl.extraction import languages
from topkcrawl.extraction.content.attributes.labels import meaning_of, without_name
from topkcrawl.extraction.content.attributes.pairs import Origin, Pair
from topkcrawl.extraction.content.values.figures import COMPOUND, SPLIT_EUROS
from topkcrawl.extraction.content.values.numbers import NUMBER, SCALE, decimal_mark
from topkcrawl.extraction.content.values.parse import CURRENCY, read_value
from topkcrawl.extraction.content.values.periods import INTRODUCTORY, period_of
from topkcrawl.extraction.content.values.ranges import AND, BETWEEN, TO, read_range
from topkcrawl.extraction.content.visible_text import is_visible, visible_text
from topkcrawl.extraction.page import vocabulary
from topkcrawl.extraction.page.model import Line
from topkcrawl.items import Title
from topkcrawl.text import ascii_forms

MAX_SEARCHED_CHARS = 300
MAX_BUTTON_CHARS = 160  # several shops' buttons may share a line
MAX_WORDS_BEFORE = 4
MAX_LINES_OF_PLANS = 6
CONTEXT_CHARS = 25
DIGIT = re.compile(r"\d")
PERIOD = re.compile(
    r"(?:\s?(?:/\s?|per |a |par |pro |por |al )[^\W\d]+| la (?:nuit|noche|semaine)\b){1,3}"
)
# What may be a word of scale that we don't know: by its stem, or since it ends the phrase.
SCALE_STEM = re.compile(r" ?(?:[mb]il+[ij]|tril|hundred|grand\b|ми?лл|लाख|करो|हज)(?!ng|tary)", re.I)
LAST_WORD = re.compile(r" ?([^\W\d](?:[^\W\d]|[\u0900-\u0963])*)(?:$|[.,;]| ?[-–(])")
SCALE_WORD = rf"(?![A-Za-z]{{1,2}}\b){SCALE}"  # not the letters of "4K" or "5m"
SCALED_PART = re.compile(rf"\d ?{SCALE_WORD} ?$")
KNOWN_WORD = re.compile(
    rf"{CURRENCY}|in[ck]l|excl|zzgl|netto|brutto|cada|circa|pesos"
    r"|से|है|में|起|左右|부터|[ぁ-ん].*|税[込抜別]み?"
)
BEFORE = re.compile(rf"(?<!\w){languages.regex('content.prices.before')}:?\s?$|[-−+]$")
AFTER = re.compile(rf"\s?{languages.regex('content.prices.after')}(?!\w)")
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
        if price := price_in(pair.text, title.language):
            return pair._replace(text=price)
    if EARNINGS.search(title.text.lower()):
        return None
    priced = (line for line in lines if len(line.text) <= MAX_BUTTON_CHARS)
    for line in (line for line in priced if DIGIT.search(line.text) and is_visible(line)):
        if price := _on_button(line, title.language):
            return Pair("Price", price, Origin.BARE, (line,))
    for line in _plans(lines, name):
        if price := price_in(visible_text(line), title.language):
            return Pair("Price", price, Origin.BARE, (line,))
    return next((pair for pair in labelled if pair.origin == Origin.BARE), None)


def price_in(text: str, language: str | None) -> str | None:
    """The first asking price in the text. Savings, limits, former prices and zero are skipped."""
    written = text[:MAX_SEARCHED_CHARS]
    text = ascii_forms(written)
    offer = INTRODUCTORY.search(text)
    is_renewed = offer and _amount().search(text, offer.end())
    for found in _amount().finditer(text, offer.end() if offer and is_renewed else 0):
        before = text[max(found.start() - CONTEXT_CHARS, 0) : found.start()].lower()
        after = text[found.end() :]
        is_former = after[:1] in " " and _amount().match(after.lstrip())
        if is_former or BEFORE.search(before) or AFTER.match(after.lower()):
            continue
        if _may_be_cut_short(before, found[0], after, language):
            return None
        period = PERIOD.match(after)
        for end in (found.end() + (period.end() if period else 0), found.end()):
            price = written[found.start() : end]
            if _value_of(price, "", language):
                return price
    return None


def _may_be_cut_short(before: str, amount: str, after: str, language: str | None) -> bool:
    """Whether the figure may go on outside the amount: "₹1 लाख 20 हजार", "€2 miljoner"."""
    if amount[0].isdecimal() and SCALED_PART.search(before):
        return True
    if SCALED_PART.search(amount):
        return bool(re.match(r" ?\d", after))
    if not amount[-1].isdecimal() or amount[0].isdecimal():
        return False
    if SCALE_STEM.match(after):
        return True
    word = LAST_WORD.match(after)
    if not word or language in (None, "en") or word[1][0].isupper():
        return False
    return not (period_of(word[1], "") or KNOWN_WORD.fullmatch(word[1]))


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
    if not (found := _amount().search(text)):
        return None
    before, after = text[: found.start()].lower(), _amount().sub("", text[found.end() :]).strip()
    if before.strip():
        is_call = is_control and bool(vocabulary.pattern("action").match(before))
        fits = (is_call or (is_classed and not after)) and len(before.split()) <= MAX_WORDS_BEFORE
    else:
        is_sentence = text.endswith(".") and after.count(" ") > MAX_WORDS_BEFORE
        is_offer = bool(SHOP.match(after.lower()))
        fits = not is_sentence and (is_offer or is_classed or (is_control and not after))
    return price_in(text, language) if fits else None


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


@cache
def _amount() -> re.Pattern[str]:
    figure = rf"(?:{COMPOUND}|(?:{NUMBER})(?:\s?{SCALE})?)"
    sign, to = f"(?:{CURRENCY})", rf"\s?(?:[-–—~〜]|{TO})\s?"
    end = rf"(?:{sign}\s?)?{figure}(?:\s?{sign})?"
    return re.compile(
        rf"\b{BETWEEN}(?=.{{0,30}}{sign}){end}{AND}{end}|{SPLIT_EUROS}(?:{to}{SPLIT_EUROS})?"
        rf"|{sign}\.?\s?{figure}"
        rf"(?:{to}{sign}\s?{figure}|[-–]{figure}|{to}(?:{NUMBER})\s?{SCALE_WORD})?"
        rf"|(?<![\w.,]){figure}(?:\s?{sign})??(?:{to}{figure})?\s?{sign}(?!\d)"
    )
