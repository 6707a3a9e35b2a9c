"""Orders a list's items by a column's comparable values, which docs/content.md describes."""

import re
import unicodedata
from collections import Counter
from typing import Any, NamedTuple

from topkcrawl.exporters.attributes import attributes_of
from topkcrawl.exporters.base import Record

# An hour is not among these: nothing says how many of them are paid in a year.
TIMES_A_YEAR = {"day": 365, "night": 365, "week": 52, "month": 12, "year": 1}
BLANK = re.compile(r"[\s\-‐-―−?]*|n/a", re.IGNORECASE)
DIGITS = re.compile(r"(\d{1,30})")
DATE, TEXT = "a date", "a text"


class Measure(NamedTuple):
    scale: str  # only what is on one scale compares
    size: tuple[Any, ...]


def by_name(items: list[Record], is_descending: bool) -> list[Record]:
    return sorted(items, key=lambda item: _alphabetical(item["name"]), reverse=is_descending)


def by_attribute(items: list[Record], name: str, is_descending: bool) -> list[Record]:
    """In both directions: the commonest scale, the other ones, mere text, and then blanks."""
    measures = _measures([attributes_of(item).get(name) or {} for item in items])
    rows = [(measure, item) for measure, item in zip(measures, items, strict=True) if measure]
    scales = [scale for scale, _ in Counter(measure.scale for measure, _ in rows).most_common()]
    ordered = []
    for scale in sorted(scales, key=lambda scale: scale == TEXT):
        alike = [row for row in rows if row[0].scale == scale]
        alike.sort(key=lambda row: row[0].size, reverse=is_descending)
        ordered += [item for _, item in alike]
    return ordered + [item for measure, item in zip(measures, items, strict=True) if not measure]


def _measures(cells: list[Record]) -> list[Measure | None]:
    """A cell that names no unit or period, such as "Free", has the column's usual one."""
    currencies = {cell.get("unit"): cell["currency"] for cell in cells if cell.get("currency")}
    scales = [_scale(cell, currencies) for cell in cells]
    usual_scale = _commonest(scales)
    usual_period = _commonest([cell.get("period") for cell in cells])
    return [
        _measure(cell, scale or usual_scale, cell.get("period") or usual_period)
        for cell, scale in zip(cells, scales, strict=True)
    ]


def _scale(cell: Record, currencies: dict[str | None, str]) -> str | None:
    if _best_rating(cell):
        return "a rating"
    unit = cell.get("unit")
    return cell.get("base_unit") or cell.get("currency") or currencies.get(unit, unit)


def _measure(cell: Record, scale: str, period: str) -> Measure | None:
    text, value = cell.get("text") or "", cell.get("value")
    if value is None:
        return None if BLANK.fullmatch(text) else Measure(TEXT, _alphabetical(text))
    if isinstance(value, str):
        return Measure(DATE, (value,))
    field = "value" if cell.get("base_value") is None else "base_value"
    ends = cell[field], cell[field] if cell.get(f"{field}_max") is None else cell[f"{field}_max"]
    times, best = TIMES_A_YEAR.get(period, 1), _best_rating(cell) or 1
    scale = f"{scale} an hour" if period == "hour" else scale
    return Measure(scale, tuple(end * times / best for end in ends))


def _best_rating(cell: Record) -> float | None:
    best = re.fullmatch(r"/(\d+(?:\.\d+)?)", cell.get("unit") or "")
    return float(best[1]) if best else None


def _commonest(values: list[str | None]) -> str:
    counts = Counter(filter(None, values))
    return counts.most_common(1)[0][0] if counts else ""


def _alphabetical(text: str) -> tuple[str | int, ...]:
    """So that "Éclair" stands among the Es, and "Route 9" before "Route 66"."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    parts = DIGITS.split(re.sub(r"^\W+|[\u0300-\u036f]", "", letters))
    return tuple(int(part) if at % 2 else part for at, part in enumerate(parts))
