"""Sorts a list's items by their names, or by the values in one column."""

import re
from collections import Counter
from typing import Any, NamedTuple

from topkcrawl.exporters.attributes import attributes_of
from topkcrawl.exporters.base import Record
from topkcrawl.extraction.content.values.currencies import codes_of
from topkcrawl.extraction.content.values.numbers import decimal_mark
from topkcrawl.extraction.content.values.parse import read_value
from topkcrawl.extraction.content.values.prices import price_in
from topkcrawl.text import plain_words

# An hour is not among these: nothing says how many of them are paid in a year.
TIMES_A_YEAR = {"day": 365, "night": 365, "week": 52, "month": 12, "year": 1}
BLANK = re.compile(r"[\s\-‐-―−?]*|n/a", re.IGNORECASE)
THOUSANDS_MARK = re.compile(r"(?<=\d),(?=(?:\d\d,)*\d{3}\b)")
DATE, TEXT = "a date", "a text"


class SortKey(NamedTuple):
    scale: str  # only what is on one scale compares
    size: tuple[Any, ...]


def by_name(items: list[Record], is_descending: bool) -> list[Record]:
    return sorted(items, key=lambda item: _alphabetical(item["name"]), reverse=is_descending)


def by_attribute(items: list[Record], name: str, is_descending: bool) -> list[Record]:
    """Sorts by a column. In both directions its commonest unit leads, and text and blanks end."""
    keys = _sort_keys(_with_prices([attributes_of(item).get(name) or {} for item in items]))
    rows = [(key, item) for key, item in zip(keys, items, strict=True) if key]
    scales = [scale for scale, _ in Counter(key.scale for key, _ in rows).most_common()]
    ordered = []
    for scale in sorted(scales, key=lambda scale: scale == TEXT):
        alike = [row for row in rows if row[0].scale == scale]
        alike.sort(key=lambda row: row[0].size, reverse=is_descending)
        ordered += [item for _, item in alike]
    return ordered + [item for key, item in zip(keys, items, strict=True) if not key]


def _with_prices(cells: list[Record]) -> list[Record]:
    """Reads the price in each cell that was stored as text, where most of the column has one."""
    texts = [cell.get("text") or "" for cell in cells]
    mark, read = decimal_mark(texts, None), []
    for cell, text in zip(cells, texts, strict=True):
        if cell.get("value") is None and (price := price_in(text, None)):
            value = read_value(price.text, mark=mark)
            cell = cell | {"value": value.value, "unit": value.unit}
        read.append(cell)
    valued = sum(cell.get("value") is not None for cell in read)
    return read if 2 * valued > sum(map(bool, texts)) else cells


def _sort_keys(cells: list[Record]) -> list[SortKey | None]:
    """Each cell's key. One with no unit or period, such as "Free", gets the column's usual one."""
    currencies = {cell.get("unit"): cell["currency"] for cell in cells if cell.get("currency")}
    stated = set(currencies.values())
    for unit in {cell.get("unit") for cell in cells} - currencies.keys():
        if len(meant := codes_of(unit or "", None) & stated) == 1:  # "Rs" beside "₹"
            currencies[unit] = meant.pop()
    scales = [_scale(cell, currencies) for cell in cells]
    usual_scale = _commonest(scales)
    usual_period = _commonest([cell.get("period") for cell in cells])
    return [
        _sort_key(cell, scale or usual_scale, cell.get("period") or usual_period)
        for cell, scale in zip(cells, scales, strict=True)
    ]


def _scale(cell: Record, currencies: dict[str | None, str]) -> str | None:
    if _best_rating(cell):
        return "a rating"
    unit = cell.get("unit")
    return cell.get("base_unit") or cell.get("currency") or currencies.get(unit, unit)


def _sort_key(cell: Record, scale: str, period: str) -> SortKey | None:
    text, value = cell.get("text") or "", cell.get("value")
    if value is None:
        return None if BLANK.fullmatch(text) else SortKey(TEXT, _alphabetical(text))
    if isinstance(value, str):
        return SortKey(DATE, (value,))
    field = "value" if cell.get("base_value") is None else "base_value"
    ends = cell[field], cell[field] if cell.get(f"{field}_max") is None else cell[f"{field}_max"]
    times, best = TIMES_A_YEAR.get(period, 1), _best_rating(cell) or 1
    scale = f"{scale} an hour" if period == "hour" else scale
    return SortKey(scale, tuple(end * times / best for end in ends))


def _best_rating(cell: Record) -> float | None:
    best = re.fullmatch(r"/(\d+(?:\.\d+)?)", cell.get("unit") or "")
    return float(best[1]) if best else None


def _commonest(values: list[str | None]) -> str:
    counts = Counter(filter(None, values))
    return counts.most_common(1)[0][0] if counts else ""


def _alphabetical(text: str) -> tuple[str, ...]:
    """A key that puts "Éclair" among the Es, and "Route 9" before "Route 66"."""
    words = plain_words(THOUSANDS_MARK.sub("", text))
    return tuple(word.zfill(30) if word.isdecimal() else word for word in words)
