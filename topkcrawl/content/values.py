"""Reads a cell's text as a number, money, a quantity, a rating, a date or a year."""

import re
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from price_parser import Price
from price_parser.parser import parse_number

MAX_VALUE_CHARS = 60
DECIMAL_COMMA_LANGUAGES = frozenset(
    ["de", "fr", "es", "pt", "it", "ru", "nl", "pl", "el", "tr", "sv", "da", "cs", "uk"]
)
NUMBER = r"[-+−]?(?:\d{1,3}(?:[ ,.'’]\d{3})+|\d{1,2}(?:,\d\d)+,\d{3}|\d+)(?:[.,]\d+)?"
SCALES = {
    "k": 1e3, "thousand": 1e3, "тыс": 1e3, "lakh": 1e5, "m": 1e6, "mn": 1e6, "mio": 1e6,
    "million": 1e6, "millions": 1e6, "millionen": 1e6, "millones": 1e6, "milhões": 1e6,
    "milioni": 1e6, "млн": 1e6, "crore": 1e7, "b": 1e9, "bn": 1e9, "billion": 1e9, "mrd": 1e9,
    "milliarden": 1e9, "milliards": 1e9, "miliardi": 1e9, "млрд": 1e9, "t": 1e12, "trillion": 1e12,
}  # fmt: skip
SCALE = rf"(?i:{'|'.join(sorted(SCALES, key=len, reverse=True))})\b\.?"
CURRENCY = r"[A-Z]{0,2}\$|[€£¥₹₽₩]|(?:USD|EUR|GBP|INR|CHF|JPY|CAD|AUD|BRL|RUB|Rs\.?|руб\.?)"
HEDGE = re.compile(r"(?:[~≈]|(?:about|around|approx\.?|from|start(?:s|ing) at|ca\.|ab) )\s?", re.I)
ASIDE = re.compile(r"\s?(?:\([^()]*\)|\[[^\[\]]*\]|\*+)|\.$")
YEAR = re.compile(r"1[0-9]\d\d|20\d\d")
YEAR_LABEL = re.compile(
    r"year|found|establish|built|release|publish|open|complet|since|born|jahr|ann[éeo]|año|ano|год"
)
RATING = re.compile(
    rf"({NUMBER})\s?(?:(?:/|out of|von|sur|de|su|из)\s?(5|10|20|100)(?:[.,]0)?)?( stars?)?"
)
STARS = re.compile(r"(★{1,10})(½?)(☆*)")
MONEY = re.compile(
    rf"(?:{CURRENCY})?\s?({NUMBER})\s?({SCALE})?\s?(?:{CURRENCY})?"
    r"\+?(?:\s?(?:/|per |a )[^\W\d][\w/ ]*)?"
)
SCALED = re.compile(rf"({NUMBER})(?:\s?(?![mtb]\b)({SCALE}))?\+?")
QUANTITY = re.compile(
    rf"({NUMBER})(?:\s({SCALE})(?=\s))?[\s-]?"
    rf"(%|°[CF]?|[″\"]|[^\W\d][^\W\d_]{{0,14}}\.?(?:/\w{{1,6}})?)"
)
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
WORDED_DATE = re.compile(
    r"(?:\w+, )?(?:\d{1,2}\w{0,2}\.? (?:de |of )?[^\W\d]{3,}\.?,? (?:de )?"
    r"|[^\W\d]{3,}\.? \d{1,2}\w{0,2},? )"
    r"\d{4}(?: г| года)?"
)
NUMERIC_DATE = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2(\d{4})")
DATE_LANGUAGES = ("en", "de", "fr", "es", "pt", "it", "ru")


class Value(NamedTuple):
    type: str
    value: int | float | str | None = None
    unit: str | None = None


TEXT = Value("text")


def read_value(text: str, label: str = "", language: str | None = None) -> Value:
    """The whole text must be one value: a range, a list or a sentence stays text."""
    text = ASIDE.sub("", text[: 4 * MAX_VALUE_CHARS]).strip()
    if stars := STARS.fullmatch(text):
        scale = len(text) if stars[3] else max(5, len(text))
        return Value("rating", _plain(len(stars[1]) + len(stars[2]) / 2), f"/{scale}")
    if len(text) > MAX_VALUE_CHARS or not any(map(str.isdigit, text)):
        return TEXT
    if hedge := HEDGE.match(text):
        text = text[hedge.end() :]
    if YEAR.fullmatch(text) and YEAR_LABEL.search(label.lower()):
        return Value("year", int(text))
    if day := _date(text, language):
        return Value("date", day.isoformat())
    if found := SCALED.fullmatch(text):
        return Value("number", _number(found[1], language, found[2]))
    if found := RATING.fullmatch(text):
        return Value("rating", _number(found[1], language), f"/{found[2] or 5}")
    if (found := MONEY.fullmatch(text)) and (symbol := re.search(CURRENCY, text)):
        currency = Price.fromstring(text).currency or symbol[0]
        return Value("money", _number(found[1], language, found[2]), currency)
    if (found := QUANTITY.fullmatch(text)) and found[3] not in ("st", "nd", "rd", "th"):
        return Value("quantity", _number(found[1], language, found[2]), found[3].rstrip("."))
    return TEXT


def _number(digits: str, language: str | None, scale: str | None = None) -> int | float | None:
    # Only "1.234" and "1,234" are ambiguous, and there the page's language decides.
    ambiguous = re.fullmatch(r"\D?(\d{1,3})([.,])\d{3}", digits)
    separator = None
    if ambiguous:
        separator = "," if language in DECIMAL_COMMA_LANGUAGES else "."
        separator = ambiguous[2] if ambiguous[1] == "0" else separator
    elif (last := re.search(r"([.,])\d+$", digits)) and digits.count(last[1]) == 1:
        separator = last[1]
    amount = parse_number(re.sub(r"[^\d.,]", "", digits), separator)
    if amount is None:
        return None
    factor = int(SCALES[scale.lower().rstrip(".")]) if scale else 1
    amount *= -factor if digits[0] in "-−" else factor
    return int(amount) if amount == int(amount) else float(amount)


def _plain(number: float) -> int | float:
    return int(number) if number.is_integer() else number


@lru_cache(maxsize=1024)
def _date(text: str, language: str | None) -> date | None:
    try:
        if ISO_DATE.fullmatch(text):
            return date.fromisoformat(text)
        if found := NUMERIC_DATE.fullmatch(text):
            first, second, year = int(found[1]), int(found[3]), int(found[4])
            # In English, 01/02/2024 may be either day, so it stays text.
            if language in DECIMAL_COMMA_LANGUAGES or first > 12 or first == second:
                return date(year, second, first)
            return date(year, first, second) if second > 12 else None
    except ValueError:
        return None
    if not WORDED_DATE.fullmatch(text):
        return None
    import dateparser  # slow to import, and few pages need it

    languages = [language] if language in DATE_LANGUAGES and language else ["en"]
    parsed = dateparser.parse(text, languages=languages, settings={"STRICT_PARSING": True})
    return parsed.date() if parsed else None
