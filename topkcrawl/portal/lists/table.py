"""Sorts a list's table, and lays it out for its page."""

from topkcrawl.exporters.attributes import attribute_names, attributes_of
from topkcrawl.exporters.base import Record
from topkcrawl.exporters.display import FIGURES
from topkcrawl.portal.lists import sorting

LEADING = ("Rank", "Name")


class Table:
    """A record's items in the order of `sort`: a column's position, with a minus to descend."""

    def __init__(self, record: Record, sort: str) -> None:
        self.record, self.attributes = record, attribute_names(record)
        positions = map(str, range(len(LEADING) + len(self.attributes)))
        self.sort = sort if sort.removeprefix("-") in positions else "0"
        self.position, self.is_descending = abs(int(self.sort)), self.sort.startswith("-")
        self.items = self._in_order(record["items"])

    def _in_order(self, items: list[Record]) -> list[Record]:
        if self.position == LEADING.index("Rank"):
            return sorted(items, key=lambda item: item["rank"], reverse=self.is_descending)
        if self.position == LEADING.index("Name"):
            return sorting.by_name(items, self.is_descending)
        name = self.attributes[self.position - len(LEADING)]
        return sorting.by_attribute(items, name, self.is_descending)

    def lay_out(self) -> Record:
        """The headings and rows for _table.html. As in the downloads, no column is empty."""
        figures = {c["name"] for c in self.record["schema"] if c.get("type") in FIGURES}
        filled = {
            position: name
            for position, name in enumerate(self.attributes, len(LEADING))
            if any(_text(item, name) for item in self.items)
        }
        return {
            "columns": [(position, name, False) for position, name in enumerate(LEADING)]
            + [(position, name, name in figures) for position, name in filled.items()],
            "rows": [
                {"item": item, "cells": [(_text(item, n), n in figures) for n in filled.values()]}
                for item in self.items
            ],
            "has_descriptions": any(item.get("description") for item in self.items),
            "has_pictures": any(item.get("image") for item in self.items),
            "sort": self.sort,
            "sorted_by": self.position,
            "is_descending": self.is_descending,
        }


def _text(item: Record, name: str) -> str:
    return attributes_of(item).get(name, {}).get("text") or ""
