import asyncio
import json
import shlex
import sqlite3
from contextlib import closing
from dataclasses import replace
from threading import Timer
from time import sleep
from unittest.mock import MagicMock, Mock

import pytest
from django.db import OperationalError, connection
from scrapy.crawler import Crawler
from scrapy.spiders import Spider
from scrapy.statscollectors import MemoryStatsCollector

from tests.helpers.records import record
from tests.store.records import save_record
from topkcrawl.cli import main
from topkcrawl.cli.store_writer import StoreWriter
from topkcrawl.config import Config
from topkcrawl.crawl.middlewares.recorder import NO_LIST, Recorder
from topkcrawl.crawl.middlewares.revalidation import Revalidation
from topkcrawl.crawl.stats import CrawlStats
from topkcrawl.crawl.store import store_of
from topkcrawl.extraction.provenance import Provenance
from topkcrawl.records import RankedList
from topkcrawl.store import backlog
from topkcrawl.store import thread as store_thread
from topkcrawl.store.thread import StoreDown, StoreSilent, StoreThread


@pytest.fixture(autouse=True)
def data_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("TOPK_DATA_DIR", str(tmp_path))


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


def test_lists_past_the_memorys_share_wait_on_disk_and_are_all_saved(
    crawler, monkeypatch, tmp_path
):
    monkeypatch.setattr(backlog, "MAX_IN_MEMORY", 2)
    waiting = Recorder.from_crawler(crawler).backlog
    lists = [record(["Ash"], id=name) for name in "abcde"]

    async def outage():
        waiting.save_and_identify = Mock(side_effect=OperationalError("down"))
        for listed in lists:
            await waiting.add(listed, ["moved"], None, Provenance("2", b"pages"))
        assert [entry.record in lists for entry in waiting.waiting] == [True] * 2 + [False] * 3
        assert (
            list(map(json.loads, next(tmp_path.rglob("*.spool")).read_bytes().splitlines()))
            == lists
        )
        waiting.save_and_identify = Mock(return_value=(Mock(), [None]))
        await waiting.close()

    asyncio.run(outage())
    assert [call.args for call in waiting.save_and_identify.call_args_list] == [
        (
            RankedList.from_dict(listed),
            ["moved"],
            None,
            Provenance("2", b"pages" if number < 2 else b""),
        )
        for number, listed in enumerate(lists)
    ]
    assert not list(tmp_path.rglob("*.spool"))


def test_one_bad_list_holds_up_no_other_and_a_part_is_not_spooled(crawler, tmp_path):
    waiting = Recorder.from_crawler(crawler).backlog
    first, *later = ((Mock(pk=pk), [None]) for pk in (1, 3, 4))
    waiting.save_and_identify = Mock(side_effect=[first, KeyError("url"), *later])

    async def save():
        for name in "abcd":
            await waiting.add(
                record(["Ash"], id=name), (), None, Provenance(is_withheld=name == "d")
            )
        await waiting.close()

    asyncio.run(save())
    assert (waiting.saved, waiting.lost) == ({1, 3, 4}, {"b"})
    assert CrawlStats(crawler.stats).losses == {"the store": (1, "KeyError('url')")}
    spooled = next(tmp_path.rglob("*.spool")).read_text().splitlines()
    assert [json.loads(line)["id"] for line in spooled] == ["b", "c"]


def test_a_list_that_an_earlier_run_of_the_job_found_is_not_marked_stale(crawler):
    recorder = Recorder(crawler)
    recorder.job = MagicMock(journal=MagicMock(earlier={"found"}))
    recorder.staleness, recorder.spider = Mock(), Mock()
    recorder.failures = dict.fromkeys(["found", "gone"], NO_LIST)
    asyncio.run(recorder.spider_closed("finished"))
    assert recorder.staleness.CrawlOutcome.call_args.args[3] == {"gone": NO_LIST}


def test_calls_behind_an_unanswered_one_fail_and_are_never_made(store, other_program, tmp_path):
    thread, later = StoreThread(store, tmp_path), Mock()

    async def two_calls():
        calls = thread.call(save_record, record(["Ash", "Elm"])), thread.call(later)
        return await asyncio.gather(*calls, return_exceptions=True)

    assert list(map(type, asyncio.run(two_calls()))) == [StoreSilent] * 2
    other_program.rollback()
    thread.timeout = 60
    assert asyncio.run(thread.call(int)) == 0
    later.assert_not_called()


def test_long_work_is_not_taken_for_silence(store, tmp_path):
    def many_statements():
        for _ in range(60):
            connection.cursor().execute("SELECT 1")
            sleep(0.02)
        return "done"

    (thread := StoreThread(store, tmp_path)).timeout = 0.8
    assert asyncio.run(thread.call(many_statements)) == "done"


def test_lists_wait_for_a_lock_that_outlasts_sqlites_own_wait(store, other_program):
    from topkcrawl.store.models import Version

    writer = StoreWriter(replace(Config.from_environment(), database_url=store))
    for site in "ab":
        writer.write(record(["Café", "₹249"], url=f"https://{site}.example/"))
    assert len(writer.backlog.waiting) == 2
    Timer(1.2, other_program.rollback).start()
    assert (writer.close(), Version.objects.count()) == (0, 2)


def test_lists_that_a_locked_store_never_took_are_counted_and_can_be_imported(
    store, other_program, monkeypatch, capsys, caplog
):
    from topkcrawl.store.models import StoredList

    monkeypatch.setattr(backlog, "SILENT_GRACE_SECONDS", 0)
    writer = StoreWriter(replace(Config.from_environment(), database_url=store))
    for site in "ab":
        writer.write(record(["Ash", "Elm"], url=f"https://{site}.example/"))
    assert writer.close() == 1
    assert "the store lacks 2 lists: no answer" in capsys.readouterr().err
    other_program.rollback()
    writer.backlog.store.timeout = 60
    asyncio.run(writer.backlog.store.call(int))  # the write that was waiting for the lock

    setting, _, *arguments = shlex.split(caplog.messages[-1].partition("you have run: ")[2])
    monkeypatch.setenv(*setting.split("=", 1))
    assert (main(arguments), StoredList.objects.count()) == (0, 2)
