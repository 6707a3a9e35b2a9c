"""Converts a quantity to the base unit of its kind. scripts/build_units.py writes the table."""

import re
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from topkcrawl.extraction import languages

DIGITS = 10  # fewer than the table has, so that 32 °F is 0 °C and 12 in is 1 ft
DECIMALS = 9
# Labels under which a unit means something else than usual.
TIMED = re.compile(languages.regex("content.labels.duration"), re.IGNORECASE)
FLUID = re.compile(r"capacity|volume", re.IGNORECASE)
PAID = re.compile(r"price|cost|fee|salary|worth|revenue", re.IGNORECASE)


class Unit(NamedTuple):
    base: str
    factor: float
    offset: float

    def to_base(self, value: float) -> int | float:
        return _rounded(value * self.factor + self.offset)

    def from_base(self, value: float) -> int | float:
        return _rounded((value - self.offset) / self.factor)


@lru_cache(maxsize=1024)
def unit_of(written: str, label: str = "") -> Unit | None:
    """The unit with this spelling, or None if it is unknown or the label makes it ambiguous."""
    key = _key(written)
    if key == "m" and TIMED.search(label):
        key = "min"
    is_fluid = key.lower().startswith(("oz", "ounce")) and FLUID.search(label)
    if is_fluid or (key.lower().startswith("pound") and PAID.search(label)):
        return None
    # A capital letter by itself is seldom the small one's unit: 10G, 5T.
    return _table().get(key) or (_table().get(key.lower()) if len(key) > 1 else None)


def _key(written: str) -> str:
    return re.sub(r"[\s.]", "", unicodedata.normalize("NFKC", written))


def _rounded(value: float) -> int | float:
    value = round(float(f"{value:.{DIGITS}g}"), DECIMALS)
    return int(value) if value.is_integer() else value


@cache
def _table() -> dict[str, Unit]:
    lines = files(__package__).joinpath("units.tsv").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines[1:])
    return {_key(word): Unit(base, float(factor), float(zero)) for word, base, factor, zero in rows}
