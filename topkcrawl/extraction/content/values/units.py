"""Converts a quantity to the base unit of its kind."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from topkcrawl.extraction.content.values.measures import measures_in
from topkcrawl.extraction.content.values.spellings import spellings

DIGITS = 10  # fewer than the table has, so that 32 °F is 0 °C and 12 in is 1 ft
DECIMALS = 9
# Under a label of such a measure, these may be fluid ounces, pounds sterling or a slip for "GB".
UNSURE = {"volume": r"(?i:oz|ounce)", "money": "(?i:pound)", "storage": "[KMGT]b$"}


class Unit(NamedTuple):
    base: str
    factor: float
    offset: float

    def to_base(self, value: float) -> int | float:
        return _rounded(value * self.factor + self.offset)

    def from_base(self, value: float) -> int | float:
        return _rounded((value - self.offset) / self.factor)


@lru_cache(maxsize=1024)
def unit_of(written: str, label: str = "", language: str | None = None) -> Unit | None:
    """The unit with this spelling, or None if it is unknown or the label makes it ambiguous."""
    key, measures = re.sub(r"[\s.]", "", unicodedata.normalize("NFKC", written)), measures_in(label)
    if any(re.match(UNSURE[measure], key) for measure in measures & UNSURE.keys()):
        return None
    table = spellings("units", "any", language)
    # A capital letter by itself is seldom the small one's unit: 10G, 5T.
    if not (row := table.get(key) or (len(key) > 1 and table.get(key.lower()))):
        return None
    base, factor, offset = row.split()
    return Unit(base, float(factor), float(offset))


def _rounded(value: float) -> int | float:
    value = round(float(f"{value:.{DIGITS}g}"), DECIMALS)
    return int(value) if value.is_integer() else value
