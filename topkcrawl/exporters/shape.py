"""Checks that JSON from a file has what the exporters rely on.

This asks less than the published schema, so a record trimmed by hand or with jq still exports.
"""

from dataclasses import fields
from datetime import datetime
from types import NoneType, UnionType
from typing import Any, Literal, get_args, get_origin

from topkcrawl.records import Cell, Column, Item, RankedList

TEXT = {str, NoneType}
MAX_INT, MAX_FLOAT = 2**63, 1e308


def _json_types(kind: type, *required: str) -> dict[str, set[Any]]:
    """The types that JSON may give each field of a record's class. Most may be missing."""
    found = {}
    for field in fields(kind):
        hints = get_args(field.type) if isinstance(field.type, UnionType) else [field.type]
        types = {str if get_origin(hint) is Literal else get_origin(hint) or hint for hint in hints}
        types |= {int} if float in types else set()
        found[field.name] = types if field.name in required else types | {NoneType}
    return found


RECORD = _json_types(RankedList, "url", "title", "items") | {"stale_since": TEXT}
COLUMN = _json_types(Column, "name")
ITEM = _json_types(Item, "rank", "name") | {"entity": TEXT}
CELL = _json_types(Cell)


def check_shape(record: Any) -> None:
    """Raise ValueError if the record is malformed, naming the first field that is wrong."""
    _check(record, RECORD, "the list")
    for field in ("fetched_at", "stale_since", "published", "modified"):
        try:
            if record.get(field) is not None:
                datetime.fromisoformat(record[field])
        except ValueError:
            raise ValueError(f'"{field}" is not an ISO 8601 time') from None
    for column in record.get("schema") or ():
        _check(column, COLUMN, "a column")
    for item in record["items"]:
        _check(item, ITEM, "an item")
        for cell in (item.get("attributes") or {}).values():
            _check(cell, CELL, "an attribute")


def _check(found: Any, shape: dict[str, set[Any]], what: str) -> None:
    if not isinstance(found, dict):
        raise ValueError(f"{what} is not a JSON object")
    for field, types in shape.items():
        value: Any = found.get(field)
        if isinstance(value, float) and float not in types and value.is_integer():
            value = found[field] = int(value)  # pandas writes 10.0 in a column with gaps
        kind = type(value)
        too_large = kind in (int, float) and abs(value) >= (
            MAX_FLOAT if float in types else MAX_INT
        )
        if kind not in types or too_large:
            raise ValueError(f'{what} has no valid "{field}"')
