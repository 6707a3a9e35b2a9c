"""The workers of one crawl, and the pages that are being extracted in them."""

import asyncio
import os
import weakref
from collections.abc import Callable
from itertools import count
from typing import Any, TypeVar, cast

from topkcrawl.extraction import Extraction, NoList, Options
from topkcrawl.page.source import Source
from topkcrawl.workers import desk
from topkcrawl.workers.worker import Interrupted, Worker

T = TypeVar("T")
# A worker takes as long to start as to extract a dozen pages, so a slow crawl keeps to one.
BUSY_CALLS = 8
KEYS = count()


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    def __init__(self, most: int | None) -> None:
        """With `most` 0, calls run in threads of this process."""
        # Windows cannot watch a child's pipes from the event loop that Scrapy uses.
        self.most = 0 if os.name == "nt" else usable_cores() if most is None else most
        self.running: list[Worker] = []

    def least_busy(self) -> Worker | None:
        self.running = [worker for worker in self.running if worker.is_alive]
        are_busy = all(len(worker.waiting) >= BUSY_CALLS for worker in self.running)
        if are_busy and len(self.running) < self.most:
            self.running.append(Worker())
        return min(self.running, key=lambda worker: len(worker.waiting), default=None)

    async def call(self, function: Callable[..., T], *arguments: Any) -> T:
        return cast(T, await self.attempt(self.least_busy, lambda _: (function, *arguments)))

    async def attempt(
        self,
        choose: Callable[[], Worker | None],
        call_for: Callable[[Worker | None], tuple[Any, ...]],
    ) -> Any:
        """A worker may be killed for no fault of its page, which so gets a second one."""
        has_died = False
        while worker := choose():
            try:
                return await worker.call(*call_for(worker))
            except Interrupted:
                continue
            except NoList as no_list:
                if no_list.reason != "worker_died" or has_died:
                    raise
                has_died = True
        function, *arguments = call_for(None)
        result = await asyncio.to_thread(desk.answer, function, tuple(arguments))
        if isinstance(result, Exception):
            raise result
        return result

    async def close(self) -> None:
        await asyncio.gather(*(worker.close() for worker in self.running))


class PageItem:
    """What the spider yields. Its DOM and candidates stay in one worker from step to step."""

    def __init__(self, source: Source, options: Options, workers: Workers) -> None:
        self.source, self.options, self._workers = source, options, workers
        self._key = next(KEYS)
        self._worker: Worker | None = None
        self._done: list[desk.Step] = []

    def __repr__(self) -> str:
        return f"<PageItem {self.source.url}>"

    async def take(self, step: Callable[[Extraction], T]) -> T:
        """Applies a step to the page's Extraction."""

        def call_for(worker: Worker | None) -> tuple[Any, ...]:
            if self._done and worker is self._worker:
                return desk.take_steps, self._key, [step], None
            self._worker = worker
            weakref.finalize(self, _forget, worker, self._key).atexit = False
            page = self.source, self.options
            return desk.take_steps, self._key, [*self._done, step], page

        result = await self._workers.attempt(self._own_worker, call_for)
        self._done.append(step)
        return cast(T, result)

    def _own_worker(self) -> Worker | None:
        is_usable = self._worker and self._worker.is_alive
        return self._worker if is_usable else self._workers.least_busy()


def _forget(worker: Worker | None, key: int) -> None:
    if worker is None:
        desk.forget(key)
    elif worker.is_alive and not worker.loop.is_closed():
        # The collector may call this from any thread, and in the middle of another call.
        worker.loop.call_soon_threadsafe(worker.send, desk.forget, (key,))
