"""A browser page that is reused from one render to the next, in a context of its own."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from itertools import count
from typing import Any

from playwright.async_api import BrowserContext, Error, Page, Route
from playwright.async_api import Request as BrowserRequest
from scrapy import Request
from scrapy.http import TextResponse

from topkcrawl.config import Config
from topkcrawl.network.cookies import Cookie, Login
from topkcrawl.network.policy import Policy
from topkcrawl.rendering.browser import CLOSE_SECONDS
from topkcrawl.rendering.guard import BrowserGuard, ContextGuard
from topkcrawl.rendering.handler import BrowserHandler
from topkcrawl.rendering.visit import RenderFailed, RowLoader, Visit, script

LAUNCH_SECONDS = 60
WATCH_SECONDS = 0.1
REOPEN_SECONDS = 8  # for scrapy-playwright's own second try
VIEWPORT = {"width": 1280, "height": 900}
CONTEXT_NUMBERS = count(1)
FIRST_ADDRESS = "http://localhost/"  # answered by the tab itself, and never fetched


class Tab:
    def __init__(
        self,
        handler: BrowserHandler,
        guard: BrowserGuard,
        user_agent: str,
        config: Config,
        login: Login | None = None,
    ) -> None:
        self.handler, self.user_agent = handler, user_agent
        self.login = login or Login()
        self.guard = ContextGuard(guard, None)
        self.timeout, self.max_uses = config.render_timeout, config.renders_per_context
        self._page: Page | None = None
        self._uses = 0
        self._visit: Visit | None = None

    async def render(
        self,
        response: TextResponse,
        policy: Policy | None,
        row_loader: RowLoader | None,
        is_wanted: Callable[[], bool],
    ) -> str:
        """The page's measured DOM. `is_wanted` tells whether another page waits for this tab."""
        if policy != self.guard.policy:  # a context keeps the proxy that it was created with
            await self.close()
            await self.guard.close()
            self.guard = ContextGuard(self.guard.browser, policy)
        if self._uses >= self.max_uses or (self._page and self._page.is_closed()):
            await self.close()  # a context's memory only ever grows
        visit = Visit(response, self.timeout, row_loader)
        try:
            await self.open()
            self.handler.check_sandbox(response)  # the browser may have started only now
            self._uses += 1
            await self._visit_page(visit, is_wanted)
        except (Exception, asyncio.CancelledError):
            await self.close()  # it may be hung, and would fail the next page too
            raise
        finally:
            self._visit = None
            visit.end()
        return visit.result()

    async def open(self) -> None:
        """Open the tab's page if it is closed. scrapy-playwright launches the browser."""
        if self._page:
            return
        meta: dict[str, Any] = {
            "playwright": True,
            "playwright_context": f"tab-{next(CONTEXT_NUMBERS)}",
            "playwright_context_kwargs": {
                "user_agent": self.user_agent,
                **self.guard.options,
                "viewport": VIEWPORT,
                "service_workers": "block",
                "accept_downloads": False,
                "storage_state": {"origins": self.login.origins} if self.login.origins else None,
            },
            "playwright_include_page": True,
            "playwright_page_init_callback": self._prepare,
        }
        opening = self.handler.download_request(Request(FIRST_ADDRESS, meta=meta))
        try:
            async with asyncio.timeout(LAUNCH_SECONDS):
                if not await _ends_first(opening, self._until_browser_dies()):
                    raise ConnectionError("the browser died while it was opening a page")
                assert self._page
                await self.guard.watch(self._page)
                if self.login.cookies:
                    await _add_cookies(self._page.context, self.login.cookies)
        except TimeoutError:
            raise RenderFailed("timeout") from None

    async def close(self) -> None:
        page, self._page, self._uses = self._page, None, 0
        if page:
            with suppress(Exception):  # the browser may be gone
                await asyncio.wait_for(page.context.close(), CLOSE_SECONDS)

    async def _visit_page(self, visit: Visit, is_wanted: Callable[[], bool]) -> None:
        assert self._page
        page, url, has_arrived = self._page, visit.response.url, False

        def renew_deadline() -> None:
            deadline.reschedule(asyncio.get_running_loop().time() + self.timeout)

        async def load_and_measure() -> None:
            nonlocal has_arrived
            if "#" in url:  # or the last page might only be scrolled
                await page.goto("about:blank", timeout=0)
            self._visit = visit
            await page.goto(url, wait_until="commit", timeout=0)
            has_arrived = True
            await page.wait_for_load_state("domcontentloaded", timeout=0)
            await visit.measure(page, renew_deadline)
            # Its scripts must not run on. Leaving is thorough, but costs as much as a small page.
            await (page.evaluate("topkcrawlHalt()") if is_wanted() else page.goto("about:blank"))

        try:
            async with asyncio.timeout(self.timeout) as deadline:
                if not await _ends_first(load_and_measure(), visit.tried_to_leave.wait()):
                    raise RenderFailed("navigated_away")
        except TimeoutError:
            if self._uses > 1 and not has_arrived:
                raise ConnectionError("the page before this one held the tab") from None
            raise RenderFailed("timeout") from None

    async def _until_browser_dies(self) -> None:
        """Return once the browser is dead. A call for a new page would never be answered then."""
        browser = None
        while browser is None or browser.is_connected():
            browser = browser or getattr(self.handler, "browser", None)
            await asyncio.sleep(WATCH_SECONDS)
        await asyncio.sleep(REOPEN_SECONDS)

    async def _prepare(self, page: Page, _request: Request) -> None:
        self._page = page
        watch = script("watch.js")
        # If the browser has died, the handler's next step says so. Here it would log a traceback.
        with suppress(Exception):
            await page.context.route("**", _refuse)  # reached by pop-ups alone
            await page.add_init_script(watch)
            await page.route("**", self._route)

    async def _route(self, route: Route, request: BrowserRequest) -> None:
        if self._visit:
            await self._visit.route(route, request)
        elif not self._uses:
            with suppress(Exception):
                await route.fulfill(body="<link rel=icon href=data:,>", content_type="text/html")
        else:
            await _refuse(route)


async def _add_cookies(context: BrowserContext, cookies: list[Cookie]) -> None:
    """Add the cookies that the browser takes. It refuses a whole batch for one that is invalid."""
    batch: Any = [
        {name: getattr(cookie, name) for name in ("name", "value", "domain", "path", "expires")}
        | {
            "secure": cookie.is_secure,
            "httpOnly": cookie.is_http_only,
            "sameSite": cookie.same_site,
        }
        for cookie in cookies
    ]
    try:
        await context.add_cookies(batch)
    except Error:
        if half := len(cookies) // 2:
            await _add_cookies(context, cookies[:half])
            await _add_cookies(context, cookies[half:])


async def _ends_first(work: Coroutine[Any, Any, Any], rival: Coroutine[Any, Any, Any]) -> bool:
    """Run both until one ends, and return whether `work` did. Its exception is raised."""
    tasks = asyncio.create_task(work), asyncio.create_task(rival)
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        if tasks[1].done():
            return False
        tasks[0].result()
        return True
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _refuse(route: Route) -> None:
    with suppress(Exception):
        await route.abort("aborted")
