"""Spreads attributes over flat columns: `Height`, `Height_value` and `Height_unit`."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from topkcrawl.escaping import without_controls
from topkcrawl.exporters.base import Record

COMPARABLE = ("value_max", "base_value", "base_value_max", "base_unit", "currency", "period")
PARTS = {"text": ""} | {part: f"_{part}" for part in ("value", "unit", "date", *COMPARABLE)}
NUMBERS = ("value", "value_max", "base_value", "base_value_max", "scale")
# A few hundred lists name as many attributes; a column for each would be almost all gaps.
MAX_ATTRIBUTES = 100


def parts_of(cell: Record) -> dict[str, Any]:
    """A cell's fields by the columns they go to. A date has its own, so values are numbers."""
    value = cell.get("value")
    number, date = (None, value) if isinstance(value, str) else (value, None)
    parts = {"text": cell.get("text"), "value": number, "unit": cell.get("unit"), "date": date}
    return parts | {part: cell.get(part) for part in COMPARABLE}


def attributes_of(item: Record) -> dict[str, Record]:
    return item.get("attributes") or {}


def attribute_names(record: Record) -> list[str]:
    declared = [column["name"] for column in record.get("schema") or ()]
    used = [name for item in record["items"] for name in attributes_of(item)]
    return list(dict.fromkeys(declared + used))


class AttributeColumns:
    """Names the columns of the commonest attributes, or of all. No two differ only in case."""

    def __init__(
        self, records: Iterable[Record], taken: Iterable[str], *, every: bool = False
    ) -> None:
        spellings: dict[str, str] = {}
        counts: Counter[str] = Counter()
        filled: defaultdict[str, set[str]] = defaultdict(set)
        for record in records:
            for name in attribute_names(record):
                spellings.setdefault(name.casefold(), name)
            for item in record["items"]:
                for name, cell in attributes_of(item).items():
                    counts[key := name.casefold()] += 1
                    filled[key].update(p for p, v in parts_of(cell).items() if v is not None)
        chosen = dict(counts.most_common(None if every else MAX_ATTRIBUTES))
        self._taken = {name.casefold() for name in taken}
        self._columns = {
            key: self._claim(name, [part for part in PARTS if part in filled[key]])
            for key, name in spellings.items()
            if key in chosen
        }

    def parts(self) -> dict[str, str]:
        """Each column's name, and the part of a cell that it holds."""
        return {name: part for parts in self._columns.values() for part, name in parts.items()}

    def cells(self, item: Record, *, bare_numbers: bool = False) -> dict[str, Any]:
        """The item's values by column. With `bare_numbers`, a text such as "-5" is a number."""
        row: dict[str, Any] = {}
        for name, cell in attributes_of(item).items():
            parts = parts_of(cell)
            if bare_numbers and parts["value"] is not None and parts["text"] == str(parts["value"]):
                parts["text"] = parts["value"]
            for part, column in self._columns.get(name.casefold(), {}).items():
                row.setdefault(column, parts[part])
        return row

    def _claim(self, name: str, parts: list[str]) -> dict[str, str]:
        stem = name = " ".join(without_controls(name).split()) or "Attribute"
        number = 1
        while any((stem + PARTS[part]).casefold() in self._taken for part in parts):
            number += 1
            stem = f"{name}_{number}"
        columns = {part: stem + PARTS[part] for part in parts}
        self._taken.update(column.casefold() for column in columns.values())
        return columns
