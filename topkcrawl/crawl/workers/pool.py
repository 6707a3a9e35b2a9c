"""Worker processes, of which one may die and take only its own call along.

Pebble and the standard pools stand on multiprocessing, whose children either run the user's main
script again or are forked from a process with threads. Nor can they send a call to the worker
that has already parsed its page.
"""

import asyncio
import os
from collections.abc import Callable
from typing import Any, TypeVar, cast

from topkcrawl.crawl.workers.child import WorkerFailed
from topkcrawl.crawl.workers.worker import (
    Call,
    Interrupted,
    ProcessWorker,
    StartFailed,
    ThreadWorker,
    Worker,
)

T = TypeVar("T")
# A worker takes as long to start as to extract a dozen pages, so a slow crawl keeps to one.
BUSY_CALLS = 8
MAX_FAILED_STARTS = 3


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    def __init__(self, size: int, *, busy_calls: int = BUSY_CALLS, retries: int = 1) -> None:
        """With `size` 0, calls run in threads of this process.

        Another worker starts when each has `busy_calls` waiting. A worker may be killed for no
        fault of its call, which so gets `retries` more.
        """
        self.size, self.busy_calls, self.retries = size, busy_calls, retries
        self._running: list[ProcessWorker] = []
        self._threads = ThreadWorker()
        self._is_closed = False

    @classmethod
    def for_crawl(cls, size: int | None) -> "Pool":
        # Windows cannot watch a child's pipes from the event loop that Scrapy uses.
        return cls(0 if os.name == "nt" else usable_cores() if size is None else size)

    def warm_up(self) -> None:
        self._least_busy()

    async def call(self, function: Callable[..., T], *arguments: Any) -> T:
        return cast(T, await self.call_at(None, lambda _: (function, arguments)))

    async def call_at(self, preferred: Worker | None, call_for: Callable[[Worker], Call]) -> Any:
        """For a call that depends on what its worker holds already."""
        deaths = failed_starts = 0
        while True:
            worker = preferred if preferred and preferred.is_alive else self._least_busy()
            try:
                return await worker.call(call_for(worker))
            except Interrupted:
                continue
            except StartFailed:
                if (failed_starts := failed_starts + 1) == MAX_FAILED_STARTS:
                    raise
            except WorkerFailed as failure:
                if failure.reason != "worker_died" or (deaths := deaths + 1) > self.retries:
                    raise

    async def close(self) -> None:
        """Ends the workers, busy or not."""
        self._is_closed = True
        await asyncio.gather(*(worker.close() for worker in self._running))

    def _least_busy(self) -> Worker:
        if self._is_closed:
            raise WorkerFailed("worker_died")
        self._running = [worker for worker in self._running if worker.is_alive]
        are_busy = all(len(worker.waiting) >= self.busy_calls for worker in self._running)
        if are_busy and len(self._running) < self.size:
            self._running.append(ProcessWorker())
        if not self._running:
            return self._threads
        return min(self._running, key=lambda worker: len(worker.waiting))
