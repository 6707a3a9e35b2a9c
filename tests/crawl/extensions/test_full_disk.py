"""A disk is full where files may not grow past a size, or the output is /dev/full."""

import json

import pytest

from tests.helpers.commands import QUICK, crawl_options
from tests.helpers.outputs import FULL, missing, urls
from tests.mockserver.faults import serve_lists
from topkcrawl.files.atomic import AtomicFile

FORMATS = ("jsonl", "csv", "parquet", "xlsx", "md", "html", "json", "xml")
needs_full_device = pytest.mark.skipif(not FULL.exists(), reason="no /dev/full")


def test_earlier_files_stay_whole_and_the_summary_counts_what_is_missing(
    site, start_crawl, tmp_path
):
    serve_lists(site, 30)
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
    (spool,) = tmp_path.glob("*.spool")
    assert urls(spool.read_text()) == written
    assert f"topkcrawl export {spool.name} -o old.partial-" in result.stderr
    assert "Written to" not in result.stderr
    assert not [*tmp_path.glob("*.partial.*"), *tmp_path.glob(".*")]


@needs_full_device
def test_full_outputs_take_nothing_from_the_one_with_room(site, start_crawl, tmp_path):
    lists = serve_lists(site, 3)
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
def test_a_draft_is_not_taken_for_whole_after_a_failed_write():
    replacement = AtomicFile(FULL)
    with pytest.raises(OSError, match="No space"):
        replacement.file.write(bytes(100_000))
    with pytest.raises(OSError, match="No space"):
        replacement.commit()


@needs_full_device
def test_extract_stops_and_keeps_its_spool_when_its_output_is_full(site, run, tmp_path):
    addresses = serve_lists(site, 30)
    (tmp_path / "lists.jsonl").symlink_to(FULL)
    options = crawl_options(**QUICK)
    result = run("topkcrawl", "extract", *addresses, "-o", "lists.jsonl", *options)
    assert result.status == 1 and "No space left on device" in result.stderr
    assert "topkcrawl export" in result.stderr and "stopped early (write_failed)" in result.stderr
