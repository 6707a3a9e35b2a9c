"""An Excel workbook: an index, and a sheet for each list."""

from topkcrawl.exporters.attributes import AttributeColumns
from topkcrawl.exporters.base import ListExporter, Record
from topkcrawl.exporters.roles import ROLE_COLUMNS, role_cells, roles_of
from topkcrawl.exporters.sheets import (
    MAX_ROWS,
    Book,
    Link,
    Row,
    Sheet,
    widths_of,
    with_continuations,
    with_overflow,
)
from topkcrawl.records import shown_rank

# Spreadsheet programs slow to a halt with many more tabs, so later lists share sheets.
MAX_OWN_SHEETS = 1000
INDEX = {
    "Sheet": 32,
    "Title": 60,
    "Items": 9,
    "Concept": 20,
    "Criterion": 16,
    "Time": 12,
    "Location": 16,
    "Confidence": 14,
    "Fetched": 22,
    "Stale since": 22,
    "Source": 60,
    "Complete": 12,
    "Published": 12,
    "Modified": 12,
}
LINKS = {"Link": "url", "Image": "image", "Link destination": "destination"}
DAYS = ("published", "modified")


class XlsxExporter(ListExporter):
    extra = "export"

    def write(self) -> None:
        book = Book()
        index = book.add_sheet("Index", INDEX.values())
        index.append(list(INDEX), bold=True)
        shared: Sheet | None = None
        for number, record in enumerate(self.records(), 1):
            table = _table(record)
            if number <= MAX_OWN_SHEETS:
                sheet = book.add_sheet(record["title"], widths_of(table))
                place = sheet.next_place()
                sheet.append_table(table)
                sheet.close()
            else:
                if shared is None or shared.rows + len(table) + 2 > MAX_ROWS:
                    shared = book.add_sheet("More lists", [8, 40, *[20] * 20], has_header=False)
                place = shared.next_place()
                shared.append(with_overflow([record["title"]]), bold=True)
                shared.append_table([*table, []])
            index.append(with_overflow([place, *_summary(record)]))
        book.save(self.file)


def _summary(record: Record) -> Row:
    fields = ("concept", "criterion", "time", "location", "confidence", "fetched_at", "stale_since")
    # In words, since LibreOffice turns a boolean into a formula.
    complete = "yes" if record.get("complete", True) else "no"
    facts = [*map(record.get, fields), Link(record["url"]), complete]
    return [record["title"], len(record["items"]), *facts, *map(record.get, DAYS)]


def _table(record: Record) -> list[Row]:
    items = record["items"]
    leading = ["Rank", "Name"]
    if any(shown_rank(item) != item["rank"] for item in items):
        leading.append("Stated rank")
    attributes = AttributeColumns(
        [record], taken=[*leading, "Description", *LINKS, *ROLE_COLUMNS, "Entity"], every=True
    )
    roles = roles_of(record)
    rows = [
        {"Rank": item["rank"], "Name": item["name"], "Description": item.get("description")}
        | {column: Link(item[field]) for column, field in LINKS.items() if item.get(field)}
        | {"Stated rank": item.get("stated_rank"), "Entity": item.get("entity")}
        | attributes.cells(item, bare_numbers=True)
        | role_cells(item, roles)
        for item in items
    ]
    filled = [name for name in ("Description", *LINKS) if any(row.get(name) for row in rows)]
    shared = [name for name, (role, _) in ROLE_COLUMNS.items() if role in roles.values()]
    shared += ["Entity"] if any(row["Entity"] for row in rows) else []
    header = [*leading, *attributes.parts(), *filled, *shared]
    return with_continuations([list(header), *([row.get(name) for name in header] for row in rows)])
