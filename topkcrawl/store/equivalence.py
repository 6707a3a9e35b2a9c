"""Whether two texts say the same, however their values are written: "$39" and "39.00 USD".

Each value is rewritten in one form where it stands. The words around it stay, so "from $39" and
"$39" still differ.
"""

import re
from typing import NamedTuple

from topkcrawl.extraction.content.values import periods
from topkcrawl.extraction.content.values.currencies import codes_of
from topkcrawl.extraction.content.values.figures import Figure, figures_in, normalise_figures
from topkcrawl.extraction.content.values.numbers import WHOLE_NUMBER, power_of, read_number
from topkcrawl.extraction.content.values.parse import CODE, DURATION, STARS, read_value
from topkcrawl.extraction.content.values.units import unit_of
from topkcrawl.extraction.dates.ages import AGE, cell_without_ages, without_ages
from topkcrawl.extraction.dates.parse import read_date
from topkcrawl.text import DASHES, repaired, wording_key

MAX_DATE_CHARS = 24
MAX_DIGITS = 15  # a float holds no more
UNIT_LETTERS = ("m", "t", "b", "mm")  # after a bare number, these are no words of scale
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
    text = DASHES.sub("-", normalise_figures(text))
    for pattern in (periods.NOUN, periods.ADJECTIVE):
        text = pattern.sub(lambda period: f"/{period.lastgroup}", text)
    for figure in reversed(list(figures_in(text, written.language))):
        text = text[: figure.start] + _amount(text, figure, written) + text[figure.end :]
    text = QUANTITY.sub(lambda found: _in_base_unit(found, written), text)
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


def _amount(text: str, figure: Figure, written: Written) -> str:
    """The figure as "{39}" or "{39 USD}". A code such as "007", or a version, stays as it is."""
    start, end, digits, scale, sign, is_negative = figure
    is_named = ENDS_IN_WORD.search(text[max(start - 2, 0) : start])
    is_version = VERSION.fullmatch(digits) and (
        is_named or VERSION_LABEL.search(written.label or "")
    )
    is_name = not sign and (is_version or CODE.fullmatch(digits))
    if len(digits) > MAX_DIGITS or is_name or not WHOLE_NUMBER.fullmatch(digits):
        return text[start:end]
    mark = written.decimal_mark or ("." if "," in digits else ",")
    if not sign and scale in UNIT_LETTERS:
        return f"{{{read_number(digits, mark)}}}{scale}"
    number = (
        "-" * is_negative + "{" + str(read_number(digits, mark, power_of(scale, written.language)))
    )
    return f"{number} {_currency(sign, written)}}}" if sign else f"{number}}}"


def _currency(sign: str, written: Written) -> str:
    """The sign's ISO code, if that is known. "$" is USD unless the page says otherwise."""
    codes = codes_of(sign, written.language)
    known = codes if len(codes) == 1 else (written.currency, "USD")
    return next((code for code in known if code and code in codes), sign.lower())


def _with_both_currencies(ends: re.Match[str]) -> str:
    """Makes "$10-20" into "$10-$20"."""
    low, first, high, last = ends.groups("")
    return f"{{{low}{first or last}}}-{{{high}{last or first}}}"


def _in_base_unit(quantity: re.Match[str], written: Written) -> str:
    unit = unit_of(quantity[2], written.label or "", written.language)
    return f"{{{unit.to_base(float(quantity[1]))} {unit.base}}}" if unit else quantity[0]
