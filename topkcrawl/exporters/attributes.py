"""Spreads attributes over flat columns: `Height`, `Height_value` and `Height_unit`."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from topkcrawl.escaping import without_controls
from topkcrawl.exporters.base import Record
from topkcrawl.extraction.content.roles import ROLES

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
    """Names the filled columns of the commonest attributes, or of all. Case tells none apart."""

    def __init__(
        self, records: Iterable[Record], taken: Iterable[str], *, every: bool = False
    ) -> None:
        spellings: dict[str, str] = {}
        filled: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for record in records:
            for name in attribute_names(record):
                for spelling in (name, _owner_of_figures(name)):
                    spellings.setdefault(spelling.casefold(), spelling)
            for item in record["items"]:
                for key, part in _flat(item):
                    filled[key][part] += 1
        commonest = sorted(filled, key=lambda key: -max(filled[key].values()))
        chosen = set(commonest[: None if every else MAX_ATTRIBUTES])
        self._taken = {name.casefold() for name in taken}
        self._names: dict[tuple[str, str], str] = {}
        for key in filter(chosen.__contains__, spellings):
            claimed = self._claim(spellings[key], [part for part in PARTS if part in filled[key]])
            self._names |= {(key, part): column for part, column in claimed.items()}
        self.rows_filled = {name: filled[key][part] for (key, part), name in self._names.items()}

    def parts(self) -> dict[str, str]:
        """Each column's name, and the part of a cell that it holds, in the pages' order."""
        return {name: part for (_, part), name in self._names.items()}

    def cells(self, item: Record, *, bare_numbers: bool = False) -> dict[str, Any]:
        """The item's values by column. With `bare_numbers`, a text such as "-5" is a number."""
        flat = _flat(item)
        for (key, part), value in flat.items():
            if bare_numbers and part == "value" and flat.get((key, "text")) == str(value):
                flat[key, "text"] = value
        return {self._names[at]: value for at, value in flat.items() if at in self._names}

    def _claim(self, name: str, parts: list[str]) -> dict[str, str]:
        stem = name = " ".join(without_controls(name).split()) or "Attribute"
        number = 1
        while any((stem + PARTS[part]).casefold() in self._taken for part in parts):
            number += 1
            stem = f"{name}_{number}"
        columns = {part: stem + PARTS[part] for part in parts}
        self._taken.update(column.casefold() for column in columns.values())
        return columns


def _flat(item: Record) -> dict[tuple[str, str], Any]:
    """The filled parts of an item's cells, by the attribute's name in lower case and the part."""
    flat: dict[tuple[str, str], Any] = {}
    for name, cell in attributes_of(item).items():
        own, owner = name.casefold(), _owner_of_figures(name).casefold()
        for part, value in parts_of(cell).items():
            if value not in (None, ""):
                flat.setdefault((own if part == "text" else owner, part), value)
    return flat


def _owner_of_figures(name: str) -> str:
    """The amount in a sentence under "Price" is named "Price value". It fills `Price_value`."""
    stem = name.removesuffix(" value")
    return stem if stem.casefold() in ROLES else name
