"""The pool behind the standard `submit`, for code that has no event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from threading import Thread
from typing import Any, TypeVar

from topkcrawl.crawl.workers.pool import Pool

T = TypeVar("T")


class PoolExecutor(Executor):
    """A task may take minutes, so none waits behind another, and none is repeated unasked."""

    def __init__(self, size: int) -> None:
        self._pool = Pool(size, busy_calls=1, retries=0)
        self._idle = asyncio.Semaphore(size)
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def submit(self, function: Callable[..., T], /, *arguments: Any, **keywords: Any) -> Future[T]:
        task = partial(function, *arguments, **keywords)
        return asyncio.run_coroutine_threadsafe(self._call(task), self._loop)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Always ends the tasks under way, so that Ctrl-C does not wait for an archive."""
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _call(self, task: Callable[[], T]) -> T:
        async with self._idle:
            return await self._pool.call(task)

    async def _close(self) -> None:
        await self._pool.close()
        unfinished = asyncio.all_tasks() - {asyncio.current_task()}
        await asyncio.gather(*unfinished, return_exceptions=True)
