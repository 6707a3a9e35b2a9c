"""Reads a cell's text as a number, money, a quantity, a rating, a date or a year."""

import re
from functools import lru_cache
from typing import NamedTuple

from price_parser.parser import CURRENCY_CODES  # type: ignore[attr-defined]

from topkcrawl.content.numbers import NUMBER, SCALE, decimal_mark, read_number
from topkcrawl.dates.parse import read_date
from topkcrawl.dates.years import ANY_YEAR
from topkcrawl.page import vocabulary

MAX_VALUE_CHARS = 60
MAX_LABEL_CHARS = 200  # the search for a label's currency takes quadratic time
USUAL_SCALE, LONG_SCALE, MAX_RATING = 5, 10, 100
CURRENCY = (
    r"(?:[A-Z]{1,2} ?)?\$|[€£¥₹₽₩₺₪₫₱₴฿円元]|(?<![^\W\d])(?:"
    + "|".join(sorted(CURRENCY_CODES))
    + r"|Rs|kr|zł|Kč|(?i:dollars?|euros?|rupees|yen|yuan|reais|dólares|руб(?:лей|ля)?))(?![^\W\d])"
)
HEDGE = re.compile(
    r"(?:[~≈]|(?:about|around|approx\.?|approximately|(?:start(?:s|ing) )?(?:at|from)|only|ca?\.|ab"
    r"|etwa|rund|environ|dès|à partir de|desde|a partir de|circa|da|от|около) )\s?",
    re.IGNORECASE,
)
ASIDE = re.compile(r"\s?(?:\([^()]*\)|\[[^\[\]]*\]|[*†]+)|\.$")
CENTS = re.compile(r"^(\d\d?)\s?¢")
BARE_POINT = re.compile(r"(?<=^[$€£])(?=\.\d)")  # as in "$.89"
STARS = re.compile(r"([★⭐]{1,10})(½?)(☆{0,9})")
RATING = re.compile(
    r"(\d{1,3}(?:[.,]\d\d?)?)\s?(?:(?:/|out of|of|von|sur|de|su|из)\s?(5|10|20|100)(?:[.,]0)?)?"
    r"\s?((?i:stars?|sternen?|étoiles?|estrel+as?|stelle)|★)?"
)
MONEY = re.compile(
    rf"([-−])?(?:({CURRENCY})\.?)?\s?({NUMBER})(?:[.,][-–])?\s?({SCALE})?"
    rf"\s?(?:de |d')?({CURRENCY})?\+?"
    r"(?:\s?(?:/|per |an? |pro |par |por |al |at |в )\s?[^\W\d][^\d$€£]*| MSRP| each"
    r"| monthly| yearly| annually| weekly)?"
)
# In lower case, these are metres, tonnes, bytes and millimetres.
SCALED = re.compile(rf"({NUMBER})(?:\s?(?!(?:[mtb]|mm)\b)({SCALE}))?\+?")
QUANTITY = re.compile(
    rf"({NUMBER})(?:\s?({SCALE})(?=\+?\s))?\+?[\s-]?"
    r"(%|°\s?[CF]?|[″′\"]|(?:(?:sq|square|cu|cubic|fl|metric|nautical|light)\.? )?"
    r"[^\W\d_]{1,15}[23]?(?:/\w{1,6})?)"
)
# Ordinals, decades, and names such as 1080p, 4K, 5G and 3D.
NO_QUANTITY = re.compile(r"\d+(?:st|nd|rd|th|e|er|º|ª|[pi]|D)|\d{3}0s|\d[GK]|.*\d ?[ap]m")
DURATION = re.compile(r"(\d{1,3}) ?(?:h|hrs?|hours?) ?(\d\d?) ?(?:m|mins?|minutes?)")
COUNTED = re.compile(r"populat|follower|subscriber|user|view|visitor|download|sales|sold|passenger")
LABEL_SCALE = re.compile(rf"(?<![\w/²])(?![^\W\d]{{1,2}}\b(?<!bn)(?<!mn)){SCALE}")
LABEL_UNIT = re.compile(
    r"(?:[(\[]|\bin |, )(%|°[CF]|(?:sq\.? )?(?:[kcm]?m|ft|mi)[²³23]?|km/h|mph|[km]?g|lbs?|oz|t"
    r"|[kMG]?Wh?|hp|mAh|[MGT]B|min|met(?:re|er)s|feet|miles|inches|acres|ha"
    r"|hours|minutes|days|years|к?м²?)(?:[)\]]|$)|(%)"
)
LABEL_BEST = re.compile(r"(?:/\s?|\b(?:out of|von|sur) )(5|10|20|100)\)?$")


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
    text = ASIDE.sub("", text).replace("\ufe0f", "").strip()
    if stars := STARS.fullmatch(text.replace(" ", "")):
        shown = len(stars[0])
        scale = shown if stars[3] else USUAL_SCALE if shown <= USUAL_SCALE else LONG_SCALE
        return Value("rating", len(stars[1]) + (0.5 if stars[2] else 0), f"/{scale}")
    if len(text) > MAX_VALUE_CHARS or not any(map(str.isdecimal, text)):
        return TEXT
    text = text.lstrip("★☆⭐½ ")
    if hedge := HEDGE.match(text):
        text = text[hedge.end() :]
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
        amount = read_number((found[1] or "") + found[3], mark, found[4])
        return Value("money", amount, found[5] or found[2])
    return _quantity(text, label, mark)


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
    """A bare number takes its type, unit and scale from its label: "Revenue (USD millions)"."""
    kind, unit, label_scale = _read_label(label[:MAX_LABEL_CHARS])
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
