"""Reads both ends of a range: "$10-$20", "5 to 7 days"."""

import re
from typing import NamedTuple

from topkcrawl.content.units import unit_of
from topkcrawl.content.values import ASIDE, MAX_VALUE_CHARS, Value, read_value

OPENING = re.compile(r"(?:between|from|von|de|entre|da|от) ", re.IGNORECASE)
JOINT = re.compile(r"(?<=\S)(?:\s?[-–—~〜～]\s?| (?:to|bis|à|a|até|до) )(?=\D{0,5}\d)")
END = re.compile(r"(\D*?)([-−]?\d(?:[\d.,'’ ]*\d)?)(\D*)")


class Range(NamedTuple):
    low: Value
    high: int | float  # in the unit of `low`


def read_range(text: str, label: str, language: str | None, mark: str) -> Range | None:
    """What is written at one end only holds for both: "$10-20 million"."""
    if len(text) > MAX_VALUE_CHARS:
        return None
    text = ASIDE.sub("", text).strip()
    if opening := OPENING.match(text):
        text = text[opening.end() :]
    if not (joint := JOINT.search(text)):
        return None
    first, last = END.fullmatch(text[: joint.start()]), END.fullmatch(text[joint.end() :])
    if not (first and last):
        return None
    high = read_value((last[1] or first[1]) + last[2] + last[3], label, language, mark)
    lows = [first[1] + first[2] + (first[3] or last[3])]
    lows += [first[0]] if first[1] and last[1] else []  # "$500-$2k"
    ranges = (_range(read_value(low, label, language, mark), high, label) for low in lows)
    return next(filter(None, ranges), None)


def _range(low: Value, high: Value, label: str) -> Range | None:
    start, end = low.value, high.value
    if low.type != high.type or not isinstance(start, int | float):
        return None
    if not isinstance(end, int | float):
        return None
    if low.unit != high.unit:
        own, other = unit_of(low.unit or "", label), unit_of(high.unit or "", label)
        if not (own and other and own.base == other.base):
            return None
        end = own.from_base(other.to_base(end))
    return Range(low, end) if start < end else None
