import re

import pandas as pd
import pytest

from tests.exporters.samples import export, firms, towns
from topkcrawl.exporters.terminal import show

STATED = [11, 11, 14]


@pytest.fixture
def part():
    record = towns() | {"complete": False}
    for item, stated in zip(record["items"], STATED, strict=True):
        item["stated_rank"] = stated
    return record


@pytest.mark.parametrize("format", ["csv", "parquet"])
def test_rows_have_both_ranks(tmp_path, part, format):
    frame = getattr(pd, f"read_{format}")(export(tmp_path / f"a.{format}", part, firms()))
    assert list(frame["rank"]) == [1, 2, 3, 1, 2]
    assert list(frame["stated_rank"].dropna()) == STATED


def test_a_sheet_has_both_ranks_where_they_differ(tmp_path, part):
    path = export(tmp_path / "a.xlsx", part, firms())
    index, _, tied, plain = pd.read_excel(path, sheet_name=None).values()
    assert (list(tied["Rank"]), list(tied["Stated rank"])) == ([1, 2, 3], STATED)
    assert ("Stated rank" in plain, list(index["Complete"])) == (False, ["no", "yes"])


@pytest.mark.parametrize(
    ("name", "row"), [("a.md", r"\n\| (\d+)"), ("a.html", r"<tr><td.*?>(\d+)")]
)
def test_documents_show_the_stated_rank(tmp_path, part, name, row):
    text = export(tmp_path / name, part, firms()).read_text("utf-8")
    assert list(map(int, re.findall(row, text))) == [*STATED, 1, 2]


def test_the_terminal_shows_the_stated_rank(part, capsys):
    show(part, "tables")
    assert list(map(int, re.findall(r"(?m)^ +(\d+) ", capsys.readouterr().out))) == STATED
