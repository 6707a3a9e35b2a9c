import codecs
import gzip
import json

import pytest

from tests.helpers import ROOT
from tests.helpers.records import record
from tests.store.records import kept, recorded
from topkcrawl.cli import main

RELEASED = ROOT / "tests/release/fixtures/17f138f/exports"
TREES = ["Oak", "Ash", "Érable", "Yew"]
SWAPPED = ["Ash", "Oak", "Érable", "Yew"]


def lines(*records):
    return b"".join(json.dumps(each).encode() + b"\n" for each in records)


@pytest.fixture
def load(isolated, store, monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("TOPK_DATABASE_URL", store)

    def load(content):
        if isinstance(content, bytes):
            (tmp_path / "lists.jsonl").write_bytes(content)
            content = "lists.jsonl"
        return main(["import", str(content)]), capsys.readouterr().err

    return load


def everything():
    from topkcrawl.store.models import Address, Change, StoredList, Version

    return [list(model.objects.values()) for model in (Address, Change, StoredList, Version)]


def test_the_first_releases_export_loads_once(load):
    from topkcrawl.search.matching import search
    from topkcrawl.store.models import Version

    assert load(RELEASED / "lists.jsonl")[0] == 0
    assert search("cafés in Pune")[0].record["items"][0]["name"] == "Café Goodluck"
    assert {version.extractor for version in Version.objects.all()} == {""}
    before = everything()
    status, said = load(RELEASED / "lists.jsonl")
    assert (status, everything()) == (0, before)
    assert "unchanged" in said and "new" not in said


@pytest.mark.parametrize("days", [(2, 1), (1, 1)], ids=["out of order", "in one second"])
def test_versions_become_history(load, days):
    versions = [record(TREES, day=days[1]), record(SWAPPED, day=days[0])]
    content = lines(*(versions if days[0] == days[1] else versions[::-1]))
    assert load(content) == (0, "Read 2 lists: 1 new, 1 changed\n")
    assert kept() == [TREES, SWAPPED]
    assert ("moved", "Ash", 2, 1) in recorded()
    before = everything()
    assert load(content) == (0, "Read 2 lists: 2 unchanged\n")
    assert everything() == before


def test_an_older_version_is_left_out(load):
    load(lines(record(TREES, day=5)))
    assert load(lines(record(SWAPPED))) == (0, "Read 1 list: 1 older than the store's\n")
    assert kept() == [TREES]


def test_a_stale_list_stays_stale(load):
    from topkcrawl.store.lists import current_records

    load(lines(record(TREES) | {"stale": True, "stale_since": "2026-01-09T09:00:00Z"}))
    load(lines(record(TREES)))
    assert [each["stale_since"] for each in current_records()] == ["2026-01-09T09:00:00Z"]


def test_bad_lines_lose_nothing_else(load):
    bad = [{"url": "x"}, record([]), record(TREES, url=""), record(TREES, fetched_at="2999-01-01")]
    status, said = load(b"{oops}\n" + lines(*bad, record(TREES)))
    assert (status, kept()) == (1, [TREES])
    for words in ("line 1", "line 2", "no items", '"url"', "future", "5 damaged lines"):
        assert words in said


def test_a_trimmed_record_loads_from_a_file_as_people_save_it(load):
    def trimmed(price, day):
        items = [{"rank": n, "name": name} for n, name in enumerate(TREES, 1)]
        items[0]["attributes"] = {"Price": {"value": price}}
        return {"url": "https://example.com/", "title": "Trees", "fetched_at": day, "items": items}

    content = lines(trimmed(5, "2026-01-01"), trimmed(6, "2026-01-02T03:00+02:00"))
    assert load(gzip.compress(codecs.BOM_UTF8 + content.replace(b"\n", b"\r\n\r\n")))[0] == 0
    assert kept()[-1] == TREES


def test_an_empty_file_loads_nothing(load):
    assert load(b"") == (0, "Read 0 lists\n")


@pytest.mark.parametrize(("ending", "kind"), [("csv", "CSV"), ("xlsx", "Excel"), ("parquet", "Pa")])
def test_other_formats_are_named_whatever_their_ending(load, ending, kind):
    status, said = load((RELEASED / f"lists.{ending}").read_bytes())
    assert status == 2 and kind in said and "only JSON lines" in said


@pytest.mark.slow
def test_an_export_goes_through_a_pipe_into_another_store(run, tmp_path):
    assert run("topkcrawl", "import", RELEASED / "lists.jsonl").status == 0
    exported = run("topkcrawl", "export")
    other = {"TOPK_DATABASE_URL": f"sqlite:///{tmp_path / 'other.db'}"}
    assert run("topkcrawl", "import", "-", stdin=exported.stdout.encode(), env=other).status == 0
    assert exported.printed and run("topkcrawl", "export", env=other).printed == exported.printed


def test_what_a_record_does_not_say_is_read_from_its_title():
    from topkcrawl.store.importing import checked_record

    given = {"url": "https://example.com/", "title": "The Worst Hotels in Zürich of 2019"}
    given |= {"fetched_at": "2026-01-01", "items": [{"rank": 1, "name": "Adler"}]}
    fields = ("criterion", "concept", "location", "time")
    assert [getattr(checked_record(given), name) for name in fields] == [
        "Worst",
        "Hotels",
        "Zürich",
        "2019",
    ]
    said = checked_record(given | {"concept": "Inns", "time": None}).to_dict()
    assert [said[name] for name in fields] == ["Worst", "Inns", "Zürich", None]
