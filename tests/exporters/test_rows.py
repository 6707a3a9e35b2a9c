import json

import duckdb
import pandas as pd
import pytest

from tests.exporters.samples import FORMULAS, export, firms, record, towns
from topkcrawl.exporters import attributes, parquet

READERS = {"csv": pd.read_csv, "parquet": pd.read_parquet}
both = pytest.mark.parametrize("format", READERS)


@both
def test_lists_with_different_schemas_share_typed_columns(tmp_path, format, monkeypatch):
    monkeypatch.setattr(parquet, "ROWS_PER_GROUP", 2)
    path = export(tmp_path / f"a.{format}", towns(), firms())
    for frame in READERS[format](path), duckdb.sql(f"FROM '{path}'").df():
        assert frame.columns[0] == "list_id"
        assert list(frame["name"]) == ["Tromsø", 'São "Paulo", SP', "札幌", "Acme", "Bolt"]
        assert list(frame["rank"]) == [1, 2, 3, 1, 2]
        assert list(frame["Low_value"].dropna()) == [-18, -2.5, 7]
        assert list(frame["Revenue_value"].dropna()) == pytest.approx([9e16, 5e6])
        assert frame["Low_unit"][0] == "°C"
        assert frame["Founded_date"][0] == "1794-06"
        assert frame["Rank_2"][3] == "501-510"


@both
def test_an_empty_export_has_its_columns(tmp_path, format):
    path = export(tmp_path / f"a.{format}")
    assert READERS[format](path).empty
    assert duckdb.sql(f"SELECT rank, name FROM '{path}'").fetchall() == []


def test_rare_attributes_are_still_there(tmp_path, monkeypatch):
    monkeypatch.setattr(attributes, "MAX_ATTRIBUTES", 1)
    frame = pd.read_csv(export(tmp_path / "a.csv", towns(), firms()))
    assert "Low" in frame and "Revenue" not in frame
    assert json.loads(frame["attributes"][4]) == firms()["items"][1]["attributes"]
    path = export(tmp_path / "a.parquet", towns(), firms())
    cells = f"SELECT name, unnest(attributes, recursive := true) FROM '{path}'"
    query = f"SELECT value, unit FROM ({cells}) WHERE name = 'Bolt' AND attribute = 'Revenue'"
    assert duckdb.sql(query).fetchall() == [(5e6, "$")]


def test_csv_marks_formulas_as_text_and_leaves_numbers(tmp_path):
    numbers = ["-5", "+3.2%", "-1,200.5", "-"]
    listed = record("T", [*FORMULAS, *numbers, "\x00=1"], **{"=A1": ("text", *[("x",)] * 10)})
    frame = pd.read_csv(export(tmp_path / "a.csv", listed))
    assert list(frame["name"]) == [*(f"'{text}" for text in FORMULAS), *numbers, "'=1"]
    assert "'=A1" in frame
