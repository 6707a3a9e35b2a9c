"""Reads both ends of a range: "$10-$20", "5 to 7 days"."""

import re
from typing import NamedTuple

from topkcrawl.extraction import languages
from topkcrawl.extraction.content.values.figures import normalise_figures
from topkcrawl.extraction.content.values.numbers import scale_from
from topkcrawl.extraction.content.values.parse import (
    MAX_VALUE_CHARS,
    PRICE_LEVEL,
    VALUE_SIGN,
    Value,
    read_value,
    without_asides,
)
from topkcrawl.extraction.content.values.units import unit_of

MAX_SCALED_DIGITS = 3
BETWEEN = f"(?i:{languages.regex('content.ranges.between')}) "
AND = f" (?:{languages.regex('content.ranges.and')} |و ?)"  # Arabic joins its "and" to the number
TO = languages.regex("content.ranges.to")
BOTH_ENDS = re.compile(rf"{BETWEEN}(.+?){AND}(.+)")
OPENING = re.compile(f"{BETWEEN}|{languages.regex('content.ranges.from')} ", re.IGNORECASE)
CLOSING = re.compile(f" {languages.regex('content.ranges.closing')}$")
JOINT = re.compile(rf"(?<=\S)(?:\s?[-–—~〜～]\s?| {TO} )(?=\D{{0,5}}\d)")
END = re.compile(r"(\D*?)([-−]?\d(?:[\d.,'’ ]*\d)?)(\D*)")


class Range(NamedTuple):
    low: Value
    high: int | float  # in the unit of `low`


def read_range(text: str, label: str, language: str | None, mark: str) -> Range | None:
    """The range that the text states. A unit at one end holds for both: "$10-20 million"."""
    if len(text) > MAX_VALUE_CHARS or not VALUE_SIGN.search(text):
        return None
    text = CLOSING.sub("", normalise_figures(without_asides(text)))
    low, _, high = (part.strip() for part in re.sub("[–—]", "-", text).partition("-"))
    if PRICE_LEVEL.fullmatch(low) and PRICE_LEVEL.fullmatch(high):
        return _range(Value("level", len(low)), Value("level", len(high)), label, language)
    if ends := BOTH_ENDS.fullmatch(text):
        text = f"{ends[1]} to {ends[2]}"
    elif opening := OPENING.match(text):
        text = text[opening.end() :]
    if not (joint := JOINT.search(text)):
        return None
    first, last = END.fullmatch(text[: joint.start()]), END.fullmatch(text[joint.end() :])
    if not (first and last):
        return None
    top = read_value((last[1] or first[1]) + last[2] + last[3], label, language, mark)
    lows = [first[1] + first[2] + (first[3] or last[3])]
    lows += [first[0]] if first[1] and last[1] else []  # "$500-$2k"
    scale = scale_from(last[3].lstrip(), 0, language)
    if scale and (first[3] or len(first[2]) > MAX_SCALED_DIGITS):
        lows.append(first[0] + last[3].lstrip().removeprefix(scale))  # "5千-1万円", "8000-1万円"
    bottoms = (read_value(low, label, language, mark) for low in lows)
    ranges = (_range(bottom, top, label, language) for bottom in bottoms)
    return next(filter(None, ranges), None)


def _range(low: Value, high: Value, label: str, language: str | None) -> Range | None:
    start, end = low.value, high.value
    if low.type != high.type or not isinstance(start, int | float):
        return None
    if not isinstance(end, int | float):
        return None
    if low.unit != high.unit:
        own, other = (unit_of(value.unit or "", label, language) for value in (low, high))
        if not (own and other and own.base == other.base):
            return None
        end = own.from_base(other.to_base(end))
    return Range(low, end) if start < end else None
