"""Finds the figures in a text, each with its scale and currency: "US$ 2.9 billion"."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple
from unicodedata import normalize

from topkcrawl.extraction.content.values.currencies import currency_words
from topkcrawl.extraction.content.values.numbers import (
    NUMBER,
    RAISED,
    UNSPACED_POWERS,
    UNSPACED_SCALE,
    scale_from,
)
from topkcrawl.extraction.content.values.spellings import phrase_from, phrase_until

GROUP = r"(?:\d,\d{3}|\d{1,4})"
# "3万9800", "1억 2천만"
COMPOUND = rf"(?<![\d.,])(?:{GROUP}{UNSPACED_SCALE} ?){{1,6}}{GROUP}{UNSPACED_SCALE}?(?![.,]?\d)"
# "149€99"
SPLIT_EUROS = r"(?<![\w.,])(?:\d{1,3}(?:[ .]\d{3}){1,3}|\d{1,9})€\d\d(?![\w€%]|[.,]\d)"
FIGURE = re.compile(rf"(?=[\d.])(?:(?P<euros>{SPLIT_EUROS})|{COMPOUND}|(?<!\d)(?<!\d[.,]){NUMBER})")
FRACTION = re.compile(r"(?<![\d.,])(?:(\d{1,4}) ?)?([¼-¾⅐-⅞]|(?<!\d)\d⁄\d\d?(?!\d))")
BARE_POWER = re.compile(rf"(?<![\d.,×x·*])(?<![×x·*] )10(?=[{RAISED}])")
MYRIAD = 4  # the powers from here on multiply all the smaller parts before them
BEFORE_DIGITS = re.compile(r"\.? ?[-−–]?$")  # between a currency and its amount
BEFORE_SCALE = re.compile(r"(?:[.,][-–]{1,2}(?!\d))?(?:\+(?= \w))? ?")  # "499,- €", "2+ million"
BEFORE_CURRENCY = re.compile(r"\.? ?(?:de |d['’]|di )?")
OPENS_AMOUNT = re.compile(r"\.?\d|(?<=[$£]) \d")


class Figure(NamedTuple):
    start: int
    end: int
    digits: str
    scale: str
    currency: str  # as written
    is_negative: bool = False  # by a sign between its currency and its digits


def figures_in(text: str, language: str | None) -> Iterator[Figure]:
    currencies, done = currency_words(language), 0
    while found := FIGURE.search(text, done):
        start, end = found.span()
        gap = BEFORE_DIGITS.search(text, max(start - 3, done), start)
        assert gap  # it matches nothing, too
        before = phrase_until(text[done : gap.start()], gap.start() - done, currencies)
        # Names follow their amounts, as in "5 euros".
        before = "" if before.isalpha() and len(before) > len("EUR") else before
        start = gap.start() - len(before) if before else start
        at = _after(BEFORE_SCALE, text, end)
        scale = scale_from(text, at, language)
        end = at + len(scale) if scale else end + len(text[end:at].rstrip())
        at = _after(BEFORE_CURRENCY, text, end)
        after = phrase_from(text, at, currencies)
        if after and not OPENS_AMOUNT.match(text, at + len(after)):
            end, before = at + len(after), after
        is_negative = start < found.start() and gap[0].strip(". ") != ""
        yield Figure(start, end, found[0], scale, "€" if found["euros"] else before, is_negative)
        done = end


def normalise_figures(text: str) -> str:
    """Rewrites figures such as "3万9800", "149€99", "1½" and "10¹²" in the usual form."""
    if text.isascii():
        return text
    text = BARE_POWER.sub("1×10", FRACTION.sub(_as_decimal, text))
    return re.sub(COMPOUND, _summed, re.sub(SPLIT_EUROS, _joined_euros, text))


def _after(pattern: re.Pattern[str], text: str, at: int) -> int:
    return found.end() if (found := pattern.match(text, at)) else at


def _as_decimal(found: re.Match[str]) -> str:
    above, below = map(int, normalize("NFKC", found[2]).split("⁄"))
    # Never three decimals, which may be read as a group of thousands.
    decimal = f"{int(found[1] or 0) + above / below:.4f}".removesuffix("00") if below else None
    return decimal or found[0]


def _joined_euros(found: re.Match[str]) -> str:
    return re.sub("[ .]", "", found[0]).replace("€", ".") + " €"


def _summed(found: re.Match[str]) -> str:
    """Adds up a figure such as "3万9800"."""
    # The sum is in myriads, since the other end of a range may share the word: "3～4万5000円".
    if re.search(r"[^\d,]\d$", found[0]):
        return found[0]  # "1万5" is 15,000 in speech
    total = part = number = 0
    for token in re.findall(r"\d+|\S", found[0].replace(",", "")):
        if token.isdecimal():
            number = int(token)
        elif (power := UNSPACED_POWERS[token]) < MYRIAD:
            part, number = part + number * 10**power, 0
        elif part + number:
            total, part, number = total + (part + number) * 10**power, 0, 0
        else:
            return found[0]  # "万亿" after another part
    amount = Decimal(total + part + number).scaleb(-MYRIAD)
    return f"{amount:f}万" if total else str(part + number)
