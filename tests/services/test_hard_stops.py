"""Kills and full disks that take several runs of a real crawl to show."""

import json
import os
import sqlite3

import pandas as pd

from tests.helpers.outputs import FULL, lists_in, lists_in_table, missing, urls, wait_for_lines
from tests.helpers.waiting import wait_for
from tests.mockserver import Reply
from tests.mockserver.faults import Held, distinct_lists, serve_lists
from tests.mockserver.pages import list_page, plain_page
from tests.store import scenarios


def test_after_a_second_ctrl_c_or_a_kill_a_rerun_is_harmless(site, start_crawl, tmp_path):
    pages = distinct_lists(4)
    whole = sorted((site.url(path), 5) for path in pages)
    held = [Held(pages["/list/2"]), Held(pages["/list/3"])]
    site.pages = pages | {"/": plain_page(*pages), "/list/2": held[0], "/list/3": held[1]}
    (tmp_path / "all.jsonl").write_text("earlier\n")
    feeds = json.dumps({"all.jsonl": {"overwrite": True}, "more.jsonl": {}, "more.csv": {}})

    running = start_crawl(site.url(), JOBDIR="job", FEEDS=feeds)
    wait_for_lines(tmp_path / "more.jsonl", 2)
    held[1].wait()
    running.press_ctrl_c()
    running.wait_for("Stopping")
    running.press_ctrl_c()
    assert running.finish().status == 130
    assert running.stderr.splitlines()[1:] == [
        "topkcrawl: error: stopped at once; lists may be missing from the output"
    ]

    held[0].release()
    running = start_crawl(site.url(), JOBDIR="job", FEEDS=feeds)
    wait_for(lambda: b"[0, 3]" in (tmp_path / "job" / "job-outputs.json").read_bytes())
    running.process.kill()
    running.finish()
    assert (tmp_path / "all.jsonl").read_text() == "earlier\n"

    held[1].release()
    last = start_crawl(site.url(), JOBDIR="job", FEEDS=feeds).finish()
    assert last.status == 0
    assert "did not end cleanly" in last.stderr
    assert lists_in(tmp_path / "all.jsonl") == lists_in(tmp_path / "more.jsonl") == whole
    assert lists_in_table(pd.read_csv(tmp_path / "more.csv")) == whole


def test_ctrl_c_spares_the_browser_and_the_page_in_it(site, start_crawl, tmp_path):
    held = Held(Reply(f"document.body.innerHTML = {json.dumps(list_page())}", "text/javascript"))
    site.pages = {"/": "<title>Wait</title><body><script src=/a.js></script>", "/a.js": held}

    running = start_crawl(site.url(), "-Oa.jsonl", TOPK_RENDER="always", TOPK_RENDER_TIMEOUT=120)
    held.wait()
    running.press_ctrl_c()
    running.wait_for("Stopping")
    held.release()

    assert running.finish().status == 130
    assert lists_in(tmp_path / "a.jsonl") == [(site.url(), 5)]
    assert site.paths.count("/a.js") == 1


def test_a_job_outlasts_a_full_output_and_a_full_folder_of_its_own(site, start_crawl):
    lists = serve_lists(site, 30)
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


def test_a_reader_that_leaves_is_no_failure(site, start_crawl):
    serve_lists(site, 30)
    reading, writing = os.pipe()
    os.close(reading)
    result = start_crawl(site.url(), stdout=writing).finish()
    os.close(writing)
    assert (result.status, missing(result)) == (0, {})
    assert "stopped early (output_closed)" in result.stderr


def test_a_kill_leaves_sqlite_sound_and_a_rerun_completes_it(run, site, start_crawl, tmp_path):
    analyst = scenarios.Analyst(run, "sqlite:///topk.db", tmp_path)
    scenarios.a_kill_then_a_rerun(analyst, site, start_crawl)
    with sqlite3.connect(tmp_path / "topk.db") as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert database.execute("SELECT count(*) FROM store_version").fetchone() == (21,)


def test_a_full_store_says_what_it_lacks_and_a_job_makes_that_good(store, site, start_crawl):
    from topkcrawl.store.models import StoredList

    site.pages = distinct_lists(3)
    arguments = [*map(site.url, site.pages), "-sJOBDIR=job", f"-sTOPK_DATABASE_URL={store}"]
    first = start_crawl(*arguments, room=40_000).finish()
    assert (first.status, len(first.printed)) == (1, 3)
    assert "Missing from the store: 3 lists (disk I/O error)" in first.stderr

    site.requests.clear()
    second = start_crawl(*arguments).finish()
    assert (second.status, second.printed, site.requests) == (0, [], [])
    assert StoredList.objects.count() == 3
