"""Playwright's driver, the process between us and the browser, as scrapy-playwright holds it."""

import asyncio
import logging
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from scrapy.statscollectors import StatsCollector
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

from topkcrawl.crawl import compat
from topkcrawl.rendering.browser import BrowserProvider
from topkcrawl.rendering.loops import run_in
from topkcrawl.rendering.tab import CLOSE_SECONDS

logger = logging.getLogger(__name__)

T = TypeVar("T")
CHECK_SECONDS = 2


class Driver:
    def __init__(self, handler: ScrapyPlaywrightDownloadHandler, stats: StatsCollector) -> None:
        self.handler, self.stats = handler, stats
        self._is_threaded = compat.uses_own_thread(handler)
        self._restarts = 0
        self._checking = asyncio.Lock()

    async def run(self, work: Coroutine[Any, Any, T]) -> T:
        """Playwright's objects work only in the loop that made them."""
        if not (provider := self._provider()):
            return await work
        # The handler need not cross over again, which would put its calls beyond cancelling.
        compat.use_own_thread(self.handler, False)
        return await run_in(provider.loop, self._watched(work, provider))

    async def close(self) -> None:
        compat.use_own_thread(self.handler, self._is_threaded)  # so that it ends its thread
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
                            await self._restart()
                if task.done() and (restarts == self._restarts or not task.exception()):
                    return task.result()
                if restarts != self._restarts:
                    raise ConnectionError("Playwright's driver died")
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)

    async def _restart(self) -> None:
        logger.info("Playwright's driver died; starting another")
        self.stats.inc_value("topk/driver_restarts")
        self._restarts += 1
        await compat.forget_driver(self.handler, CLOSE_SECONDS)  # the next launch starts one

    def _provider(self) -> BrowserProvider | None:
        """None where PLAYWRIGHT_BROWSER_PROVIDER names another."""
        provider = compat.provider_of(self.handler)
        return provider if isinstance(provider, BrowserProvider) else None
