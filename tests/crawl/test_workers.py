import asyncio
import gc
import os
import signal
import time

import psutil
import pytest

from tests.mockserver.pages import CITIES, list_page
from topkcrawl.extraction import Extraction, NoList, Options
from topkcrawl.page.source import Source
from topkcrawl.workers import desk
from topkcrawl.workers.pool import PageItem, Workers

STEPS = (Extraction.recognise_title, Extraction.pick_candidates, Extraction.rank_candidates)


def with_workers(scenario, most=1):
    async def run():
        workers = Workers(most)
        try:
            return await scenario(workers)
        finally:
            await workers.close()

    return asyncio.run(run())


def new_page(workers):
    return PageItem(Source("http://a.test/", list_page()), Options(), workers)


@pytest.mark.parametrize("most", [0, 1])
def test_the_steps_run_in_a_child_unless_there_are_no_workers(most):
    async def scenario(workers):
        page = new_page(workers)
        for step in STEPS:
            await page.take(step)
        return await page.take(Extraction.extract_content), await workers.call(os.getpid)

    ranked, pid = with_workers(scenario, most)
    assert [item.name for item in ranked.items] == CITIES
    assert (pid == os.getpid()) is (most == 0)
    assert most == 0 or not psutil.pid_exists(pid)


def test_a_killed_worker_loses_no_page_and_a_finished_page_is_forgotten():
    async def scenario(workers):
        pages = [new_page(workers) for _ in range(3)]
        for step in STEPS:
            await asyncio.gather(*(page.take(step) for page in pages))
        os.kill(await workers.call(os.getpid), signal.SIGKILL)
        lists = await asyncio.gather(*(page.take(Extraction.extract_content) for page in pages))
        held = f"len(__import__('sys').modules[{desk.__name__!r}].extractions)"
        before = await workers.call(eval, held)
        pages.clear()
        gc.collect()
        await asyncio.sleep(0)
        return [len(ranked.items) for ranked in lists], before, await workers.call(eval, held)

    assert with_workers(scenario) == ([len(CITIES)] * 3, 3, 0)


def test_a_call_past_a_cap_is_refused_by_name_and_the_next_is_answered():
    async def scenario(workers):
        return await asyncio.gather(
            workers.call(bytearray, desk.MAX_MEMORY),
            workers.call(signal.raise_signal, signal.SIGPROF),  # as when its time is up
            workers.call(os._exit, 1),
            workers.call(time.sleep, 0),
            workers.call(signal.getitimer, signal.ITIMER_PROF),
            return_exceptions=True,
        )

    *refusals, slept, (seconds_left, _) = with_workers(scenario)
    assert all(isinstance(refusal, NoList) for refusal in refusals)
    assert [refusal.reason for refusal in refusals] == ["out_of_memory", "too_slow", "worker_died"]
    assert slept is None
    assert seconds_left == pytest.approx(desk.MAX_CPU_SECONDS, abs=1)
