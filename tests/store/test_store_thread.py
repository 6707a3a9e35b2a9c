import asyncio
import sqlite3
from contextlib import closing
from threading import Timer
from time import sleep
from unittest.mock import MagicMock, Mock

import pytest
from django.db import OperationalError, connection
from scrapy.crawler import Crawler
from scrapy.spiders import Spider
from scrapy.statscollectors import MemoryStatsCollector

from tests.store.records import record
from topkcrawl.cli.store_writer import StoreWriter
from topkcrawl.crawl.middlewares.recorder import NO_LIST, Recorder
from topkcrawl.crawl.middlewares.revalidation import Revalidation
from topkcrawl.crawl.stats import CrawlStats
from topkcrawl.crawl.store import store_of
from topkcrawl.store import backlog
from topkcrawl.store import thread as store_thread
from topkcrawl.store.thread import StoreDown, StoreSilent, StoreThread


@pytest.fixture
def crawler(store):
    crawler = Crawler(Spider, {"TOPK_DATABASE_URL": store})
    crawler.stats, crawler.extensions = MemoryStatsCollector(crawler), Mock(middlewares=[])
    return crawler


@pytest.fixture
def other_program(store, monkeypatch):
    """It holds the store's lock until it rolls back."""
    monkeypatch.setattr(store_thread, "TIMEOUT_SECONDS", 0.1)
    with closing(sqlite3.connect(store.removeprefix("sqlite:///"), check_same_thread=False)) as db:
        db.execute("BEGIN IMMEDIATE")
        yield db


def test_a_crawl_opens_its_store_once(crawler):
    assert Recorder.from_crawler(crawler).store is Revalidation.from_crawler(crawler).store


def test_a_store_that_is_slow_to_fail_is_not_asked_again_at_once(crawler, monkeypatch):
    now = [0]
    monkeypatch.setattr(store_thread, "monotonic", lambda: now[0])

    def time_out():
        now[0] += 10
        raise OperationalError("timeout")

    store = store_of(crawler)
    for _ in range(3):
        with pytest.raises(StoreDown, match="timeout"):
            asyncio.run(store.call(time_out))
    assert now == [20]
    now[0] += 60
    assert asyncio.run(store.call(int)) == 0


def test_the_backlog_is_bounded_and_one_bad_list_holds_up_no_other(crawler, monkeypatch):
    monkeypatch.setattr(backlog, "MAX_WAITING", 3)
    waiting = Recorder.from_crawler(crawler).backlog

    async def outage():
        waiting.save_record = Mock(side_effect=OperationalError("down"))
        for name in "abcd":
            await waiting.add({"id": name})
        waiting.save_record = Mock(side_effect=[Mock(pk=2), KeyError("url"), Mock(pk=4)])
        await waiting.close()

    asyncio.run(outage())
    assert (waiting.saved, waiting.lost) == ({2, 4}, {"a", "c"})
    assert CrawlStats(crawler.stats).losses == {"the store": (2, "down")}


def test_a_list_that_an_earlier_run_of_the_job_found_is_not_marked_stale(crawler):
    job = MagicMock(journal=MagicMock(earlier={"found"}))
    recorder = Recorder(CrawlStats(crawler.stats), store_of(crawler), job)
    recorder.staleness, recorder.spider = Mock(), Mock()
    recorder.failures = dict.fromkeys(["found", "gone"], NO_LIST)
    asyncio.run(recorder.spider_closed("finished"))
    assert recorder.staleness.CrawlOutcome.call_args.args[3] == {"gone": NO_LIST}


def test_calls_behind_an_unanswered_one_fail_and_are_never_made(store, other_program):
    from topkcrawl.store.saving import save_record

    thread, later = StoreThread(store), Mock()

    async def two_calls():
        calls = thread.call(save_record, record(["Ash", "Elm"])), thread.call(later)
        return await asyncio.gather(*calls, return_exceptions=True)

    assert list(map(type, asyncio.run(two_calls()))) == [StoreSilent] * 2
    other_program.rollback()
    thread.timeout = 60
    assert asyncio.run(thread.call(int)) == 0
    later.assert_not_called()


def test_long_work_is_not_taken_for_silence(store):
    def many_statements():
        for _ in range(60):
            connection.cursor().execute("SELECT 1")
            sleep(0.02)
        return "done"

    (thread := StoreThread(store)).timeout = 0.8
    assert asyncio.run(thread.call(many_statements)) == "done"


def test_lists_wait_for_a_lock_that_outlasts_sqlites_own_wait(store, other_program):
    from topkcrawl.store.models import Version

    writer = StoreWriter(store)
    for site in "ab":
        writer.write(record(["Café", "₹249"], url=f"https://{site}.example/"))
    assert len(writer.backlog.waiting) == 2
    Timer(1.2, other_program.rollback).start()
    assert (writer.close(), Version.objects.count()) == (0, 2)


def test_lists_that_a_locked_store_never_took_are_counted(
    store, other_program, monkeypatch, capsys
):
    monkeypatch.setattr(backlog, "SILENT_GRACE_SECONDS", 0)
    writer = StoreWriter(store)
    for site in "ab":
        writer.write(record(["Ash", "Elm"], url=f"https://{site}.example/"))
    assert writer.close() == 1
    assert "the store lacks 2 lists: no answer" in capsys.readouterr().err
    other_program.rollback()
    writer.backlog.store.timeout = 60
    asyncio.run(writer.backlog.store.call(int))  # or its write would land in the next test
