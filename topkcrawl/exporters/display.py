"""The columns and remarks of a list as people read it, in Markdown, HTML and the portal."""

from typing import NamedTuple

from topkcrawl.exporters.attributes import attribute_names, attributes_of
from topkcrawl.exporters.base import Record

FIGURES = ("number", "money", "quantity", "rating", "year")


class Column(NamedTuple):
    name: str
    is_figure: bool
    texts: list[str]


def detail_columns(record: Record) -> list[Column]:
    """The columns after rank and name."""
    items = record["items"]
    types = {column["name"]: column.get("type") for column in record.get("schema") or ()}
    columns = [Column("Item group", False, [item.get("group") or "" for item in items])]
    columns += [
        Column(name, types.get(name) in FIGURES, [_text(item, name) for item in items])
        for name in attribute_names(record)
    ]
    columns.append(Column("Description", False, [item.get("description") or "" for item in items]))
    return [column for column in columns if any(column.texts)]


def remarks(record: Record) -> list[str]:
    found = [f"{name} {record[name]}" for name in ("published", "modified") if record.get(name)]
    if fetched := record.get("fetched_at"):
        found.append(f"fetched {fetched[:10]}")
    if record.get("complete") is False:
        found.append("the list goes on beyond these items")
    if since := record.get("stale_since"):
        found.append(f"stale since {since[:10]}")
    return found


def _text(item: Record, name: str) -> str:
    return attributes_of(item).get(name, {}).get("text") or ""
