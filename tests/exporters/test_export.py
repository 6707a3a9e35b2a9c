import json
import os

import pandas as pd
import pytest
from jsonschema import Draft202012Validator

from tests.exporters.samples import as_lines, export, firms, record, towns
from topkcrawl.cli import main
from topkcrawl.exporters.csv import CsvExporter

SAVE = """
import json, sys
from topkcrawl.cli.stored import opened_store
with opened_store():
    from topkcrawl.records import RankedList
    from topkcrawl.store.saving import save_record
    for line in sys.stdin.buffer:
        save_record(RankedList.from_dict(json.loads(line)))
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.jsonl").write_bytes(as_lines(towns(), firms()))


def test_one_list_from_a_file_with_a_cut_off_end(tmp_path, capsys):
    (tmp_path / "in.jsonl").write_bytes(as_lines(towns(), firms(), towns())[:-30])
    url = firms()["url"] + "?utm_source=x"
    assert main(["export", "in.jsonl", "--url", url, "-o", "new/OUT.CSV"]) == 0
    assert list(pd.read_csv("new/OUT.CSV")["name"]) == ["Acme", "Bolt"]
    assert "line 3: the last line is cut off" in capsys.readouterr().err


@pytest.mark.parametrize("format", ["csv", "parquet", "xlsx", "md", "html", "jsonl"])
def test_a_trimmed_record_exports(tmp_path, format):
    trimmed = {"url": "u", "title": "T", "items": [{"rank": 1, "name": "a"}]}
    (tmp_path / "in.jsonl").write_bytes(as_lines(trimmed, trimmed | {"items": []}))
    assert main(["export", "in.jsonl", "-o", f"out.{format}"]) == 0
    assert (tmp_path / f"out.{format}").stat().st_size


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("absent.jsonl -o old.jsonl", "no such file"),
        ("old.jsonl -o old.jsonl", "both an input and the output"),
        ("in.jsonl later.jsonl -o old.jsonl", "upgrade topkcrawl"),
        ("in.jsonl --url https://example.test/other -o old.jsonl", "no list at"),
        ("in.jsonl --history -o old.jsonl", "--history writes CSV"),
        ("in.jsonl -o old.pdf", "cannot tell a format"),
    ],
)
def test_a_refusal_leaves_the_old_file(tmp_path, capsys, arguments, words):
    (tmp_path / "old.jsonl").write_text("old")
    (tmp_path / "later.jsonl").write_text('{"format": 2}')
    assert main(["export", *arguments.split()]) == 2
    assert words in capsys.readouterr().err
    assert (tmp_path / "old.jsonl").read_text() == "old"


def test_a_failure_while_writing_leaves_the_old_file(tmp_path, monkeypatch):
    def write(self):
        self.file.write(b"half")
        raise OSError("disk full")

    monkeypatch.setattr(CsvExporter, "write", write)
    (tmp_path / "old.csv").write_text("old")
    assert main(["export", "in.jsonl", "-o", "old.csv"]) == 1
    assert (tmp_path / "old.csv").read_text() == "old"


def test_a_replaced_file_keeps_its_mode_and_links(tmp_path):
    (tmp_path / "real.md").touch(mode=0o600)
    (tmp_path / "link.md").symlink_to("real.md")
    export(tmp_path / "link.md", towns())
    assert (tmp_path / "real.md").read_text().startswith("## ")
    assert (tmp_path / "real.md").stat().st_mode & 0o777 == 0o600
    assert sorted(os.listdir(tmp_path)) == ["in.jsonl", "link.md", "real.md"]  # noqa: PTH208


def test_the_store_and_its_history(run, tmp_path, capsys):
    assert "store has no lists" in run("topkcrawl", "export", "-o", "in.jsonl").error
    later = record("Top 2 firms", ["Bolt", "Acme"], "/firms")
    later["fetched_at"] = "2026-01-06T09:30:00Z"
    assert run("python", "-c", SAVE, stdin=as_lines(towns(), firms(), later)).status == 0

    stored = run("topkcrawl", "export").printed
    main(["export", "--schema"])
    Draft202012Validator(json.loads(capsys.readouterr().out)).validate(stored[0])
    entities = [item.pop("entity") for each in stored for item in each["items"]]
    assert all(entities) and len(set(entities)) == len(entities)
    assert stored == [each | {"stale": False, "stale_since": None} for each in (towns(), later)]

    run("topkcrawl", "export", "--history", "--url", later["url"], "-o", "ranks.csv")
    ranks = pd.read_csv(tmp_path / "ranks.csv").pivot(index="at", columns="name", values="rank")
    assert ranks["Acme"].to_dict() == {"2026-01-05T09:30:00Z": 1, "2026-01-06T09:30:00Z": 2}
