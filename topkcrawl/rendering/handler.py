"""scrapy-playwright's download handler, made to survive the death of Playwright's driver.

The driver is the process between us and the browser. This class uses private names of its base,
so pyproject.toml caps scrapy-playwright at the version tested.
"""

import asyncio
import logging
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from playwright.async_api import Browser, Page
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy_playwright import handler

from topkcrawl.rendering.browser import CLOSE_SECONDS, BrowserProvider
from topkcrawl.rendering.loops import T, run_in

logger = logging.getLogger(__name__)

CHECK_SECONDS = 2


class BrowserHandler(handler.ScrapyPlaywrightDownloadHandler):  # type: ignore[misc]
    browser: Browser
    browser_provider: Any = None  # set when the engine starts; a user may have named another class

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        # Scrapy filters its log late. The base class would describe each request of a page first.
        handler.logger.setLevel(crawler.settings["LOG_LEVEL"])
        self._is_threaded = self.config.use_threaded_loop  # as on Windows
        self._restarts = 0
        self._checking = asyncio.Lock()

    async def run(self, work: Coroutine[Any, Any, T]) -> T:
        """Run `work` in Playwright's event loop, and restart the driver if it dies meanwhile."""
        if not isinstance(self.browser_provider, BrowserProvider):
            return await work
        # The base class need not cross over again, which would put its calls beyond cancelling.
        self.config.use_threaded_loop = False
        return await run_in(self.browser_provider.loop, self._watched(work))

    def check_sandbox(self, page: Response) -> None:
        """Raise NoSandbox if the browser is known to be unsafe for the page."""
        if isinstance(self.browser_provider, BrowserProvider):
            self.browser_provider.sandbox.check(page)

    async def close(self) -> None:
        self.config.use_threaded_loop = self._is_threaded  # so that the thread is ended
        with suppress(Exception):  # a browser that died has nothing left to close
            await asyncio.wait_for(super().close(), CLOSE_SECONDS)

    async def _create_page(self, **arguments: Any) -> Page:
        page: Page = await super()._create_page(**arguments)
        # While anything listens, Playwright reports every picture that a page is refused.
        page.remove_listener("request", self._increment_request_stats)
        page.remove_listener("response", self._increment_response_stats)
        return page

    async def _watched(self, work: Coroutine[Any, Any, T]) -> T:
        """Await `work` while checking the driver, whose death leaves some calls waiting forever."""
        task, restarts = asyncio.create_task(work), self._restarts
        try:
            while True:
                await asyncio.wait([task], timeout=CHECK_SECONDS)
                if not task.done() or task.exception():
                    async with self._checking:
                        if await self.browser_provider.has_lost_driver():
                            await self._forget_driver()
                if task.done() and (restarts == self._restarts or not task.exception()):
                    return task.result()
                if restarts != self._restarts:
                    raise ConnectionError("Playwright's driver died")
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)

    async def _forget_driver(self) -> None:
        """Drop the dead driver with its browser and contexts. The next launch starts new ones."""
        logger.info("Playwright's driver died; starting another")
        self.stats.inc_value("topk/driver_restarts")
        self._restarts += 1
        async with self.browser_launch_lock:
            with suppress(Exception):
                await asyncio.wait_for(self.browser_provider.close(), CLOSE_SECONDS)
            self.browser_provider.browser_type = None
            with suppress(AttributeError):
                del self.browser
            if self.config.max_contexts:
                for _ in self.context_wrappers:
                    self.context_semaphore.release()
            self.context_wrappers.clear()
