import json
from importlib.resources import files

import pandas as pd
import pytest
from jsonschema import Draft202012Validator

from tests.exporters.samples import export, towns
from tests.helpers import ROOT
from topkcrawl.exporters.csv import CsvExporter
from topkcrawl.exporters.feed_files import FeedFile
from topkcrawl.settings import project_settings

HIDE_PYARROW = "import sys; sys.modules['pyarrow'] = None; from topkcrawl.cli import main; "


class FullDisk(CsvExporter):
    def write(self):
        self.file.write(b"half")
        raise OSError("disk full")


@pytest.fixture
def crawl_demo(run):
    def crawl_demo(*arguments):
        quick = ["TOPK_RENDER=never", "DOWNLOAD_DELAY=0", "AUTOTHROTTLE_ENABLED=0"]
        options = [part for setting in quick for part in ("-s", setting)]
        return run("topkcrawl", "crawl", *options, *arguments, env={"PYTHONPATH": str(ROOT)})

    return crawl_demo


def test_a_crawl_writes_every_format(crawl_demo, tmp_path):
    names = ["a.jsonl", "a.csv", "a.parquet", "a.XLSX", "a.Md", "a.html"]
    assert crawl_demo(*(f"-O{name}" for name in names)).status == 0
    records = [json.loads(line) for line in (tmp_path / "a.jsonl").read_bytes().splitlines()]
    items = [item["name"] for record in records for item in record["items"]]
    assert items
    assert list(pd.read_csv(tmp_path / "a.csv")["name"]) == items
    assert list(pd.read_parquet(tmp_path / "a.parquet")["name"]) == items
    assert len(pd.read_excel(tmp_path / "a.XLSX", sheet_name=None)) == len(records) + 2
    assert (tmp_path / "a.Md").read_text().count("\nSource: ") == len(records)
    assert (tmp_path / "a.html").read_text().count("<table>") == len(records)
    assert not list(tmp_path.glob(".*"))

    schema = json.loads(files("topkcrawl.exporters").joinpath("record.schema.json").read_text())
    Draft202012Validator.check_schema(schema)
    for record in records:
        Draft202012Validator(schema).validate(record)
        assert set(schema["required"]) <= set(record) <= set(schema["properties"])


def test_appending_keeps_one_header_and_whole_lines(crawl_demo, tmp_path):
    before = pd.read_csv(export(tmp_path / "a.csv", towns()))
    (tmp_path / "a.jsonl").write_text('{"cut')
    assert crawl_demo("-oa.csv", "-oa.jsonl", "-onew.parquet").status == 0
    after, new = pd.read_csv(tmp_path / "a.csv"), pd.read_parquet(tmp_path / "new.parquet")
    assert list(after.columns) == list(before.columns)
    assert list(after["name"]) == [*before["name"], *new["name"]]
    assert (tmp_path / "a.jsonl").read_text().startswith('{"cut\n{')


def test_appending_to_a_workbook_is_refused_before_the_crawl(crawl_demo, tmp_path, site):
    (tmp_path / "a.xlsx").write_text("old")
    assert "cannot append to a.xlsx" in crawl_demo(site.url(), "-oa.xlsx").error
    assert (tmp_path / "a.xlsx").read_text() == "old"
    assert not site.paths


def test_a_missing_extra_is_named_before_the_crawl(run, site):
    call = f"sys.exit(main(['crawl', {site.url()!r}, '-O', 'a.parquet']))"
    assert '"export" extra' in run("python", "-c", HIDE_PYARROW + call).error
    assert not site.paths


def test_a_failed_feed_leaves_the_old_file(crawl_demo, tmp_path):
    (tmp_path / "a.csv").write_text("old")
    exporters = json.dumps({"csv": "tests.exporters.test_feeds.FullDisk"})
    result = crawl_demo("-Oa.csv", "-s", f"FEED_EXPORTERS={exporters}")
    assert result.status == 1
    assert result.stderr.endswith("error: could not write the lists: disk full\n")
    assert (tmp_path / "a.csv").read_text() == "old"
    assert not list(tmp_path.glob(".*"))


def test_extract_writes_the_formats_too(run, tmp_path):
    pages = ROOT / "topkcrawl" / "demo" / "site"
    assert run("topkcrawl", "extract", pages, "-o", "a.parquet").status == 0
    assert pd.read_parquet(tmp_path / "a.parquet")["rank"][0] == 1


def test_the_formats_load_without_their_libraries(run):
    program = (
        "import sys, topkcrawl.settings as s; from scrapy.utils.misc import load_object;"
        "[*map(load_object, s.FEED_EXPORTERS.values())];"
        "print({'openpyxl', 'pyarrow', 'jinja2'} & set(sys.modules))"
    )
    assert run("python", "-c", program).stdout.strip() == "set()"


def test_workers_that_write_one_new_file_keep_each_others_lines(tmp_path):
    path, options = tmp_path / "lists.jsonl", {"format": "jsonl", "overwrite": True}
    workers = [FeedFile(str(path), options, project_settings()) for _ in range(2)]
    files = []
    for number, worker in enumerate(workers):  # each opens the file at its first list
        files.append(worker.open(None))
        files[-1].write(b"[%d]\n" % number)
        worker.flush()
    for worker, file in zip(workers, files, strict=True):
        file.write(b"[]\n")
        worker.store(file)
    assert path.read_text().split() == ["[0]", "[1]", "[]", "[]"]
