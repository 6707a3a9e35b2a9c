"""Reads a cell's text as a number, money, a quantity, a rating, a date or a year."""

import re
from functools import lru_cache
from typing import NamedTuple

from topkcrawl.extraction import languages
from topkcrawl.extraction.content.values.currencies import ALSO_WORDS
from topkcrawl.extraction.content.values.figures import Figure, figures_in, normalise_figures
from topkcrawl.extraction.content.values.headers import read_header
from topkcrawl.extraction.content.values.measures import measures_in
from topkcrawl.extraction.content.values.numbers import (
    RAISED,
    WHOLE_NUMBER,
    decimal_mark,
    power_of,
    read_number,
)
from topkcrawl.extraction.dates.parse import read_date
from topkcrawl.extraction.dates.years import ANY_YEAR
from topkcrawl.text import ascii_forms

MAX_VALUE_CHARS = 60
USUAL_SCALE, LONG_SCALE, MAX_RATING = 5, 10, 100
ASIDE = re.compile(
    rf"\s?(?:\([^()]*\)|\[[^\[\]]*\]|[*†‡]+(?! ?\d)|※\d{{0,2}})|\.$|(?<=\d\d)(?<!10)[{RAISED}]+$"
)
# What may stand before a figure. `limit` is for money alone: "Under $700".
OPENING = re.compile(
    rf"(?:[~≈約约약]|{languages.regex('content.values.about')} "
    rf"|(?P<limit>[<>≤≥]|{languages.regex('content.values.limit')} ))?\s?"
    r"(?:\+ ?|(?P<minus>[-−–‒—]|− |minus ))?",
    re.IGNORECASE,
)
VALUE_SIGN = re.compile(r"[\d¼-¾⅐-⅞★⭐$€£¥₹₩₽＄￥]")
CENTS = re.compile(r"^(\d\d?)\s?¢")
STARS = re.compile(r"([★⭐]{1,10})(½?)(☆{0,9})")
STARS_AND_SCORE = re.compile(r"([★⭐½☆]{5,10}) ?([\d.,]+)|([\d.,]+) ?([★⭐½☆]{5,10})")
PRICE_LEVEL = re.compile(r"([$€£¥₹₩₽])\1{0,4}")
RATING = re.compile(
    r"(\d{1,3}(?:[.,]\d\d?)?)\s?"
    rf"(?:(?:/|{languages.regex('content.values.out_of')}|{languages.regex('content.values.of')})"
    r"\s?(5|10|20|100)(?:[.,]0)?)?"
    rf"\s?((?i:{languages.regex('content.values.stars')})|[★⭐])?"
)
PER = f"{languages.regex('content.prices.per')}|{languages.regex('content.prices.per_period')}"
PAID_FOR = re.compile(
    rf"\+?(?:,?\s?(?:/|(?:at|for|{PER}) )\s?(?:\d{{1,3}} ?)?[^\W\d][^\d$€£]*2?| for \d"
    r"| (?:user|seat)\b\D*| MSRP| each| p\.?[am]\.?| pcm| monthly| yearly| annually| weekly"
    r"|[~〜～]|起|から|부터)?",
    re.IGNORECASE,
)
UNIT = re.compile(
    r"\+?(?:\. |[\s-])?(%|°\s?[CF]?|[″′\"]|(?:(?:sq|square|cu|cubic|fl|metric|nautical|light)\.? )?"
    rf"[^\W\d_{RAISED}₀-₉]{{1,20}}[23²³]?(?:/\w{{1,6}})?)"
)
# Ordinals, decades, and names such as 1080p, 4K, 5G, 3D and the colour 6500K.
NO_QUANTITY = re.compile(r"\d+(?:st|nd|rd|th|e|er|º|ª|[pi]|D)|\d{3}0s|\d[GK]|\d{4} ?K|.*\d ?[ap]m")
CODE = re.compile(r"0\d+|\d{16,}")
DURATION = re.compile(
    rf"(\d{{1,3}}) ?{languages.regex('content.values.hours')}\.?,? ?"
    rf"(\d\d?) ?{languages.regex('content.values.minutes')}",
    re.IGNORECASE,
)


class Value(NamedTuple):
    type: str
    value: int | float | str | None = None
    unit: str | None = None


TEXT = Value("text")


@lru_cache(maxsize=4096)  # a column repeats its values, and a price is read for its role too
def read_value(
    text: str, label: str = "", language: str | None = None, mark: str | None = None
) -> Value:
    """The whole text must be one value: a range, a list or a sentence stays text.

    `mark` is the decimal mark, where the column shows it better than the language does.
    """
    mark = mark or decimal_mark((), language)
    if len(text) > 4 * MAX_VALUE_CHARS or not VALUE_SIGN.search(text):
        return TEXT
    if len(text) <= MAX_VALUE_CHARS and WHOLE_NUMBER.fullmatch(text) and text.isascii():
        return _bare_number(text, 0, 1, label, language, mark)
    text = without_asides(text)
    if stars := STARS.fullmatch(text.replace(" ", "")):
        shown = len(stars[0])
        scale = shown if stars[3] else USUAL_SCALE if shown <= USUAL_SCALE else LONG_SCALE
        return Value("rating", len(stars[1]) + (0.5 if stars[2] else 0), f"/{scale}")
    if PRICE_LEVEL.fullmatch(text):
        return Value("level", len(text))
    if found := STARS_AND_SCORE.fullmatch(text):
        return _starred_score(found[1] or found[4], found[2] or found[3])
    text = normalise_figures(text.lstrip("★☆⭐ "))
    if len(text) > MAX_VALUE_CHARS or not any(map(str.isdecimal, text)):
        return TEXT
    opening = OPENING.match(text)
    assert opening  # it matches nothing, too
    text = CENTS.sub(lambda cents: f"$0{mark}{int(cents[1]):02}", text[opening.end() :])
    value = _read_figure(text, -1 if opening["minus"] else 1, label, language, mark)
    return TEXT if opening["limit"] and value.type != "money" else value


def without_asides(text: str) -> str:
    """The text without brackets and footnote marks, and with ASCII digits."""
    return ASIDE.sub("", ascii_forms(text)).replace("\ufe0f", "").strip()


def is_amount(figure: Figure, label: str) -> bool:
    """Whether the figure has a currency, and not a word that looks like one: "TOP 10"."""
    if figure.currency not in ALSO_WORDS:
        return bool(figure.currency)
    has_groups_or_cents = re.search(r"[., ]\d\d", figure.digits)
    return bool(figure.scale or has_groups_or_cents) or "money" in measures_in(label)


def _read_figure(text: str, sign: int, label: str, language: str | None, mark: str) -> Value:
    if (found := RATING.fullmatch(text)) and (found[2] or found[3]):
        score, best = read_number(found[1], mark), int(found[2] or USUAL_SCALE)
        if score <= best and sign > 0:
            return Value("rating", score, f"/{best}")
    figure = next(figures_in(text, language), None)
    if not figure or figure.start or any(map(str.isdecimal, text[figure.end :].rstrip("23"))):
        if found := DURATION.fullmatch(text):
            return Value("quantity", 60 * int(found[1]) + int(found[2]), "min")
        if day := read_date(text, language):
            return Value("date", day)
    if not figure or figure.start or not WHOLE_NUMBER.fullmatch(figure.digits):
        return TEXT
    digits, scale, rest = figure.digits, figure.scale, text[figure.end :]
    header, is_counted = read_header(label, language), measures_in(label) & {"count", "money"}
    power = power_of(scale, language)
    if is_amount(figure, label) and PAID_FOR.fullmatch(rest):
        # Indonesia's "M" is a billion too, and "$5 billion" on a German page may be English.
        is_english = text[0] in "$£" and scale.islower() and power != power_of(scale, "en")
        if (figure.currency, scale.lower()) == ("Rp", "m") or (is_english and scale[:4] == "bill"):
            return TEXT
        amount = read_number(
            digits, mark, power or header.power, -1 if figure.is_negative else sign
        )
        return Value("money", amount, figure.currency)
    if not text.startswith(digits) or (NO_QUANTITY.fullmatch(text) and not is_counted):
        return TEXT
    # In lower case, these are metres, tonnes, bytes and millimetres.
    is_unit = scale in ("t", "mm") or (scale == "M" and "length" in measures_in(label))
    is_unit |= scale in ("m", "b") and not (is_counted or rest.endswith(("s", "people")))
    if figure.currency or is_unit or (scale.isascii() and rest[:1] not in "+. "):
        power, rest = 0, text[len(digits) :]
    if rest in ("", "+"):
        return _bare_number(digits, power, sign, label, language, mark)
    if not (unit := UNIT.fullmatch(rest)):
        return TEXT
    power = power or (header.power if unit[1] == header.unit != "%" else 0)
    is_minutes = unit[1] == "m" and "duration" in measures_in(label)
    return Value(
        "quantity", read_number(digits, mark, power, sign), "min" if is_minutes else unit[1]
    )


def _starred_score(stars: str, digits: str) -> Value:
    """Reads a figure beside stars. One that the stars contradict may be a count of votes."""
    if not RATING.fullmatch(digits):
        return TEXT
    score = read_number(digits, ".")
    # A style sheet may colour only some of five like stars.
    is_visible = "☆" not in stars or abs(score - len(stars.rstrip("☆"))) <= 1
    if is_visible and score <= len(stars):
        return Value("rating", score, f"/{len(stars)}")
    return Value("number", score) if not digits.isdecimal() and score <= LONG_SCALE else TEXT


def _bare_number(
    digits: str, power: int, sign: int, label: str, language: str | None, mark: str
) -> Value:
    """Reads a number with the type, unit and scale of its label: "Revenue (USD millions)"."""
    kind, unit, label_power = read_header(label, language)
    if CODE.fullmatch(digits) or (kind == "number" and measures_in(label) == {"code"}):
        return TEXT
    if kind == "year" and not power and ANY_YEAR.fullmatch(digits):
        return Value("year", sign * int(digits))
    number = read_number(digits, mark, power or label_power, sign)
    if kind == "year" or (kind == "rating" and not 0 <= number <= MAX_RATING):
        return Value("number", number)
    is_minutes = unit == "m" and "duration" in measures_in(label)
    return Value(kind, number, "min" if is_minutes else unit)
