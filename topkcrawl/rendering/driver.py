"""Playwright's driver, the process between us and the browser, as scrapy-playwright holds it."""

import asyncio
import logging
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

from topkcrawl.rendering.browser import BrowserProvider
from topkcrawl.rendering.loops import run_in
from topkcrawl.rendering.tab import CLOSE_SECONDS

logger = logging.getLogger(__name__)

T = TypeVar("T")
CHECK_SECONDS = 2


class Driver:
    def __init__(self, handler: ScrapyPlaywrightDownloadHandler) -> None:
        self.handler = handler
        self._is_threaded = handler.config.use_threaded_loop
        self._restarts = 0
        self._checking = asyncio.Lock()

    async def run(self, work: Coroutine[Any, Any, T]) -> T:
        """Playwright's objects work only in the loop that made them."""
        if not (provider := self._provider()):
            return await work
        # The handler need not cross over again, which would put its calls beyond cancelling.
        self.handler.config.use_threaded_loop = False
        return await run_in(provider.loop, self._watched(work, provider))

    async def close(self) -> None:
        self.handler.config.use_threaded_loop = self._is_threaded  # so that it ends its thread
        with suppress(Exception):  # a browser that died has nothing left to close
            await asyncio.wait_for(self.handler.close(), CLOSE_SECONDS)

    async def _watched(self, work: Coroutine[Any, Any, T], provider: BrowserProvider) -> T:
        """A dead driver fails some calls, and leaves others waiting for ever."""
        task, restarts = asyncio.create_task(work), self._restarts
        try:
            while True:
                await asyncio.wait([task], timeout=CHECK_SECONDS)
                if not task.done() or task.exception():
                    async with self._checking:
                        if await provider.has_lost_driver():
                            await self._forget(provider)
                if task.done() and (restarts == self._restarts or not task.exception()):
                    return task.result()
                if restarts != self._restarts:
                    raise ConnectionError("Playwright's driver died")
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)

    async def _forget(self, provider: BrowserProvider) -> None:
        """scrapy-playwright hears of a browser's death from the driver, so never of this one."""
        logger.info("Playwright's driver died; starting another")
        self.handler.stats.inc_value("topk/driver_restarts")
        self._restarts += 1
        async with self.handler.browser_launch_lock:
            with suppress(Exception):
                await asyncio.wait_for(provider.close(), CLOSE_SECONDS)
            provider.browser_type = None  # the next launch starts a driver
            with suppress(AttributeError):
                del self.handler.browser
            if self.handler.config.max_contexts:
                for _ in self.handler.context_wrappers:
                    self.handler.context_semaphore.release()
            self.handler.context_wrappers.clear()

    def _provider(self) -> BrowserProvider | None:
        """None where PLAYWRIGHT_BROWSER_PROVIDER names another."""
        provider = getattr(self.handler, "browser_provider", None)
        return provider if isinstance(provider, BrowserProvider) else None
