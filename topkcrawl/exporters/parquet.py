"""Parquet: one row an item, with typed columns."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from typing import Any, BinaryIO

from topkcrawl.exporters.attributes import NUMBERS, PARTS, parts_of
from topkcrawl.exporters.base import ListExporter, Record
from topkcrawl.exporters.rows import Rows

ROWS_PER_GROUP = 10_000


class ParquetExporter(ListExporter):
    extra = "export"

    def write(self) -> None:
        rows = Rows(self.records())
        write_rows(self.file, rows.columns, (row for r in self.records() for row in rows.of(r)))


def write_rows(file: BinaryIO, kinds: dict[str, str], rows: Iterator[Record]) -> None:
    """Writes the columns that `kinds` names, each with the type of its kind."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    text = pa.string()
    numbers = dict.fromkeys(NUMBERS, pa.float64())
    cell = {part: numbers.get(part, text) for part in ("attribute", "label", *PARTS)}
    types = numbers | {
        "integer": pa.int64(),
        "flag": pa.bool_(),
        "moment": pa.timestamp("ms", tz="UTC"),
        "attributes": pa.list_(pa.struct(cell)),
    }
    schema = pa.schema({name: types.get(kind, text) for name, kind in kinds.items()})
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        while group := list(islice(rows, ROWS_PER_GROUP)):
            columns = {
                name: _converted(kind, (row.get(name) for row in group))
                for name, kind in kinds.items()
            }
            writer.write_table(pa.table(columns, schema=schema))


def _converted(kind: str, values: Iterable[Any]) -> list[Any]:
    convert = CONVERTERS.get(kind)
    return [convert(value) if convert and value is not None else value for value in values]


def _cells(attributes: dict[str, Record]) -> list[Record]:
    cells = []
    for name, cell in attributes.items():
        parts = parts_of(cell)
        # Arrow refuses whole numbers past 2**53.
        parts |= {part: float(parts[part]) for part in NUMBERS if parts.get(part) is not None}
        cells.append({"attribute": name, "label": cell.get("label")} | parts)
    return cells


CONVERTERS: dict[str, Any] = {
    **dict.fromkeys(NUMBERS, float),
    "moment": datetime.fromisoformat,
    "attributes": _cells,
}
