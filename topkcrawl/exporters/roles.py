"""The columns that all lists share, whatever their pages call a price or a rating."""

from typing import Any

from topkcrawl.exporters.attributes import PARTS, attributes_of, parts_of
from topkcrawl.exporters.base import Record
from topkcrawl.extraction.content.roles import ROLES
from topkcrawl.records import rating_scale

FIGURES = {
    "price": ("value", "value_max", "unit", "currency", "period"),
    "rating": ("value", "scale"),
    "year": ("value",),
}
# Each column's role and part. The prefix leaves "Price" to the attribute of that name.
ROLE_COLUMNS = {
    f"role_{role}{PARTS.get(part, f'_{part}')}": (role, part)
    for role in ROLES
    for part in ("text", *FIGURES.get(role, ()))
}


def roles_of(record: Record) -> dict[str, str]:
    """The role of each of its columns that has one."""
    columns = record.get("schema") or ()
    return {column["name"]: column["role"] for column in columns if column.get("role")}


def role_cells(item: Record, roles: dict[str, str]) -> dict[str, Any]:
    """The item's values for the role columns. Of several attributes with a role, the first."""
    cells = attributes_of(item)
    found: dict[str, dict[str, Any]] = {}
    for name, role in roles.items():
        if name in cells and role not in found:
            parts = found[role] = parts_of(cells[name])
            parts["scale"] = rating_scale(parts["unit"])
            if role == "year" and (year := (parts["date"] or "")[:4]).isdecimal():
                parts["value"] = int(year)
    return {name: found[role][part] for name, (role, part) in ROLE_COLUMNS.items() if role in found}
