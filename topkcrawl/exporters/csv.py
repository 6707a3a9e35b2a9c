"""CSV: one row an item, a list as people read it, and the ranks of every version of a list."""

import codecs
import csv
import json
from collections.abc import Iterable
from functools import lru_cache
from io import BufferedRandom, BytesIO
from typing import Any, BinaryIO

from topkcrawl.escaping import looks_like_formula, without_controls
from topkcrawl.exporters.base import ListExporter
from topkcrawl.exporters.display import detail_columns
from topkcrawl.exporters.roles import ROLE_COLUMNS
from topkcrawl.exporters.rows import Rows, fixed_rows
from topkcrawl.records import shown_rank

HISTORY = (
    *("list_id", "list_title", "list_url", "at", "rank", "name", "stated_rank", "entity"),
    *(name for name, (role, _) in ROLE_COLUMNS.items() if role in ("price", "rating")),
    *("list_section", "item_group"),
)


class CsvExporter(ListExporter):
    can_append = True

    def write(self) -> None:
        rows = Rows(self.records())
        if not (header := self._existing_header()):
            header = list(self.fields_to_export or rows.columns)
            write_header(self.file, header)
        elif "attributes" not in header and not self.fields_to_export:
            raise ValueError("the CSV file to append to has other columns")
        # The header of an earlier crawl may lack an attribute; `attributes` still holds it.
        plain = {_cell(name): name for name in rows.columns}
        columns = [plain.get(name, name) for name in header]
        for record in self.records():
            lines = BytesIO()
            write_rows(lines, (map(row.get, columns) for row in rows.of(record)))
            self.write_whole(lines.getvalue())

    def _existing_header(self) -> list[str]:
        if not isinstance(self.file, BufferedRandom) or not self.file.seek(0, 2):
            return []
        self.file.seek(0)
        line = self.file.readline().decode("utf-8-sig", errors="replace")
        self.file.seek(0, 2)
        return next(csv.reader([line]))


class TableExporter(ListExporter):
    """Writes a single list with only its own columns, in the page's words."""

    def write(self) -> None:
        (record,) = self.records()
        columns = detail_columns(record)
        write_header(self.file, ["Rank", "Name", *(column.name for column in columns)])
        rows = zip(record["items"], *(column.texts for column in columns), strict=True)
        write_rows(self.file, ([shown_rank(item), item["name"], *texts] for item, *texts in rows))


class HistoryExporter(ListExporter):
    """Writes each version's ranks, prices and ratings. `fetched_at` is the version's time."""

    def write(self) -> None:
        write_header(self.file, list(HISTORY))
        for record in self.records():
            rows = (row | {"at": row["list_fetched_at"]} for row in fixed_rows(record))
            write_rows(self.file, (map(row.get, HISTORY) for row in rows))


def write_header(file: BinaryIO, header: list[str]) -> None:
    file.write(codecs.BOM_UTF8)  # without it, Excel garbles accents
    write_rows(file, [header])


def write_rows(file: BinaryIO, rows: Iterable[Iterable[Any]]) -> None:
    writer = csv.writer(codecs.getwriter("utf-8")(file))
    writer.writerows([None if value is None else _cell(value) for value in row] for row in rows)


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return _text(value)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else value


@lru_cache(maxsize=256)  # a list's fields repeat in each of its rows
def _text(value: str) -> str:
    text = without_controls(value)
    return f"'{text}" if looks_like_formula(text) else text
