import pandas as pd
import pytest
from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from tests.exporters.samples import FORMULAS, export, firms, record, towns
from topkcrawl.exporters import sheets, xlsx


def test_an_index_and_a_sheet_a_list(tmp_path):
    index, _, table = pd.read_excel(export(tmp_path / "a.xlsx", towns()), sheet_name=None).values()
    assert list(index.loc[0, ["Sheet", "Items"]]) == ["The 3 coldest towns", 3]
    assert list(table.loc[0, ["Rank", "Name", "Low", "Low_value"]]) == [1, "Tromsø", "-18 °C", -18]
    assert table["Low"][1] == -2.5
    assert load_workbook(export(tmp_path / "b.xlsx")).sheetnames == ["Index"]


def test_one_sheet_has_all_items_and_no_empty_column(tmp_path):
    items = pd.read_excel(export(tmp_path / "a.xlsx", towns(), firms()), sheet_name="All items")
    assert list(items["list_title"]) == ["The 3 coldest towns"] * 3 + ["Top 2 firms"] * 2
    assert items["Low_value"].sum() == -13.5
    assert items.notna().any().all()


def test_all_items_go_on_in_a_second_sheet(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "MAX_ROWS", 4)
    book = pd.read_excel(export(tmp_path / "a.xlsx", towns(), firms()), sheet_name=None)
    assert list(book["All items (2)"]["name"]) == ["Acme", "Bolt"]


def test_sheet_names_are_legal_and_the_index_leads_to_them(tmp_path):
    titles = ["index", "History", "'A/B: [c]?'", "???", "Jo's", "x" * 40, "X" * 40, "🏆" * 20]
    book = load_workbook(export(tmp_path / "a.xlsx", *(record(title, ["a"]) for title in titles)))
    assert book.sheetnames[2:] == [
        *["index (2)", "History (2)", "A B c", "List", "Jo's"],
        *["x" * 31, "X" * 27 + " (2)", "🏆" * 15],
    ]
    assert book["Index"]["A6"].hyperlink.location == "'Jo''s'!A1"


def test_text_stays_text(tmp_path):
    listed = record("T", [*FORMULAS, "#N/A", "a\x00\x1b\uffffb", "y" * 40_000])
    listed["items"][0]["url"] = "javascript:alert(1)"
    listed["items"][1]["url"] = "https://example.test/a b"
    listed["items"][2]["url"] = "https://[broken"
    sheet = load_workbook(export(tmp_path / "a.xlsx", listed))["T"]
    assert [cell.value for cell in sheet["B"][1:]] == [*FORMULAS, "#N/A", "ab", "y" * 32_767]
    assert {cell.data_type for cell in sheet["B"]} == {"s"}
    links = [cell.hyperlink.target for cell in sheet["D"] if cell.hyperlink]
    assert links == ["https://example.test/a%20b"]


@pytest.mark.parametrize("text", ["y" * 70_000, "a😀" * 20_000, "_x0041" * 9_000 + "_"], ids=len)
def test_text_too_long_for_a_cell_goes_on_in_further_cells(tmp_path, text):
    listed = record(text, ["Ash", text], Height=("text", ("low",), ("high",)))
    book = load_workbook(export(tmp_path / "a.xlsx", listed))
    header, first, second = book.worksheets[2].values
    assert (header[1], set(header[2:-1]), header[-1]) == ("Name", {"Name (continued)"}, "Height")
    assert (first[1], first[-1], second[-1]) == ("Ash", "low", "high")
    assert "".join(map(unescape, second[1:-1])) == text
    assert all(len(piece.encode("utf-16-le")) <= 2 * 32_767 for piece in second[1:-1])
    _, summary = book["Index"].values
    assert "".join(map(unescape, [summary[1], *summary[len(xlsx.INDEX) :]])) == text


def test_a_sheet_has_all_its_lists_attributes(tmp_path):
    columns = {f"Fact {number}": ("text", ("yes",)) for number in range(120)}
    header, _ = load_workbook(export(tmp_path / "a.xlsx", record("T", ["a"], **columns)))[
        "T"
    ].values
    assert header == ("Rank", "Name", *columns)


def test_lists_past_the_limits_share_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "MAX_OWN_SHEETS", 1)
    monkeypatch.setattr(xlsx, "MAX_ROWS", 10)
    monkeypatch.setattr(sheets, "MAX_LINKS", 5)
    lists = [record(f"T{number}", ["a", "b"]) for number in range(4)]
    book = load_workbook(export(tmp_path / "a.xlsx", *lists))
    assert book.sheetnames == ["Index", "All items", "T0", "More lists", "More lists (2)"]
    assert book["Index"]["A4"].hyperlink.location == "'More lists'!A6"
    assert book["More lists"]["A6"].value == "T2"
    assert sum(bool(cell.hyperlink) for row in book["Index"] for cell in row) == 5
