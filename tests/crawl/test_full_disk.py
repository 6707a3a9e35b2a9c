"""A disk is full where files may not grow past a size, or the output is /dev/full."""

import json
import os
import re
from pathlib import Path

import pytest

from tests.mockserver.faults import distinct_lists
from tests.mockserver.pages import plain_page

FORMATS = ("jsonl", "csv", "parquet", "xlsx", "md", "html", "json", "xml")
PLAIN = ("-sTOPK_RENDER=never", "-sAUTOTHROTTLE_ENABLED=0")
FULL = Path("/dev/full")
needs_full_device = pytest.mark.skipif(not FULL.exists(), reason="no /dev/full")


@pytest.fixture
def lists(site):
    pages = distinct_lists(30)
    site.pages = pages | {"/": plain_page(*pages)}
    return sorted(map(site.url, pages))


def urls(text):
    return sorted(json.loads(line)["url"] for line in text.splitlines())


def missing(result):
    lines = re.findall(r"^Missing from (.+): (\d+) lists? \(", result.stderr, re.MULTILINE)
    return {output: int(count) for output, count in lines}


def test_earlier_files_stay_whole_and_the_summary_counts_what_is_missing(
    site, lists, start_crawl, tmp_path
):
    earlier = {f"old.{format}": "earlier\n" for format in FORMATS}
    earlier["more.md"] = "earlier\n" * 1200
    for name, text in earlier.items():
        (tmp_path / name).write_text(text)
    feeds = {name: {"overwrite": name != "more.md"} for name in [*earlier, "new.jsonl"]}

    result = start_crawl(site.url(), room=10_000, FEEDS=json.dumps(feeds)).finish()

    assert result.status == 1
    assert result.stderr.endswith("error: could not write the lists: File too large\n")
    assert {name: (tmp_path / name).read_text() for name in earlier} == earlier
    assert set(missing(result)) == set(feeds)
    found = missing(result)["old.csv"]
    assert f", {found} lists in" in result.stderr
    written = urls((tmp_path / "new.jsonl").read_text())
    assert 0 < len(written) == found - missing(result)["new.jsonl"]
    assert urls((tmp_path / "old.jsonl.part").read_text()) == written
    assert "Written to" not in result.stderr
    assert [path.name for path in tmp_path.glob("*.part")] == ["old.jsonl.part"]


@needs_full_device
def test_full_outputs_take_nothing_from_the_one_with_room(site, lists, start_crawl, tmp_path):
    names = [f"full.{format}" for format in FORMATS]
    for name in names:
        (tmp_path / name).symlink_to(FULL)
    outputs = [f"-O{name}" for name in [*names, "sound.jsonl"]]

    with FULL.open("w") as full:
        result = start_crawl(site.url(), *outputs, stdout=full, TOPK_PRINT="tables").finish()

    assert result.status == 1
    assert missing(result) == dict.fromkeys([*names, "standard output"], len(lists))
    assert urls((tmp_path / "sound.jsonl").read_text()) == lists
    assert "Written to sound.jsonl\n" in result.stderr


@needs_full_device
def test_a_job_outlasts_a_full_output_and_a_full_folder_of_its_own(site, lists, start_crawl):
    one_by_one = {"JOBDIR": "job", "CONCURRENT_REQUESTS": 1, "SCRAPER_SLOT_MAX_ACTIVE_SIZE": 1}
    with FULL.open("w") as full:
        first = start_crawl(site.url(), stdout=full, **one_by_one).finish()
    assert first.status == 1
    assert 0 < missing(first)["standard output"] < len(lists)
    assert "stopped early (write_failed)" in first.stderr

    second = start_crawl(site.url(), room=30_000, **one_by_one).finish()
    assert second.status == 1
    assert second.stderr.endswith("error: JOBDIR job failed: File too large\n")

    third = start_crawl(site.url(), JOBDIR="job").finish()
    assert third.status == 0
    assert second.stdout
    assert urls(second.stdout + third.stdout) == lists


@needs_full_device
def test_extract_with_a_full_output_says_so(site, lists, run, tmp_path):
    (tmp_path / "full.jsonl").symlink_to(FULL)
    result = run("topkcrawl", "extract", *lists[:8], "-ofull.jsonl", "-sDOWNLOAD_DELAY=0", *PLAIN)
    assert result.status == 1
    assert "could not write the lists: No space left on device" in result.stderr


def test_a_reader_that_leaves_is_no_failure(site, lists, start_crawl):
    reading, writing = os.pipe()
    os.close(reading)
    result = start_crawl(site.url(), stdout=writing).finish()
    os.close(writing)
    assert (result.status, missing(result)) == (0, {})
    assert "stopped early (output_closed)" in result.stderr
