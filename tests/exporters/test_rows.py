import json

import duckdb
import pandas as pd
import pytest

from tests.exporters.samples import FORMULAS, export, firms, record, towns
from topkcrawl.exporters import attributes, parquet
from topkcrawl.exporters.rows import FIXED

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


@both
def test_attributes_follow_the_fixed_columns_fullest_first_and_never_empty(tmp_path, format):
    blank = record("T", ["a"], Note=("text", ("",)), Unused=("text", None))
    frame = READERS[format](export(tmp_path / f"a.{format}", blank, firms(), towns()))
    assert list(frame)[: len(FIXED)] == list(FIXED)
    filled = list(frame.iloc[:, len(FIXED) :].count())
    assert filled == sorted(filled, reverse=True) and filled[0] == 3 and filled[-1] == 1


def test_the_amount_in_a_sentence_joins_the_other_lists_amounts(tmp_path):
    amount = {"Price value": ("money", ("$5", 5, "$"))}
    prose = record("T", ["a"], Price=("text", ("From $5 at most shops",)), **amount)
    plain = record("U", ["b"], Price=("money", ("$7", 7, "$")))
    frame = pd.read_csv(export(tmp_path / "a.csv", prose, plain))
    assert list(frame)[len(FIXED) :] == ["Price", "Price_value", "Price_unit", "Price value"]
    assert list(frame["Price_value"]) == [5, 7]


@pytest.mark.parametrize("format", ["csv", "parquet", "xlsx", "md", "html"])
def test_sections_and_groups_are_in_every_format(tmp_path, format):
    side = record("T", ["a"], Group=("text", ("B",))) | {"section": "By sea", "main": False}
    side["items"][0]["group"] = "Ferries"
    path = export(tmp_path / f"a.{format}", side)
    if format in ("md", "html"):
        assert "T: By sea" in path.read_text("utf-8") and "Ferries" in path.read_text("utf-8")
        return
    frame = pd.read_excel(path, "All items") if format == "xlsx" else READERS[format](path)
    columns = ["list_section", "list_main", "item_group", "Group"]
    assert list(frame.loc[0, columns]) == [
        "By sea",
        "no" if format == "xlsx" else False,
        "Ferries",
        "B",
    ]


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
