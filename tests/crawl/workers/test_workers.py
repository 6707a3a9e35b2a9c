import asyncio
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from tests.mockserver.pages import CITIES, list_page
from topkcrawl.crawl.workers import child, steps
from topkcrawl.crawl.workers.child import WorkerFailed
from topkcrawl.crawl.workers.executor import PoolExecutor
from topkcrawl.crawl.workers.extractor import Extractor
from topkcrawl.crawl.workers.pool import Pool
from topkcrawl.extraction.options import Options
from topkcrawl.items import Source

UNGUARDED_SCRIPT = """import os, signal
from topkcrawl.crawl.workers.executor import PoolExecutor
print(PoolExecutor(1).submit(os.getpid).result(), flush=True)
os.kill(os.getpid(), signal.SIGKILL)"""


def with_pool(scenario, size=1):
    async def run():
        pool = Pool(size)
        try:
            return await scenario(pool)
        finally:
            await pool.close()

    return asyncio.run(run())


async def best_of(extractor, source):
    return (await extractor.ranking(source, await extractor.candidates(source)))[0]


def wait_for_end(pid):
    with suppress(psutil.NoSuchProcess):
        for _ in range(1000):
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return
            time.sleep(0.01)
        pytest.fail("the worker is still running")


@pytest.mark.parametrize("size", [0, 1])
def test_the_steps_run_in_a_child_unless_there_are_no_workers(size):
    async def scenario(pool):
        extractor, source = Extractor(pool, Options()), Source("http://a.test/", list_page())
        ranked = await extractor.content(source, await best_of(extractor, source))
        return ranked, await pool.call(os.getpid)

    ranked, pid = with_pool(scenario, size)
    assert [item.name for item in ranked.items] == CITIES
    assert (pid == os.getpid()) is (size == 0)
    assert size == 0 or not psutil.pid_exists(pid)


def test_a_killed_worker_loses_no_page_and_a_finished_page_is_forgotten():
    async def scenario(pool):
        extractor = Extractor(pool, Options())
        sources = [Source("http://a.test/", list_page()) for _ in range(3)]
        bests = [await best_of(extractor, source) for source in sources]
        os.kill(await pool.call(os.getpid), signal.SIGKILL)
        lists = await asyncio.gather(*map(extractor.content, sources, bests))
        held = f"len(__import__('sys').modules[{steps.__name__!r}]._pages)"
        before = await pool.call(eval, held)
        sources.clear()
        await asyncio.sleep(0)
        return [len(ranked.items) for ranked in lists], before, await pool.call(eval, held)

    assert with_pool(scenario) == ([len(CITIES)] * 3, 3, 0)


def test_a_call_past_a_cap_is_refused_by_name_and_the_next_is_answered():
    async def scenario(pool):
        return await asyncio.gather(
            pool.call(bytearray, child.MAX_MEMORY),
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
    assert seconds_left == pytest.approx(child.MAX_CPU_SECONDS, abs=1)


def test_a_death_or_an_error_fails_only_its_own_task():
    with PoolExecutor(2) as pool:
        deadly, raising = pool.submit(signal.raise_signal, signal.SIGKILL), pool.submit(int, "x")
        unpicklable = pool.submit(exec, "raise ValueError(lambda: 0)")
        assert [pool.submit(abs, -n).result() for n in range(4)] == [0, 1, 2, 3]
        assert isinstance(deadly.exception(), WorkerFailed)
        assert isinstance(raising.exception(), ValueError)
        assert str(unpicklable.exception()).startswith("ValueError(<function")


def test_a_worker_that_died_idle_is_replaced_and_leaving_ends_a_busy_one():
    with PoolExecutor(1) as pool:
        first = pool.submit(os.getpid).result()
        os.kill(first, signal.SIGKILL)
        wait_for_end(first)
        second = pool.submit(os.getpid).result()
        busy, queued = pool.submit(time.sleep, 600), pool.submit(time.sleep, 600)
    assert first != second
    assert not psutil.pid_exists(second)
    assert busy.done() and queued.done()


def test_workers_that_cannot_start_end_the_run(monkeypatch):
    monkeypatch.setattr("sys.executable", "false")
    with PoolExecutor(1) as pool, pytest.raises(OSError, match="end as they start"):
        pool.submit(abs, 1).result()


def test_a_worker_does_not_run_the_main_script_and_ends_with_a_killed_parent(tmp_path):
    (script := tmp_path / "unguarded.py").write_text(UNGUARDED_SCRIPT)
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=60)
    (pid,) = done.stdout.split()
    assert not done.stderr
    wait_for_end(int(pid))
