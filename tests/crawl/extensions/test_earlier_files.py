"""Real crawls into files that are already there, and crawls that are killed."""

import json
import shlex

import pandas as pd
import pytest

from tests.exporters.samples import export, record
from tests.helpers.outputs import lists_in, lists_in_table, wait_for_lines
from tests.helpers.waiting import wait_for
from tests.mockserver import Reply
from tests.mockserver.faults import Held, serve_lists
from topkcrawl.exporters.list_urls import list_urls

NOTICE = "<title>Huoltokatko</title><p>Palaamme pian."
QUICK = ["-sTOPK_RENDER=never", "-sDOWNLOAD_DELAY=0", "-sAUTOTHROTTLE_ENABLED=0"]


def earlier_files(folder, urls, *names):
    """Returns their contents."""
    lists = [record("Earlier", ["Ash"]) | {"url": url} for url in urls]
    return {name: export(folder / name, *lists).read_bytes() for name in names}


def contents(folder, names):
    return {name: (folder / name).read_bytes() for name in names}


def test_a_crawl_that_mostly_fails_keeps_the_files(site, start_crawl, tmp_path):
    urls = serve_lists(site, 6)
    site.pages |= {f"/list/{n}": NOTICE if n % 2 else Reply(status=404) for n in range(1, 6)}
    earlier = earlier_files(tmp_path, urls, "a.jsonl", "a.xlsx")
    earlier_files(tmp_path, [f"https://other.test/{n}" for n in range(9)], "other.csv")

    result = start_crawl(site.url(), "-Oa.jsonl", "-Oa.xlsx", "-Oother.csv").finish()

    assert (result.status, contents(tmp_path, earlier)) == (1, earlier)
    assert "Kept the earlier a.xlsx: the run found 1 list where the file has 6\n" in result.stderr
    assert "Written to a.partial.jsonl, a.partial.xlsx, other.csv\n" in result.stderr
    written = [*tmp_path.glob("*.partial.*"), tmp_path / "other.csv"]
    assert [list_urls(path, path.suffix[1:]) for path in written] == [{urls[0]}] * 3
    assert len(list(tmp_path.iterdir())) == 5


@pytest.mark.slow
def test_a_job_is_judged_by_all_its_runs(site, start_crawl, tmp_path):
    urls = serve_lists(site, 6)
    held = Held(site.pages["/list/0"])
    site.pages |= {f"/list/{n}": Reply(status=403) for n in range(1, 6)} | {"/list/0": held}
    earlier = earlier_files(tmp_path, urls[:3], "b-1.jsonl")
    earlier |= earlier_files(tmp_path, urls, "a.csv")
    feeds = {"a.csv": {"overwrite": True}}
    feeds["b-%(batch_id)d.jsonl"] = {"overwrite": True, "batch_item_count": 1}
    settings = {"JOBDIR": "job", "FEEDS": json.dumps(feeds)}

    running = start_crawl(site.url(), **settings)
    wait_for(lambda: len(site.paths) == 7)
    running.press_ctrl_c()
    running.wait_for("Stopping")
    held.release()
    assert running.finish().status == 130
    assert "Kept the earlier a.csv: the run was interrupted" in running.stderr
    assert lists_in(tmp_path / "b-1.partial.jsonl") == [(urls[0], 5)]

    resumed = start_crawl(site.url(), **settings).finish()
    assert (resumed.status, contents(tmp_path, earlier)) == (1, earlier)
    assert "delete job to crawl again" in resumed.stderr

    assert start_crawl(site.url(), "-oa.csv", JOBDIR="job").finish().status == 0
    assert lists_in_table(pd.read_csv(tmp_path / "a.csv"))[0] == (urls[0], 1 + 5)


@pytest.mark.slow
def test_extract_keeps_a_file_whose_pages_have_turned_into_notices(run, site, tmp_path):
    urls = serve_lists(site, 3)
    (tmp_path / "saved").mkdir()
    for number, notice in enumerate([None, NOTICE, NOTICE]):
        site.pages[f"/list/{number}"] = html = notice or site.pages[f"/list/{number}"]
        (tmp_path / "saved" / f"{number}.html").write_text(html)
    earlier = earlier_files(tmp_path, urls, "web.md")
    earlier |= earlier_files(tmp_path, [p.as_uri() for p in tmp_path.glob("saved/*")], "saved.md")

    assert run("topkcrawl", "extract", *urls, "-o", "web.md", *QUICK).status == 1
    assert run("topkcrawl", "extract", "saved", "-o", "saved.md").status == 1
    assert contents(tmp_path, earlier) == earlier
    assert [len(list_urls(path, "md")) for path in tmp_path.glob("*.partial.md")] == [1, 1]

    # Notices that say what they are count as failures, even over another site's lists.
    for number in (1, 2):
        site.pages[f"/list/{number}"] = html = "<title>Down for maintenance</title>"
        (tmp_path / "saved" / f"{number}.html").write_text(html)
    for arguments in ([*urls, "-o", "saved.md", *QUICK], ["saved", "-o", "web.md"]):
        assert "2 of 3 pages failed" in run("topkcrawl", "extract", *arguments).stderr
    assert contents(tmp_path, earlier) == earlier


@pytest.mark.slow
def test_the_next_run_names_what_a_killed_crawl_left(run, site, start_crawl, tmp_path):
    urls = serve_lists(site, 3)
    site.pages["/list/2"] = held = Held(site.pages["/list/2"])
    earlier = earlier_files(tmp_path, urls, "my lists.parquet")

    running = start_crawl(site.url(), "-Omy lists.parquet")
    wait_for(lambda: list(tmp_path.glob("*.spool")))
    (spool,) = tmp_path.glob("*.spool")
    wait_for_lines(spool, 2)
    running.process.kill()
    running.finish()
    assert contents(tmp_path, earlier) == earlier

    held.release()
    result = start_crawl(site.url(), "-Omy lists.parquet").finish()
    assert result.status == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["my lists.parquet", spool.name]
    assert f"An earlier run left 2 lists in {spool.name}" in result.stderr
    assert run(*shlex.split(result.stderr.splitlines()[0].partition("run: ")[2])).status == 0
    (recovered,) = tmp_path.glob("my lists.partial-*.parquet")
    assert list_urls(recovered, "parquet") == set(urls[:2])


@pytest.mark.slow
def test_lists_that_a_job_appended_and_could_not_note_are_not_doubled(site, start_crawl, tmp_path):
    """The files already hold these pages' lists from another crawl, which must not count."""
    urls = serve_lists(site, 2)
    site.pages["/list/1"] = held = Held(site.pages["/list/1"])
    earlier_files(tmp_path, urls, "a.jsonl", "a.csv", "a.md")
    arguments = [site.url(), "-oa.jsonl", "-oa.csv", "-oa.md", "-sJOBDIR=job"]
    notes = tmp_path / "job" / "job-outputs.json"

    running = start_crawl(*arguments)
    held.wait()
    wait_for(lambda: b"[0, 1]" in notes.read_bytes())
    noted_before_the_kill = notes.read_bytes()
    held.release()
    assert running.finish().status == 0
    notes.write_bytes(noted_before_the_kill)

    assert start_crawl(*arguments).finish().status == 0
    assert lists_in(tmp_path / "a.jsonl") == [(url, items) for url in urls for items in (1, 5)]
    assert lists_in_table(pd.read_csv(tmp_path / "a.csv")) == [(url, 6) for url in urls]
    assert (tmp_path / "a.md").read_text().count("Source: ") == 4
