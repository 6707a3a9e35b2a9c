"""Turns a list into a pandas DataFrame, with the columns that CSV and Parquet have."""

from typing import Any

import pandas as pd

from topkcrawl.exporters.attributes import NUMBERS
from topkcrawl.exporters.base import Record
from topkcrawl.exporters.roles import ROLE_COLUMNS
from topkcrawl.exporters.rows import LIST_FIELDS, Rows

# Enough to tell the lists apart once several frames are joined.
OF_THE_LIST = ("list_title", "list_url")
ONLY_IF_FILLED = (*ROLE_COLUMNS, "entity")


def data_frame(record: Record) -> pd.DataFrame:
    layout = Rows([record])
    rows = list(layout.of(record))
    unused = {name for name in ONLY_IF_FILLED if all(row.get(name) is None for row in rows)}
    left_out = {"attributes", *LIST_FIELDS, *unused}
    names = [*(name for name in layout.columns if name not in left_out), *OF_THE_LIST]
    frame = pd.DataFrame(
        {name: _column(layout.columns[name], [row.get(name) for row in rows]) for name in names}
    )
    return frame.astype({"rank": "int64"})


def _column(kind: str, values: list[Any]) -> Any:
    if kind == "date":
        return pd.to_datetime(pd.Series(values, dtype="string"), format="ISO8601", errors="coerce")
    dtype = "float64" if kind in NUMBERS else "Int64" if kind == "integer" else "string"
    return pd.Series(values, dtype=dtype)
