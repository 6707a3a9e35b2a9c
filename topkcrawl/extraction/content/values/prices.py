"""Finds the price that one pays inside a longer text: "Was $120, now $60"."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from topkcrawl.extraction import languages
from topkcrawl.extraction.content.values.currencies import currency_words
from topkcrawl.extraction.content.values.figures import Figure, figures_in
from topkcrawl.extraction.content.values.numbers import decimal_mark
from topkcrawl.extraction.content.values.parse import PER, is_amount, read_value
from topkcrawl.extraction.content.values.periods import NOUN, period_of
from topkcrawl.extraction.content.values.ranges import read_range
from topkcrawl.extraction.content.values.spellings import TOKEN
from topkcrawl.extraction.content.values.units import unit_of
from topkcrawl.text import ascii_forms

MAX_SEARCHED_CHARS = 800
CONTEXT_CHARS = 25
MAX_JOINT_CHARS = 8  # between the ends of a range
DIGITS = re.compile(r"\d[\d.,]*")
WORDS = {
    key: languages.regex(f"content.prices.{key}") for key in languages.keys_of("content.prices")
}
BEFORE = re.compile(
    rf"(?<!\w)(?:(?P<other>{WORDS['before']})|(?P<former>{WORDS['former']})|(?P<now>{WORDS['now']}))"
    r"[:.,]? ?$|(?P<sign>[-−+])$|(?P<arrow>[→⇒]|->) ?$"
)
AFTER = re.compile(rf" ?(?:(?P<other>{WORDS['after']})|(?P<former>{WORDS['former']}))(?!\w)")
# "$1 for the first month, then"
INTRODUCTORY = re.compile(rf"\b{WORDS['first']} ((?:\w+ )?\w+)[^.]{{0,30}}?\b{WORDS['then']}\b")
BETWEEN = re.compile(rf"(?<!\w){languages.regex('content.ranges.between')} $", re.IGNORECASE)
# Short words for "per" are articles too: "$49 a bargain".
PAID_FOR = re.compile(rf"\+?(?:,? ?(?:/ ?|(?=\w{{3}})(?:{PER}) )(?:10+ ?)?[^\W\d]+){{1,3}}", re.I)
# What may stand between an amount and its period: "/core seat", " per editor, billed".
BEFORE_PERIOD = re.compile(rf"\+?(?: ?(?:/|(?:{PER}) )[^\d.;()$€£]{{0,30}}| user| seat)?,? ?", re.I)
PER_MEASURE = re.compile(
    rf" ?(?:/ ?|(?:{PER}) )(?:10+ ?)?(?:fl\.? )?([^\W\d]+[²2]?)", re.IGNORECASE
)
# What may be a word of scale that we don't know.
SCALE_STEM = re.compile(
    r" ?(?:[mb]il+[ij](?!ng|ta)|tril|hundred|grand\b|ми?лл|लाख|करो|हज|खरब)", re.I
)


class Price(NamedTuple):
    text: str  # as written, with its period or its range's other end
    start: int
    amount: float
    is_paid: bool  # and not a former price, or one per ounce


@lru_cache(maxsize=256)  # a sample of the items is searched first, and then all
def price_in(text: str, language: str | None, label: str = "") -> Price | None:
    """The price that the text calls the present one, else its first. Savings are skipped."""
    text = text[:MAX_SEARCHED_CHARS]
    found = list(_prices(text, language, label)) if _may_hold_money(text, language) else []
    return min(found, key=lambda pair: pair[0])[1] if found else None


def _prices(written: str, language: str | None, label: str) -> Iterator[tuple[int, Price]]:
    """Each price, after a number that is lower for the likelier."""
    text = ascii_forms(written)
    figures = list(figures_in(text, language))
    if not any(is_amount(figure, label) for figure in figures):
        return
    offer = INTRODUCTORY.search(text.lower())
    renewal = offer.end() if offer and period_of(f"/{offer[1].split()[-1].rstrip('s')}", "") else 0
    done = 0
    for figure, following in zip(figures, [*figures[1:], None], strict=True):
        if figure.start < done:
            continue
        start, end = _with_other_end(text, figure, following, language, label)
        done, after = end, text[end:]
        is_followed = following is not None and following.start in (end, end + 1)
        if (figure.scale and is_followed) or (figure.currency and SCALE_STEM.match(after)):
            return  # the figure goes on: "₹1 लाख 20 हजार", "€2 biljardia"
        if not (figure.currency or end > figure.end):
            continue
        before = BEFORE.search(text[max(start - CONTEXT_CHARS, 0) : start].lower())
        marks = {found.lastgroup for found in (before, AFTER.match(after.lower())) if found}
        amount = _amount_of(written[start:end], label, language)
        if marks & {"other", "sign"} or not amount:
            continue
        is_former = "former" in marks or end < renewal
        is_former |= bool(is_followed and following and following.currency == figure.currency)
        per = PER_MEASURE.match(after)
        is_paid = not is_former and not (per and _is_measure(per[1], language))
        end += _length_of_period(after)
        rank = 2 if not is_paid else 0 if marks & {"now", "arrow"} else 1
        yield rank, Price(written[start:end], start, amount, is_paid)


def _with_other_end(
    text: str, figure: Figure, following: Figure | None, language: str | None, label: str
) -> tuple[int, int]:
    """The span of the range of prices that opens with this figure, else the figure's own."""
    if following and 0 < following.start - figure.end <= MAX_JOINT_CHARS:
        opening = BETWEEN.search(text, max(figure.start - CONTEXT_CHARS, 0), figure.start)
        start = opening.start() if opening else figure.start
        is_name = len(following.scale) == 1 and text[following.start - 1] == " "  # "$99 - 4K model"
        if (figure.currency or following.currency) and not (is_name and not following.currency):
            ends = read_range(
                text[start : following.end], label, language, decimal_mark((), language)
            )
            if ends and ends.low.type == "money":
                return start, following.end
    return figure.start, figure.end


def _may_hold_money(text: str, language: str | None) -> bool:
    """A quick test: whether a word or sign of a currency stands near a figure."""
    currencies, text = currency_words(language), ascii_forms(text)
    for figure in DIGITS.finditer(text):
        words = TOKEN.findall(text, max(figure.start() - 5, 0), figure.end() + CONTEXT_CHARS)
        if not currencies.keys().isdisjoint((*words, *map(str.lower, words))):
            return True
    return False


def _amount_of(text: str, label: str, language: str | None) -> float:
    """The amount, or the lower end of a range of them. 0 for any other text."""
    value = read_value(text, label, language)
    if value.type == "money":
        return float(value.value or 0)
    ends = read_range(text, label, language, decimal_mark((), language))
    return float(ends.low.value or ends.high) if ends else 0


def _is_measure(word: str, language: str | None) -> bool:
    unit = unit_of(word, "", language)
    return unit.base in ("kg", "m³", "m²", "m") if unit else word.lower() in ("count", "serving")


def _length_of_period(after: str) -> int:
    """The number of characters after an amount that say what it pays for."""
    period = NOUN.search(after, 0, 2 * CONTEXT_CHARS)
    end = period.end() if period and BEFORE_PERIOD.fullmatch(after, 0, period.start()) else 0
    more = PAID_FOR.match(after, end)
    return more.end() if more and not (end and more[0][0] == ",") else end
