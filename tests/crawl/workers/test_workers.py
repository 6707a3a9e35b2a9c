import asyncio
import os
import signal
import time
from functools import partial

import psutil
import pytest

from tests.helpers.waiting import wait_for
from tests.mockserver.pages import CITIES, list_page
from topkcrawl.crawl.workers import steps, worker
from topkcrawl.crawl.workers.extractor import Extractor
from topkcrawl.crawl.workers.pool import Pool
from topkcrawl.crawl.workers.steps import ParsedPage
from topkcrawl.crawl.workers.worker import WorkerFailed
from topkcrawl.extraction.options import Options
from topkcrawl.items import Source


def with_pool(scenario):
    with Pool(1) as pool:
        return asyncio.run(scenario(pool))


def executor(size):
    return Pool(size, busy_calls=1, retries=0)


async def best_of(extractor, source):
    candidates = await extractor.run(ParsedPage.candidates, source)
    return await extractor.run(ParsedPage.ranking, source, candidates)


def test_the_steps_run_in_a_child():
    async def scenario(pool):
        extractor, source = Extractor(pool, Options()), Source("http://a.test/", list_page())
        [ranked] = await extractor.run(ParsedPage.content, source, await best_of(extractor, source))
        return ranked, await pool.call(os.getpid)

    ranked, pid = with_pool(scenario)
    assert [item.name for item in ranked.items] == CITIES
    assert not psutil.pid_exists(pid)


def test_a_killed_worker_loses_no_page_and_a_finished_page_is_forgotten():
    async def scenario(pool):
        extractor = Extractor(pool, Options())
        sources = [Source("http://a.test/", list_page()) for _ in range(3)]
        bests = [await best_of(extractor, source) for source in sources]
        os.kill(await pool.call(os.getpid), signal.SIGKILL)
        lists = await asyncio.gather(
            *map(partial(extractor.run, ParsedPage.content), sources, bests)
        )
        held = f"len(__import__('sys').modules[{steps.__name__!r}]._pages)"
        before = await pool.call(eval, held)
        sources.clear()
        await asyncio.sleep(0)
        wait_for(lambda: pool.submit(eval, held).result() == 0, seconds=20)
        return [len(ranked.items) for [ranked] in lists], before

    assert with_pool(scenario) == ([len(CITIES)] * 3, 3)


def test_a_call_past_a_cap_is_refused_by_name_and_the_next_is_answered():
    async def scenario(pool):
        return await asyncio.gather(
            pool.call(bytearray, worker.MAX_MEMORY),
            pool.call(signal.raise_signal, signal.SIGPROF),  # as when its time is up
            pool.call(os._exit, 1),
            pool.call(time.sleep, 0),
            pool.call(signal.getitimer, signal.ITIMER_PROF),
            return_exceptions=True,
        )

    *refusals, slept, (seconds_left, _) = with_pool(scenario)
    assert all(isinstance(refusal, WorkerFailed) for refusal in refusals)
    assert [refusal.reason for refusal in refusals] == ["out_of_memory", "too_slow", "worker_died"]
    assert slept is None
    assert seconds_left == pytest.approx(worker.MAX_CPU_SECONDS, abs=1)


def test_a_death_or_an_error_fails_only_its_own_task():
    with executor(2) as pool:
        deadly, raising = pool.submit(signal.raise_signal, signal.SIGKILL), pool.submit(int, "x")
        unpicklable = pool.submit(exec, "raise ValueError(lambda: 0)")
        assert [pool.submit(abs, -n).result() for n in range(4)] == [0, 1, 2, 3]
        assert isinstance(deadly.exception(), WorkerFailed)
        assert isinstance(raising.exception(), ValueError)
        assert str(unpicklable.exception()).startswith("ValueError(<function")


def test_a_worker_that_died_idle_is_replaced_and_leaving_ends_a_busy_one():
    with executor(1) as pool:
        first = pool.submit(os.getpid).result()
        os.kill(first, signal.SIGKILL)
        os.waitid(
            os.P_PID, first, os.WEXITED | os.WNOWAIT
        )  # until it has ended, without reaping it
        second = pool.submit(os.getpid).result()
        busy, queued = pool.submit(time.sleep, 600), pool.submit(time.sleep, 600)
    assert first != second
    assert not psutil.pid_exists(second)
    assert isinstance(busy.exception(10), WorkerFailed)
    assert isinstance(queued.exception(10), WorkerFailed)


def test_a_slow_task_holds_up_no_other():
    with executor(2) as pool:
        slow = pool.submit(time.sleep, 600)
        assert [task.result(60) for task in [pool.submit(abs, -1) for _ in range(5)]] == [1] * 5
        assert not slow.done()


def test_workers_that_cannot_start_end_the_run(monkeypatch):
    monkeypatch.setattr("sys.executable", "false")
    with executor(1) as pool, pytest.raises(OSError, match="end as they start"):
        pool.submit(abs, 1).result()
