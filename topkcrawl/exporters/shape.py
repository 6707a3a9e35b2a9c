"""Checks that JSON from a file has what the exporters rely on.

This asks less than the published schema, so a record trimmed by hand or with jq still exports.
"""

from datetime import datetime
from typing import Any

NULL = type(None)
TEXT = (str, NULL)
FIGURES = ("value_max", "base_value", "base_value_max")
LARGEST = dict.fromkeys(("rank", "stated_rank", "k"), 2**63) | dict.fromkeys(
    ("value", "confidence", *FIGURES), 1e308
)
RECORD: dict[str, tuple[type, ...]] = {
    "items": (list,),
    "url": (str,),
    "title": (str,),
    "format": (int, NULL),
    "k": (int, NULL),
    "confidence": (int, float, NULL),
    "complete": (bool, NULL),
    "schema": (list, NULL),
} | dict.fromkeys(
    "id fetched_at stale_since language concept criterion time location order".split(), TEXT
)
COLUMN = {"name": (str,), "role": TEXT}
ITEM = {
    "rank": (int,),
    "stated_rank": (int, NULL),
    "name": (str,),
    "url": TEXT,
    "destination": TEXT,
    "entity": TEXT,
    "image": TEXT,
    "description": TEXT,
    "attributes": (dict, NULL),
}
CELL = {
    **dict.fromkeys(("label", "text", "unit", "base_unit", "currency", "period"), TEXT),
    **dict.fromkeys(FIGURES, (int, float, NULL)),
    "value": (int, float, str, NULL),
}


def check_shape(record: Any) -> None:
    """Raise ValueError if the record is malformed, naming the first field that is wrong."""
    _check(record, RECORD, "the list")
    for field in ("fetched_at", "stale_since"):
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


def _check(found: Any, fields: dict[str, Any], what: str) -> None:
    if not isinstance(found, dict):
        raise ValueError(f"{what} is not a JSON object")
    for field, types in fields.items():
        value: Any = found.get(field)
        if isinstance(value, float) and float not in types and value.is_integer():
            value = found[field] = int(value)  # pandas writes 10.0 in a column with gaps
        kind = type(value)
        too_large = kind in (int, float) and field in LARGEST and abs(value) >= LARGEST[field]
        if kind not in types or too_large:
            raise ValueError(f'{what} has no valid "{field}"')
