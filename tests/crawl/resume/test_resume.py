import json

import pandas as pd
import pytest
from scrapy.crawler import Crawler
from scrapy.spiders import Spider
from scrapy.statscollectors import MemoryStatsCollector

from tests.helpers.outputs import lists_in, lists_in_table, wait_for_lines
from tests.helpers.waiting import wait_for
from tests.mockserver import Reply
from tests.mockserver.faults import Held, distinct_lists
from tests.mockserver.paged import series
from tests.mockserver.pages import in_turn, list_page, plain_page
from topkcrawl.crawl.resume.jobdir import Job
from topkcrawl.crawl.resume.journal import Journal
from topkcrawl.errors import BadInput

PAGED = ["/paged", "/paged?page=2", "/paged?page=3"]


@pytest.mark.slow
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
        feeds |= {"more.jsonl": {}, "more.csv": {}, f"added-{own_file}": {}}
        feeds["at-%(batch_time)s.jsonl"] = {"overwrite": True}
        feeds["batch-%(batch_id)d.jsonl"] = {"overwrite": True, "batch_item_count": 3}
        settings = {"JOBDIR": "job", "FEEDS": json.dumps(feeds), "TOPK_MAX_RETRY_AFTER": 1000}
        return start_crawl(site.url(), busy.url(), "-adeny=topics|guide", **settings)

    def check_outputs(own_file):
        for pattern in ("all.jsonl", "more.jsonl", "batch-*", "added-*", "at-*", own_file):
            assert lists_in(*tmp_path.glob(pattern)) == whole, pattern
        assert lists_in_table(pd.read_csv(tmp_path / "more.csv")) == whole
        assert lists_in_table(pd.read_parquet(tmp_path / "all.parquet")) == whole

    running = start("run-1.jsonl")
    for page in held.values():
        page.wait()
    wait_for_lines(tmp_path / "all.jsonl", 3)
    wait_for(lambda: busy.paths)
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
    check_outputs("run-2.jsonl")

    site.requests.clear()
    third = start("run-3.jsonl").finish()
    assert (third.status, site.requests) == (0, [])
    assert "already finished, with 8 lists" in third.stderr
    check_outputs("run-3.jsonl")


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
