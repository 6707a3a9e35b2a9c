import json

import pandas as pd
import pytest
from scrapy.crawler import Crawler
from scrapy.spiders import Spider
from scrapy.statscollectors import MemoryStatsCollector

from tests.mockserver import Reply
from tests.mockserver.faults import Held, distinct_lists, wait_until
from tests.mockserver.paged import series
from tests.mockserver.pages import in_turn, list_page, plain_page
from topkcrawl.crawl.errors import BadInput
from topkcrawl.crawl.jobdir import Job
from topkcrawl.crawl.journal import Journal

PAGED = ["/paged", "/paged?page=2", "/paged?page=3"]


def lists_in(*paths):
    records = [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]
    return sorted((record["url"], len(record["items"])) for record in records)


def lists_in_table(table):
    return sorted(table.groupby("list_url").size().items())


def wait_for_lines(path, count):
    wait_until(lambda: path.exists() and path.read_bytes().count(b"\n") >= count)


def test_ctrl_c_and_resume_lose_and_double_nothing(site, new_site, start_crawl, tmp_path):
    """At the stop, lists are done, in the downloader, due for a retry, and half gathered."""
    site.pages = distinct_lists(3) | series(PAGED) | {"/behind": list_page()}
    held = {
        PAGED[1]: Held(site.pages[PAGED[1]]),
        "/slow": Held(list_page(extra="<a href=/behind>more</a>")),
        "/retried": Held(Reply(status=503)),
    }
    site.pages |= held | {"/": plain_page(*distinct_lists(3), PAGED[0], "/slow", "/retried")}
    busy = new_site(host="127.0.0.2")
    busy.pages["/"] = in_turn(Reply(status=429, headers={"Retry-After": "900"}), list_page())
    paths = [*distinct_lists(3), "/slow", "/retried", "/behind"]
    whole = sorted([(site.url(p), 5) for p in paths] + [(site.url(PAGED[0]), 12), (busy.url(), 5)])

    def start(own_file):
        feeds = {name: {"overwrite": True} for name in ("all.jsonl", "all.parquet", own_file)}
        feeds |= {"more.jsonl": {}, "more.csv": {}}
        feeds["batch-%(batch_id)d.jsonl"] = {"overwrite": True, "batch_item_count": 3}
        settings = {"JOBDIR": "job", "FEEDS": json.dumps(feeds), "TOPK_MAX_RETRY_AFTER": 1000}
        return start_crawl(site.url(), busy.url(), "-adeny=topics|guide", **settings)

    def check_outputs():
        for pattern in ("all.jsonl", "more.jsonl", "batch-*.jsonl", "run-*.jsonl"):
            assert lists_in(*tmp_path.glob(pattern)) == whole, pattern
        assert lists_in_table(pd.read_csv(tmp_path / "more.csv")) == whole
        assert lists_in_table(pd.read_parquet(tmp_path / "all.parquet")) == whole

    running = start("run-1.jsonl")
    for page in held.values():
        page.wait()
    wait_for_lines(tmp_path / "all.jsonl", 3)
    wait_until(lambda: busy.paths)
    with pytest.raises(BadInput, match="another crawl is using"):
        job_in(tmp_path / "job")
    running.press_ctrl_c()
    running.wait_for("Stopping")
    for page in held.values():
        page.release()
    first = running.finish()
    assert first.status == 130
    assert "The job has 4 lists in job/job-lists.jsonl; run the same command" in first.stderr

    site.pages["/retried"] = list_page()
    site.requests.clear()
    second = start("run-2.jsonl").finish()
    assert second.status == 0
    assert set(site.paths) - set(PAGED[1:]) == {"/behind", "/retried"}
    check_outputs()

    site.requests.clear()
    third = start("run-3.jsonl").finish()
    assert (third.status, site.requests) == (0, [])
    assert "already finished, with 8 lists" in third.stderr
    check_outputs()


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
    wait_until(lambda: b"[0, 3]" in (tmp_path / "job" / "job-outputs.json").read_bytes())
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


def job_in(folder):
    crawler = Crawler(Spider, {"JOBDIR": str(folder)})
    crawler.stats = MemoryStatsCollector(crawler)
    return Job.from_crawler(crawler)


def test_a_journal_cut_off_anywhere_keeps_its_whole_lines(tmp_path):
    first, second = b'{"url": "http://a.test/1"}\n', b'{"url": "http://a.test/2"}\n'
    for cut in range(len(second)):
        (tmp_path / "job-lists.jsonl").write_bytes(first + second[:cut])
        journal = Journal(tmp_path)
        for line in (first, second):
            journal.add(json.loads(line))
        journal.close()
        assert journal.path.read_bytes() == first + second


def test_a_folder_that_cannot_be_used_is_named(tmp_path):
    (tmp_path / "job-lists.jsonl").write_text("notes\n")
    with pytest.raises(BadInput, match="is damaged; delete it"):
        job_in(tmp_path)
    with pytest.raises(BadInput, match="cannot use JOBDIR"):
        job_in(tmp_path / "job-lists.jsonl")
