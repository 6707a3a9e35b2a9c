"""A browser page that is reused from one render to the next, in a context of its own."""

import asyncio
from contextlib import suppress
from itertools import count
from typing import Any

from playwright.async_api import Page, Route
from playwright.async_api import Request as BrowserRequest
from scrapy import Request
from scrapy.http import TextResponse
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler
from scrapy_playwright.page import PageMethod

from topkcrawl.crawl.rendering.more import Growth
from topkcrawl.crawl.rendering.visit import RenderFailed, Visit, script

LAUNCH_SECONDS = 60
CLOSE_SECONDS = 10
WATCH_SECONDS = 0.1
REOPEN_SECONDS = 8  # for scrapy-playwright's own second try
VIEWPORT = {"width": 1280, "height": 900}
CONTEXT_NUMBERS = count(1)


class Tab:
    def __init__(
        self,
        handler: ScrapyPlaywrightDownloadHandler,
        context_options: dict[str, Any],
        timeout: float,
        uses: int,
    ) -> None:
        self.handler = handler
        self.context_options = context_options
        self.timeout = timeout
        self.max_uses = uses
        self._page: Page | None = None
        self._context_name = ""
        self._uses = 0
        self._is_opening = False
        self._visit: Visit
        self._deadline: asyncio.Timeout

    async def render(self, response: TextResponse, growth: Growth | None) -> str:
        if self._uses >= self.max_uses:
            await self.close()  # a context's memory only ever grows
        if self._page is None:
            self._context_name = f"tab-{next(CONTEXT_NUMBERS)}"
        self._uses += 1
        self._visit = Visit(response, self.timeout, growth)
        try:
            await self._run(self._request(response.url))
        except Exception:
            await self.close()  # it may be hung, and would fail the next page too
            raise
        return self._visit.result()

    async def close(self) -> None:
        page, self._page, self._uses = self._page, None, 0
        if page:
            with suppress(Exception):  # the browser may be gone
                await asyncio.wait_for(page.context.close(), CLOSE_SECONDS)

    async def _run(self, request: Request) -> None:
        download = asyncio.create_task(self.handler.download_request(request))
        leaving = asyncio.create_task(self._visit.tried_to_leave.wait())
        self._is_opening = True
        tasks = (download, leaving, stranded := asyncio.create_task(self._until_stranded()))
        try:
            async with asyncio.timeout(LAUNCH_SECONDS) as self._deadline:
                await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            if leaving.done():
                raise RenderFailed("navigated_away")
            if stranded.done() and not download.done():
                raise ConnectionError("the browser died while it was opening a page")
            download.result()
        except TimeoutError:
            raise RenderFailed("timeout") from None
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _until_stranded(self) -> None:
        """Playwright never answers a call for a new page if the browser dies during it."""
        browser = None
        while browser is None or browser.is_connected():
            browser = browser or getattr(self.handler, "browser", None)
            await asyncio.sleep(WATCH_SECONDS)
        await asyncio.sleep(REOPEN_SECONDS)
        if not self._is_opening:
            await asyncio.Future()

    def _request(self, url: str) -> Request:
        meta: dict[str, Any] = {
            "playwright": True,
            "playwright_context": self._context_name,
            "playwright_context_kwargs": {
                **self.context_options,
                "viewport": VIEWPORT,
                "service_workers": "block",
                "accept_downloads": False,
            },
            "playwright_page": self._page,
            "playwright_include_page": True,
            "playwright_page_init_callback": self._prepare,
            "playwright_page_goto_kwargs": {"wait_until": "domcontentloaded", "timeout": 0},
            "playwright_page_methods": [PageMethod(self._visit.measure, self._renew_deadline)],
        }
        return Request(url, meta=meta)

    def _renew_deadline(self) -> None:
        self._deadline.reschedule(asyncio.get_running_loop().time() + self.timeout)

    async def _prepare(self, page: Page, _request: Request) -> None:
        self._is_opening = False
        self._renew_deadline()
        self._visit.restart()
        is_new, self._page = page is not self._page, page
        if is_new:
            page.on("requestfinished", self._request_ended)
            page.on("requestfailed", self._request_ended)
            await page.context.route("**", _refuse)  # reached by pop-ups alone
            await page.add_init_script(script("watch.js"))
        await page.route("**", self._visit.route)

    def _request_ended(self, request: BrowserRequest) -> None:
        self._visit.request_ended(request)


async def _refuse(route: Route) -> None:
    with suppress(Exception):
        await route.abort()
