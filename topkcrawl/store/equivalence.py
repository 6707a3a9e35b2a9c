"""Whether two texts say the same, however their values are written: "$39" and "39.00 USD".

Each value is rewritten in one form where it stands. The words around it stay, so "from $39" and
"$39" still differ.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from topkcrawl.extraction.content.values import currencies, periods
from topkcrawl.extraction.content.values.figures import normalise_figures
from topkcrawl.extraction.content.values.numbers import NUMBER, SCALE, read_number
from topkcrawl.extraction.content.values.parse import CURRENCY, DURATION, STARS, read_value
from topkcrawl.extraction.content.values.units import unit_of
from topkcrawl.extraction.dates.ages import AGE, cell_without_ages, without_ages
from topkcrawl.extraction.dates.parse import read_date
from topkcrawl.text import DASHES, repaired, wording_key

MAX_DATE_CHARS = 24
MAX_DIGITS = 15  # a float holds no more
AMOUNT = re.compile(
    rf"(?:(?P<before>{CURRENCY})\.? ?)?"
    rf"(?<![\d.,])(?![-+])(?P<digits>{NUMBER})(?![.,]?\d)(?:[.,]-(?!\d))?"
    # After a bare number, these letters are metres, tonnes, bytes and millimetres.
    rf"(?: ?(?(before)|(?!(?:[mtb]|mm)\b))(?P<scale>{SCALE}))?"
    rf"(?(before)|(?: ?(?P<after>{CURRENCY}))?)"
)
CODE = re.compile(r"0\d+")  # "007" is not 7
VERSION = re.compile(r"\d+\.\d*[1-9]0+")  # "3.10" is not 3.1
VERSION_LABEL = re.compile(r"version|release|firmware", re.IGNORECASE)
ENDS_IN_WORD = re.compile(r"[^\W\d] ?$")
INCHES = re.compile(r'^([^"“]*\d) ?(?:["”]|′′)')
FEET = re.compile(r"^([^'‘]*\d) ?['’′](?!\d{3}|[^\W\d])")
# These match the rewritten amounts, which are "{39}" or "{39 USD}".
QUANTITY = re.compile(r"\{([\d.]+)\} ?(°[CF]|(?:sq\.? )?[^\W\d_]+[23]?(?:/[sh])?\b)")
OUT_OF = re.compile(r"(?<=\}) (?:out of|of|von|sur|de|su|из) (?=\{)")
RANGE = re.compile(r"\{([\d.]+)( [^{}]+)?\}-\{([\d.]+)( [^{}]+)?\}")


class Written(NamedTuple):
    """A text, and what is known of how to read it."""

    text: str
    label: str | None = None  # a cell's; None for running text
    language: str | None = None
    currency: str | None = None  # what a shared sign such as "$" stands for
    decimal_mark: str | None = None  # if it is not known, "1.299" and "1,299" are both 1299


def says_the_same(old: Written, new: Written) -> bool:
    """Whether they differ only in how they are written, or in an age such as "2 hours ago"."""
    old, new = (each._replace(text=_with_length_units(repaired(each.text))) for each in (old, new))
    was, now = wording(old), wording(new)
    # After a day or a week, sites give the date in place of the age.
    is_now_dated = was == AGE and len(now) <= MAX_DATE_CHARS and any(map(str.isdigit, now))
    return was == now or is_now_dated or meaning(old) == meaning(new)


def wording(written: Written) -> str:
    """The folded text, without its spaces and with one mark for any age."""
    return _without_ages(wording_key(written.text), written).replace(" ", "")


def meaning(written: Written) -> str:
    """As `wording`, with each date, amount, currency, quantity, scale and period in one form."""
    text = repaired(written.text)
    if ":" not in text and (day := read_date(text, written.language)):  # it would drop a time
        return day
    if STARS.fullmatch(text.replace(" ", "")) or DURATION.fullmatch(text):
        value = read_value(text)
        text = f"{value.value}{value.unit}" if value.value else text
    # Letter case is kept where it can be, since units and currencies depend on it.
    if AGE in (marked := _without_ages(text.casefold(), written)):
        text = marked
    text = DASHES.sub("-", normalise_figures(text, written.language))
    for pattern in (periods.NOUN, periods.ADJECTIVE):
        text = pattern.sub(lambda period: f"/{period.lastgroup}", text)
    text = AMOUNT.sub(_amount_writer(written), text)
    text = QUANTITY.sub(lambda found: _in_base_unit(found, written.label or ""), text)
    text = RANGE.sub(_with_both_currencies, text)
    return wording_key(OUT_OF.sub("/", text)).replace(" ", "")


def _with_length_units(text: str) -> str:
    """Spells out the marks of 6' and 6", which would otherwise be dropped as quotes."""
    return FEET.sub(r"\1 ft", INCHES.sub(r"\1 in", text))


def _without_ages(text: str, written: Written) -> str:
    """Puts one mark for each age. In running text, "today" and "this week" are none."""
    if written.label is None:
        return without_ages(text, written.language)
    return cell_without_ages(text, wording_key(written.label), written.language)


def _amount_writer(written: Written) -> Callable[[re.Match[str]], str]:
    has_versions = VERSION_LABEL.search(written.label or "")

    def rewritten(found: re.Match[str]) -> str:
        digits, sign = found["digits"], found["before"] or found["after"]
        is_named = ENDS_IN_WORD.search(found.string[max(found.start() - 2, 0) : found.start()])
        is_version = VERSION.fullmatch(digits) and (is_named or has_versions)
        if len(digits) > MAX_DIGITS or (not sign and (is_version or CODE.fullmatch(digits))):
            return found[0]
        mark = written.decimal_mark or ("." if "," in digits else ",")
        number = read_number(digits, mark, found["scale"])
        if number is None:
            return found[0]
        return f"{{{number} {_currency(sign, written)}}}" if sign else f"{{{number}}}"

    return rewritten


def _currency(sign: str, written: Written) -> str:
    """The sign's ISO code, if that is known. "$" is USD unless the page says otherwise."""
    key = sign.lower().replace(" ", "")
    if codes := currencies.SHARED.get(key):
        return next((code for code in (written.currency, "USD") if code and code in codes), key)
    return currencies.UNAMBIGUOUS.get(key, sign)


def _with_both_currencies(ends: re.Match[str]) -> str:
    """Makes "$10-20" into "$10-$20"."""
    low, first, high, last = ends.groups("")
    return f"{{{low}{first or last}}}-{{{high}{last or first}}}"


def _in_base_unit(quantity: re.Match[str], label: str) -> str:
    unit = unit_of(quantity[2], label)
    return f"{{{unit.to_base(float(quantity[1]))} {unit.base}}}" if unit else quantity[0]
