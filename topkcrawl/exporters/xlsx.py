"""An Excel workbook: an index, a sheet of all items, and a sheet for each list."""

from topkcrawl.exporters.attributes import AttributeColumns
from topkcrawl.exporters.base import ListExporter, Record
from topkcrawl.exporters.roles import ROLE_COLUMNS, role_cells, roles_of
from topkcrawl.exporters.rows import Rows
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
from topkcrawl.records import heading_of, shown_rank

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
    "Section": 32,
    "Main": 8,
    "Id": 18,
}
LINKS = {"Link": "url", "Image": "image", "Link destination": "destination"}


class XlsxExporter(ListExporter):
    extra = "export"

    def write(self) -> None:
        book = Book()
        index = book.add_sheet("Index", INDEX.values())
        index.append(list(INDEX), bold=True)
        self._add_all_items(book)
        shared: Sheet | None = None
        for number, record in enumerate(self.records(), 1):
            table = _table(record)
            if number <= MAX_OWN_SHEETS:
                sheet = book.add_sheet(record.get("section") or record["title"], widths_of(table))
                place = sheet.next_place()
                sheet.append_table(table)
                sheet.close()
            else:
                if shared is None or shared.rows + len(table) + 2 > MAX_ROWS:
                    shared = book.add_sheet("More lists", [8, 40, *[20] * 20], has_header=False)
                place = shared.next_place()
                shared.append(with_overflow([heading_of(record)]), bold=True)
                shared.append_table([*table, []])
            index.append(with_overflow([place, *_summary(record)]))
        book.save(self.file)

    def _add_all_items(self, book: Book) -> None:
        """The filled columns of the CSV file, in one table that a pivot can be made from."""
        rows, filled = Rows(self.records()), set[str]()
        for record in self.records():
            for row in rows.of(record):
                filled.update(name for name, value in row.items() if value is not None)
        header = [name for name in rows.columns if name in filled and name != "attributes"]
        sheet = None
        for record in self.records():
            for row in rows.of(record):
                if sheet is None or sheet.rows == MAX_ROWS:
                    sheet = book.add_sheet("All items", [max(len(n) + 4, 16) for n in header])
                    sheet.append(list(header), bold=True)
                sheet.append(with_overflow([_in_words(row.get(name)) for name in header]))


def _in_words(value: str | float | None) -> str | float | None:
    """LibreOffice turns a boolean into a formula."""
    return ("yes" if value else "no") if isinstance(value, bool) else value


def _summary(record: Record) -> Row:
    fields = ("concept", "criterion", "time", "location", "confidence", "fetched_at", "stale_since")
    complete, main = (_in_words(record.get(flag) is not False) for flag in ("complete", "main"))
    facts = [*map(record.get, fields), Link(record["url"]), complete]
    facts += [*map(record.get, ("published", "modified", "section")), main, record.get("id")]
    return [record["title"], len(record["items"]), *facts]


def _table(record: Record) -> list[Row]:
    items = record["items"]
    leading = ["Rank", "Name"]
    if any(shown_rank(item) != item["rank"] for item in items):
        leading.append("Stated rank")
    if any(item.get("group") for item in items):
        leading.append("Item group")
    attributes = AttributeColumns(
        [record], taken=[*leading, "Description", *LINKS, *ROLE_COLUMNS, "Entity"], every=True
    )
    roles = roles_of(record)
    rows = [
        {"Rank": item["rank"], "Name": item["name"], "Description": item.get("description")}
        | {column: Link(item[field]) for column, field in LINKS.items() if item.get(field)}
        | {"Stated rank": item.get("stated_rank"), "Entity": item.get("entity")}
        | {"Item group": item.get("group")}
        | attributes.cells(item, bare_numbers=True)
        | role_cells(item, roles)
        for item in items
    ]
    filled = [name for name in ("Description", *LINKS) if any(row.get(name) for row in rows)]
    shared = [name for name, (role, _) in ROLE_COLUMNS.items() if role in roles.values()]
    shared += ["Entity"] if any(row["Entity"] for row in rows) else []
    header = [*leading, *attributes.parts(), *filled, *shared]
    return with_continuations([list(header), *([row.get(name) for name in header] for row in rows)])
