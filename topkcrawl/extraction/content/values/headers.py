"""Reads what a label says about the numbers under it: "Revenue (£000)", "Height in m"."""

import re
from functools import lru_cache
from typing import NamedTuple

from topkcrawl.extraction import languages
from topkcrawl.extraction.content.values.currencies import ALSO_WORDS, currency_words
from topkcrawl.extraction.content.values.measures import MAX_LABEL_CHARS, measures_in
from topkcrawl.extraction.content.values.numbers import power_of, scale_from
from topkcrawl.extraction.content.values.spellings import TOKEN, phrase_from
from topkcrawl.extraction.content.values.units import unit_of
from topkcrawl.extraction.page import vocabulary
from topkcrawl.text import ascii_forms

IN = rf" {languages.regex('content.prices.in')} "
QUALIFIER = re.compile(rf"[(\[:]|, |{IN}")
# "Cases per million" and "Sales over $1m" state no scale of their own numbers.
ASIDE = re.compile(
    rf"(?i:/|\b(?!an? ){languages.regex('content.prices.per')} )(?:(?!{IN})[^()\[\],]|,\d)*"
    r"|(?<![(\[×x\d,.'’ ])(?<!\b(?:in|en)) ?[$€£]?(?<![\d,.])[1-9][\d,.]* ?[^\W\d]*"
)
# "£000", "'000s", "x1,000", "100 million yuan", "10⁶ t"
ZEROS = re.compile(
    r"(?<![\d,.])(?:1(?=0* ?[^\W\ds]{3}|0*[,. ]?000)0*(?:[,. ]000)*"
    r"|000(?:[,.'’]?000)*)(?![\d,.]?\d)"
)
BARE_POWER = re.compile(r"(?<![\d×x])(?<![×x] )(?=10[\^³⁴⁵⁶⁷⁸⁹¹])")
GLUED = re.compile(r"\b([kKMT]?)(EUR|USD|GBP|CHF|SEK|NOK|DKK|PLN|CZK|kr)(k|m|mn|bn|M|B)?\b")
GLUED_THOUSANDS = re.compile(r"\bT(?= ?(?:€|EUR|CHF|SEK|DKK))")  # German: "TEUR"
PLAIN_UNIT = re.compile(r"[^\W\d][^()\[\],]{0,20}|°[CF]")
BEST = re.compile(rf"(?:/\s?|\b{languages.regex('content.values.out_of')} )(5|10|20|100)\)?$")
MAX_ABBREVIATION_CHARS = 2


class Header(NamedTuple):
    type: str = "number"  # of a bare number under it
    unit: str | None = None
    power: int = 0  # of ten


@lru_cache(maxsize=1024)
def read_header(label: str, language: str | None) -> Header:
    label = ascii_forms(label[:MAX_LABEL_CHARS])
    measures = measures_in(label)
    text = GLUED.sub(r"\1 \2 \3", GLUED_THOUSANDS.sub("k", ASIDE.sub(" ", label)))
    text = BARE_POWER.sub("×", text)
    opening = found.end() if (found := QUALIFIER.search(text)) else len(text)
    currency, scale, done = "", "", 0
    for token in TOKEN.finditer(text):
        if (at := token.start()) < done:
            continue
        if word := phrase_from(text, at, currency_words(language)):
            is_word = word in ALSO_WORDS or (word.isalpha() and not word.isupper())
            if not is_word or "money" in measures or (at >= opening and word not in ALSO_WORDS):
                currency, done = currency if len(currency) > 1 else word, at + len(word)
        elif word := scale_from(text, at, language):
            # Elsewhere, short words and single characters are parts of names.
            if at >= opening or (at and word.isascii() and len(word) > len("bin")) or currency:
                scale, done = scale or word, at + len(word)
            elif phrase_from(text[at + len(word) :].lstrip(". "), 0, currency_words(language)):
                scale = word
    is_counted = currency or measures & {"money", "count"}
    if len(scale) <= MAX_ABBREVIATION_CHARS and scale.isascii() and not is_counted:
        scale = scale if scale.lower() in ("bn", "mn") or scale == "k" else ""
    unit = None if currency else _unit_in(label, scale, language)
    zeros = ZEROS.search(text)
    power = power_of(scale, language) + (zeros[0].count("0") if zeros else 0)
    if currency or unit:
        return Header("money" if currency else "quantity", currency or unit, power)
    named = (kind for kind in ("year", "rating") if vocabulary.pattern(kind).search(label.lower()))
    kind = next(named, "number")
    best = BEST.search(label) if kind == "rating" else None
    return Header(kind, f"/{best[1]}" if best else None, power)


def _unit_in(label: str, scale: str, language: str | None) -> str | None:
    """The known unit that a qualifier ends in, apart from its scale: "(million km²)"."""
    for part in QUALIFIER.split(label)[1:]:
        part = part.rpartition(scale)[2] if scale else part
        if found := PLAIN_UNIT.search(part.lstrip("0123456789³⁶⁹×^,.'’ ")):
            unit = found[0].strip()
            # Single letters also abbreviate the label, or stand for men, losses and so on.
            is_plain = len(unit) > 1 or (unit in "mgtWмт" and unit != label[0])
            if is_plain and unit_of(unit, "", language):
                return unit
    return "%" if "%" in label else None
