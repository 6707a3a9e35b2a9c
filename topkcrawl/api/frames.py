"""Turns a list or a consensus into a pandas DataFrame, with the columns of its CSV file."""

from typing import Any

import pandas as pd

from topkcrawl.exporters.attributes import NUMBERS
from topkcrawl.exporters.base import Record
from topkcrawl.exporters.consensus_table import COLUMNS, typed_rows
from topkcrawl.exporters.roles import ROLE_COLUMNS
from topkcrawl.exporters.rows import Rows

TRAILING = ("description", "url", "image", "stated_rank", "url_destination")
ONLY_IF_FILLED = (*ROLE_COLUMNS, "entity", "item_group", "list_section")
# Enough to tell the lists apart once several frames are joined.
OF_THE_LIST = ("list_title", "list_url")


def data_frame(record: Record) -> pd.DataFrame:
    layout = Rows([record])
    rows = list(layout.of(record))
    filled = [name for name in ONLY_IF_FILLED if any(row.get(name) is not None for row in rows)]
    names = ["rank", "name", *layout.attributes.parts(), *TRAILING, *filled, *OF_THE_LIST]
    return _frame({name: layout.columns[name] for name in names}, rows)


def consensus_frame(consensus: Record) -> pd.DataFrame:
    return _frame(COLUMNS, list(typed_rows(consensus)))


def _frame(kinds: dict[str, str], rows: list[Record]) -> pd.DataFrame:
    columns = {name: _column(kind, [row.get(name) for row in rows]) for name, kind in kinds.items()}
    return pd.DataFrame(columns).astype({"rank": "int64"})


def _column(kind: str, values: list[Any]) -> Any:
    if kind == "date":
        return pd.to_datetime(pd.Series(values, dtype="string"), format="ISO8601", errors="coerce")
    dtype = "float64" if kind in NUMBERS else "Int64" if kind == "integer" else "string"
    return pd.Series(values, dtype=dtype)
