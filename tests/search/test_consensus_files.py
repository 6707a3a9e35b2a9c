"""`search --consensus -o FILE`, and the same table as a data frame."""

import csv
import json

import lxml.html
import openpyxl
import pyarrow.parquet
import pytest

from tests.helpers.records import record
from tests.store.records import save_record
from topkcrawl.api.lists import Consensus
from topkcrawl.cli.consensus import consensus_writer
from topkcrawl.errors import BadInput
from topkcrawl.urls import list_id

HOSTILE = "=1+1 <b>|[x]"
URLS = ["https://elm.test/", "https://two.test/"]


@pytest.fixture
def consensus(store):
    from topkcrawl.search.consensus import find_consensus

    names = ["Elm", "Oak", HOSTILE]
    save_record(record(names, url=URLS[0], prices={"Oak": "$5"}, published="2025-03-01"))
    save_record(record(["Oak", HOSTILE], url=URLS[1], prices={"Oak": "$7.50"}))
    return find_consensus("best trees")


@pytest.fixture
def written(consensus, tmp_path):
    def written(name):
        consensus_writer(tmp_path / name)(consensus)
        return tmp_path / name

    return written


def test_the_typed_formats_agree(consensus, written):
    rows = pyarrow.parquet.read_table(written("c.parquet")).to_pylist()
    oak = rows[0]
    assert (oak["name"], oak["lists"], oak["mean_rank"], oak["best_rank"]) == ("Oak", 2, 1.5, 1)
    assert (oak["price_min"], oak["price_max"], oak["prices"]) == (5, 7.5, "$5–7.50")
    assert oak["sources"] == "elm.test #2 (2025-03-01); two.test #1 (undated)"
    assert oak["source_ids"] == "; ".join(map(list_id, URLS))
    assert (rows[2]["lists"], rows[2]["sources"]) == (0, "elm.test #1 own (2025-03-01)")

    book = openpyxl.load_workbook(written("c.xlsx"))
    header, *cells = book["Consensus"].values
    assert [dict(zip(header, row, strict=True)) for row in cells] == rows
    assert book["Consensus"]["B3"].data_type == "s"
    assert book["Votes"].max_row == 1 + 5

    texts = list(csv.DictReader(written("c.csv").read_text("utf-8-sig").splitlines()))
    assert [row["name"] for row in texts] == ["Oak", f"'{HOSTILE}", "Elm"]
    frame = Consensus(consensus).to_pandas()
    assert list(frame) == list(texts[0]) == list(oak)
    assert frame["lists"].tolist() == [2, 2, 0]


def test_json_lines_hold_the_items_whole(consensus, written):
    assert list(map(json.loads, written("c.jsonl").read_bytes().splitlines())) == consensus["items"]


def test_the_page_has_a_chart_and_the_notes(written):
    page = lxml.html.fromstring(written("c.html").read_bytes())
    assert page.xpath("//figure//rect/@width") == ["100.0%", "100.0%", "0.0%"]
    assert page.xpath("//tbody/tr/th/text()") == ["Oak", HOSTILE, "Elm"]
    assert "elm.test ranks its own product" in page.text_content()
    assert page.xpath("//ol//a/@href") == URLS


def test_markdown_has_the_table_and_the_sources(written):
    text = written("c.md").read_text("utf-8")
    assert "| 1 | Oak | 2 of 2 | 1.5 | 1 | \\$5–7.50 |" in text
    assert "1. [The Best Trees](https://elm.test/), 2025-03-01" in text
    assert "<b>" not in text


def test_an_earlier_file_outlasts_a_consensus_without_items(consensus, written):
    before = (path := written("c.csv")).read_bytes()
    with pytest.raises(BadInput, match="was not written"):
        consensus_writer(path)(consensus | {"items": []})
    assert path.read_bytes() == before


def test_the_command_writes_the_chosen_sites_table(consensus, store, run, tmp_path):
    arguments = ["best trees", "--consensus", "--exclude-site", "elm.test", "-o", "c.csv"]
    result = run("topkcrawl", "search", *arguments, env={"TOPK_DATABASE_URL": store})
    assert result.status == 0 and "2 items written to c.csv" in result.stderr
    assert "elm.test" not in (tmp_path / "c.csv").read_text("utf-8-sig")
