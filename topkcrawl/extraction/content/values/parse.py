"""Reads a cell's text as a number, money, a quantity, a rating, a date or a year."""

import re
from functools import lru_cache
from typing import NamedTuple

from price_parser.parser import CURRENCY_CODES  # type: ignore[attr-defined]

from topkcrawl.extraction import languages
from topkcrawl.extraction.content.values.figures import normalise_figures
from topkcrawl.extraction.content.values.numbers import (
    NUMBER,
    SCALE,
    SPACED_SCALE,
    UNSPACED_SCALE,
    decimal_mark,
    read_number,
)
from topkcrawl.extraction.dates.parse import read_date
from topkcrawl.extraction.dates.years import ANY_YEAR
from topkcrawl.extraction.page import vocabulary
from topkcrawl.text import ascii_forms

MAX_VALUE_CHARS = 60
MAX_LABEL_CHARS = 200  # the search for a label's currency takes quadratic time
USUAL_SCALE, LONG_SCALE, MAX_RATING = 5, 10, 100
CURRENCY = (
    r"(?:[A-Z]{1,2} ?)?\$|[€£¥₹₽₩₺₪₫₱₴฿円元원]|(?<![A-Za-z])Rp(?![A-Za-z])|रुपये|रुपए|(?<![^\W\d])(?:"
    + "|".join(sorted(CURRENCY_CODES))
    + r"|Rs|kr|zł|Kč|TL|đồng|đ|rupiah"
    + r"|(?i:dollars?|euros?|rupees|yen|yuan|reais|dólares|руб(?:лей|ля)?))(?![^\W\d])"
)
APPROXIMATELY = re.compile(
    rf"(?:[~≈約约약]|{languages.regex('content.values.about')} )\s?", re.IGNORECASE
)
ASIDE = re.compile(r"\s?(?:\([^()]*\)|\[[^\[\]]*\]|[*†‡]+|※\d{0,2})|\.$")
CENTS = re.compile(r"^(\d\d?)\s?¢")
BARE_POINT = re.compile(r"(?<=^[$€£])(?=\.\d)")  # as in "$.89"
STARS = re.compile(r"([★⭐]{1,10})(½?)(☆{0,9})")
STARS_AND_SCORE = re.compile(r"([★⭐½☆]{5,10}) ?([\d.,]+)|([\d.,]+) ?([★⭐½☆]{5,10})")
OUT_OF = languages.regex("content.values.out_of")
RATING = re.compile(
    r"(\d{1,3}(?:[.,]\d\d?)?)\s?"
    rf"(?:(?:/|{OUT_OF}|{languages.regex('content.values.of')})\s?(5|10|20|100)(?:[.,]0)?)?"
    rf"\s?((?i:{languages.regex('content.values.stars')})|★)?"
)
MONEY = re.compile(
    rf"([-−])?(?:({CURRENCY})\.?)?\s?({NUMBER})(?:[.,][-–])?\s?({SCALE})?"
    rf"\s?(?:de |d')?({CURRENCY})?\+?"
    rf"(?:\s?(?:/|at |{languages.regex('content.prices.per')} )\s?[^\W\d][^\d$€£]*"
    r"| MSRP| each| monthly| yearly| annually| weekly)?"
)
# In lower case, these are metres, tonnes, bytes and millimetres.
SCALED = re.compile(rf"({NUMBER})(?:\s?(?!(?:[mtb]|mm)\b)({SCALE}))?\+?")
QUANTITY = re.compile(
    rf"({NUMBER})(?:\s?({SPACED_SCALE}(?=\+?\s)|{UNSPACED_SCALE}))?\+?[\s-]?"
    r"(%|°\s?[CF]?|[″′\"]|(?:(?:sq|square|cu|cubic|fl|metric|nautical|light)\.? )?"
    r"[^\W\d_]{1,15}[23]?(?:/\w{1,6})?)"
)
# Ordinals, decades, and names such as 1080p, 4K, 5G and 3D.
NO_QUANTITY = re.compile(r"\d+(?:st|nd|rd|th|e|er|º|ª|[pi]|D)|\d{3}0s|\d[GK]|.*\d ?[ap]m")
DURATION = re.compile(
    rf"(\d{{1,3}}) ?{languages.regex('content.values.hours')}\.?,? ?"
    rf"(\d\d?) ?{languages.regex('content.values.minutes')}",
    re.IGNORECASE,
)
COUNTED = re.compile(r"populat|follower|subscriber|user|view|visitor|download|sales|sold|passenger")
# Scales that are also common words count only where they open a bracket.
LABEL_SCALE = re.compile(
    rf"(?<![\w/²])(?![^\W\d]{{1,2}}\b(?<!bn)(?<!mn)|(?i:bin|mille|अरब)\b){SPACED_SCALE}"
    rf"|(?<=[(\[:])(?:{UNSPACED_SCALE}|(?i:bin|tỷ|tỉ|अरब)\b(?! lệ))"
)
LABEL_UNIT = re.compile(
    r"(?:[(\[]|\bin |, )(%|°[CF]|(?:sq\.? )?(?:[kcm]?m|ft|mi)[²³23]?|km/h|mph|[km]?g|lbs?|oz|t"
    r"|[kMG]?Wh?|hp|mAh|[MGT]B|min|met(?:re|er)s|feet|miles|inches|acres|ha"
    r"|hours|minutes|days|years|к?м²?)(?:[)\]]|$)|(%)"
)
LABEL_BEST = re.compile(rf"(?:/\s?|\b{OUT_OF} )(5|10|20|100)\)?$")


class Value(NamedTuple):
    type: str
    value: int | float | str | None = None
    unit: str | None = None


TEXT = Value("text")


def read_value(
    text: str, label: str = "", language: str | None = None, mark: str | None = None
) -> Value:
    """The whole text must be one value: a range, a list or a sentence stays text.

    `mark` is the decimal mark, where the column shows it better than the language does.
    """
    if len(text) > 4 * MAX_VALUE_CHARS:
        return TEXT
    text = normalise_value(text, language)
    if stars := STARS.fullmatch(text.replace(" ", "")):
        shown = len(stars[0])
        scale = shown if stars[3] else USUAL_SCALE if shown <= USUAL_SCALE else LONG_SCALE
        return Value("rating", len(stars[1]) + (0.5 if stars[2] else 0), f"/{scale}")
    if len(text) > MAX_VALUE_CHARS or not any(map(str.isdecimal, text)):
        return TEXT
    if found := STARS_AND_SCORE.fullmatch(text):
        return _starred_score(found[1] or found[4], found[2] or found[3])
    text = text.lstrip("★☆⭐½ ")
    if approximately := APPROXIMATELY.match(text):
        text = text[approximately.end() :]
    mark = mark or decimal_mark((), language)
    text = CENTS.sub(lambda cents: f"$0{mark}{int(cents[1]):02}", BARE_POINT.sub("0", text))
    if found := SCALED.fullmatch(text):
        if NO_QUANTITY.fullmatch(text) and not COUNTED.search(label.lower()):
            return TEXT
        return _labelled_number(found[1], found[2], label, mark)
    if day := read_date(text, language):
        return Value("date", day)
    if (found := RATING.fullmatch(text)) and (found[2] or found[3]):
        score, best = read_number(found[1], mark), int(found[2] or USUAL_SCALE)
        if score is not None and score <= best:
            return Value("rating", score, f"/{best}")
    if (found := MONEY.fullmatch(text)) and (found[2] or found[5]):
        if found[2] == "Rp" and (found[4] or "").lower() == "m":
            return TEXT  # "miliar" as well as "million"
        amount = read_number((found[1] or "") + found[3], mark, found[4])
        return Value("money", amount, found[5] or found[2])
    return _quantity(text, label, mark)


def normalise_value(text: str, language: str | None) -> str:
    """The text without brackets and footnotes, and with its figures normalised."""
    text = ASIDE.sub("", ascii_forms(text)).replace("\ufe0f", "").strip()
    return normalise_figures(text, language)


def _starred_score(stars: str, digits: str) -> Value:
    """Reads a figure beside stars. One that the stars contradict may be a count of votes."""
    score = read_number(digits, ".") if RATING.fullmatch(digits) else None
    if score is None:
        return TEXT
    # A style sheet may colour only some of five like stars.
    is_visible = "☆" not in stars or abs(score - len(stars.rstrip("☆"))) <= 1
    if is_visible and score <= len(stars):
        return Value("rating", score, f"/{len(stars)}")
    return Value("number", score) if not digits.isdecimal() and score <= LONG_SCALE else TEXT


def _quantity(text: str, label: str, mark: str) -> Value:
    if found := DURATION.fullmatch(text):
        return Value("quantity", 60 * int(found[1]) + int(found[2]), "min")
    found = QUANTITY.fullmatch(text)
    if not found or NO_QUANTITY.fullmatch(text):
        return TEXT
    if found[3] in ("m", "b") and not found[2] and COUNTED.search(label.lower()):
        return Value("number", read_number(found[1], mark, found[3]))
    return Value("quantity", read_number(found[1], mark, found[2]), found[3])


def _labelled_number(digits: str, scale: str | None, label: str, mark: str) -> Value:
    """Reads a bare number with the type, unit and scale of its label: "Revenue (USD millions)"."""
    kind, unit, label_scale = _read_label(ascii_forms(label[:MAX_LABEL_CHARS]))
    if kind == "year" and not scale and ANY_YEAR.fullmatch(digits):
        return Value("year", int(digits))
    number = read_number(digits, mark, scale or label_scale)
    if kind == "year" or (kind == "rating" and not 0 <= (number or 0) <= MAX_RATING):
        return Value("number", number)
    return Value(kind, number, unit)


@lru_cache(maxsize=1024)
def _read_label(label: str) -> tuple[str, str | None, str | None]:
    found = LABEL_SCALE.search(label)
    scale = found[0] if found and not re.search(r"\bper\b|/", label[: found.start()]) else None
    scale = "thousand" if re.search(r"['’(]000s?\)", label) else scale
    currency = re.search(rf"(?:[(\[,]|\bin )[^()]*?({CURRENCY})\s?({SCALE})?|(\$|€|£)$", label)
    if currency:
        return "money", currency[1] or currency[3], currency[2] or scale
    if unit := LABEL_UNIT.search(label):
        return "quantity", unit[1] or unit[2], scale
    named = (kind for kind in ("year", "rating") if vocabulary.pattern(kind).search(label.lower()))
    kind = next(named, "number")
    best = LABEL_BEST.search(label) if kind == "rating" else None
    return kind, f"/{best[1]}" if best else None, scale
