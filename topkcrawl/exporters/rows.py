"""One row an item: the layout that CSV and Parquet share."""

from collections.abc import Iterable, Iterator

from topkcrawl.exporters.attributes import AttributeColumns, attributes_of
from topkcrawl.exporters.base import Record
from topkcrawl.exporters.roles import ROLE_COLUMNS, role_cells, roles_of

# Each column with its kind. The attributes' own columns follow these. A prefix keeps a name
# such as "Destination" or "Group" free for the attribute.
FIXED = {
    "list_id": "text",
    "list_title": "text",
    "list_url": "text",
    "rank": "integer",
    "name": "text",
    "stated_rank": "integer",
    "item_group": "text",
    "entity": "text",
    **{name: part for name, (_, part) in ROLE_COLUMNS.items()},
    "description": "text",
    "url": "text",
    "url_destination": "text",
    "image": "text",
    "list_section": "text",
    "list_main": "flag",
    "list_fetched_at": "moment",
    "list_published": "text",
    "list_modified": "text",
    "list_language": "text",
    "list_k": "integer",
    "list_concept": "text",
    "list_criterion": "text",
    "list_time": "text",
    "list_location": "text",
    "list_order": "text",
    "list_confidence": "value",
    "list_complete": "flag",
    "list_stale_since": "moment",
    "attributes": "attributes",
}
LIST_FIELDS = {name: name.removeprefix("list_") for name in FIXED if name.startswith("list_")}
ITEM_FIELDS = {
    **{name: name for name in ("rank", "stated_rank", "name", "description", "url", "image")},
    "entity": "entity",
    "item_group": "group",
    "url_destination": "destination",
}


class Rows:
    def __init__(self, records: Iterable[Record]) -> None:
        self.attributes = AttributeColumns(records, taken=FIXED)
        parts, filled = self.attributes.parts(), self.attributes.rows_filled
        self.columns = FIXED | {n: parts[n] for n in sorted(parts, key=lambda n: -filled[n])}

    def of(self, record: Record) -> Iterator[Record]:
        for item, fixed in zip(record["items"], fixed_rows(record), strict=True):
            yield fixed | self.attributes.cells(item)


def fixed_rows(record: Record) -> Iterator[Record]:
    """Each item's values for the fixed columns."""
    shared = {column: record.get(field) for column, field in LIST_FIELDS.items()}
    shared["list_main"] = record.get("main") is not False  # older records do not say
    roles = roles_of(record)
    for item in record["items"]:
        own = {column: item.get(field) for column, field in ITEM_FIELDS.items()}
        yield shared | own | role_cells(item, roles) | {"attributes": attributes_of(item)}
