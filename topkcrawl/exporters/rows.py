"""One row an item: the layout that CSV and Parquet share."""

from collections.abc import Iterable, Iterator

from topkcrawl.exporters.attributes import AttributeColumns, attributes_of
from topkcrawl.exporters.base import Record
from topkcrawl.exporters.roles import ROLE_COLUMNS, role_cells, roles_of

# Each column with its kind. The attributes' own columns stand between these two groups.
LEADING = {
    "list_id": "text",
    "list_title": "text",
    "list_url": "text",
    "rank": "integer",
    "name": "text",
}
TRAILING = {
    "description": "text",
    "url": "text",
    "image": "text",
    "list_fetched_at": "moment",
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
    # New columns go last, so that the released ones keep their places.
    "stated_rank": "integer",
    "url_destination": "text",  # "destination" would take the name of a common attribute
} | {name: part for name, (_, part) in ROLE_COLUMNS.items()}
TRAILING |= {"entity": "text", "list_published": "text", "list_modified": "text"}
FIXED = LEADING | TRAILING
LIST_FIELDS = {name: name.removeprefix("list_") for name in FIXED if name.startswith("list_")}
ITEM_FIELDS = ("rank", "stated_rank", "name", "description", "url", "image", "entity")


class Rows:
    def __init__(self, records: Iterable[Record]) -> None:
        self._attributes = AttributeColumns(records, taken=FIXED)
        self.columns = LEADING | self._attributes.parts() | TRAILING

    def of(self, record: Record) -> Iterator[Record]:
        shared = {column: record.get(field) for column, field in LIST_FIELDS.items()}
        roles = roles_of(record)
        for item in record["items"]:
            own = {field: item.get(field) for field in ITEM_FIELDS}
            own |= {"url_destination": item.get("destination")} | role_cells(item, roles)
            yield shared | own | self._attributes.cells(item) | {"attributes": attributes_of(item)}
