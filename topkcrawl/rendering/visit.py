"""One page's visit in the browser: it is served its HTML, runs, settles and is measured."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache
from importlib.resources import files
from time import monotonic
from typing import Any, Protocol
from urllib.parse import urlsplit

from playwright.async_api import Error, Page, Request, Route
from scrapy.http import TextResponse

from topkcrawl.extraction.page.frames import UNWANTED, is_own_frame
from topkcrawl.extraction.page.limits import MAX_ITEMS
from topkcrawl.extraction.page.model import MEASUREMENTS
from topkcrawl.extraction.page.paging.controls import Control
from topkcrawl.extraction.page.text import is_shell, was_wiped

LOADED_RESOURCES = {"document", "stylesheet", "script", "xhr", "fetch"}
CSP = "content-security-policy"
# The browser loads none, but would report each picture that the page's policy forbids.
ANY_PICTURE = "img-src * data: blob:;"
# The other headers describe the transfer, or would make the browser fetch more.
KEPT_HEADERS = (CSP, "set-cookie", "x-dns-prefetch-control")
REQUEST_ENDS: tuple[Any, ...] = ("requestfinished", "requestfailed")
MAX_ELEMENTS = 200_000
MAX_FRAMES = 8
MAX_SCROLL_SECONDS = 90
POLL_SECONDS = 0.05
# Live pages are never idle. A shell has nothing to show yet, so it is given longer.
SETTLE_SECONDS = 2.0
SHELL_SETTLE_SECONDS = 5.0
SHELL_LEAST_SECONDS = 1
LATE_ANSWER_SECONDS = 3
SETTLE_SHARE, LAST_ANSWER_SHARE = 1 / 3, 2 / 3  # the most of a render's timeout that each may take


class RowLoader(Protocol):
    """Decides how far a list is made to grow, and is told if some of its rows were not read."""

    max_loads: int
    is_cut_short: bool
    lacks_virtual_rows: bool

    async def grow(
        self,
        html: str,
        ask: Callable[[Control | None], Awaitable[bool]],  # presses it, or else scrolls
        settle: Callable[[], Awaitable[str]],
    ) -> str: ...


class RenderFailed(Exception):
    """Its message is the reason under which the failure is counted."""


@cache
def script(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


async def run_script(page: Page, name: str, **options: Any) -> Any:
    """Call the function in that file, with `options` and the functions of tree.js in its scope."""
    options |= {"attribute": MEASUREMENTS, "unwantedFrame": UNWANTED.pattern}
    code = f"(options) => {{\n{script('tree.js')}\nreturn (\n{script(name)})();\n}}"
    return await page.evaluate(code, options)


async def snapshot(page: Page, *, can_wait: bool) -> str | None:
    """The measured DOM: None while the page is busy and can be waited for, "" if too large."""
    html: str | None = await run_script(
        page, "measure.js", canWait=can_wait, maxElements=MAX_ELEMENTS
    )
    return html


class Visit:
    def __init__(
        self, response: TextResponse, timeout: float, row_loader: RowLoader | None
    ) -> None:
        self.row_loader = row_loader
        self.response = response
        self.timeout = timeout
        self.html = ""
        self.tried_to_leave = asyncio.Event()
        self._followed: Page | None = None
        self._is_served = False
        self._is_growing = False
        self._may_wait = True
        self._frames = 0
        self._scrolling_ends = 0.0
        self._awaited: set[Request] = set()

    async def route(self, route: Route, request: Request) -> None:
        """Answer a request of the page: serve its HTML, load a script or style, or refuse."""
        with suppress(Error):  # the page may be closed at any moment
            if request.is_navigation_request() and not self._admits_frame(request):
                await self._navigate(route, request)
            elif self._is_served and self._may_load(request):
                if self._may_wait:
                    self._awaited.add(request)
                self._follow_requests(request.frame.page)
                await self._load(route, request)
            else:
                await route.abort()

    def end(self) -> None:
        if self._followed:
            for event in REQUEST_ENDS:
                self._followed.remove_listener(event, self._request_ended)

    def _follow_requests(self, page: Page) -> None:
        """Listen for the ends of requests. It costs time, so it begins with the first request."""
        if not self._followed:
            self._followed = page
            for event in REQUEST_ENDS:
                page.on(event, self._request_ended)

    def _request_ended(self, request: Request) -> None:
        self._awaited.discard(request)

    async def measure(self, page: Page, renew_deadline: Callable[[], None]) -> None:
        """Wait for the page to settle, load its further rows, and keep its DOM in `html`."""

        async def ask(control: Control | None) -> bool:
            renew_deadline()
            self._is_growing = self._may_wait = True
            return bool(await run_script(page, "more.js", control=control and list(control)))

        async def settle_and_scroll() -> str:
            return await self._with_virtual_rows(page, await self._settle(page), renew_deadline)

        html = await self._settle(page, began_as_shell=is_shell(self.response.text))
        if html and self.row_loader:
            self._scrolling_ends = monotonic() + MAX_SCROLL_SECONDS
            self.row_loader.is_cut_short = self.row_loader.lacks_virtual_rows = False
            html = await self._with_virtual_rows(page, html, renew_deadline)
            html = html and await self.row_loader.grow(html, ask, settle_and_scroll)
        self.html = html

    async def _with_virtual_rows(
        self, page: Page, html: str, renew_deadline: Callable[[], None]
    ) -> str:
        """The page with all the rows of its virtual lists, which draw only the rows in view."""
        assert self.row_loader
        limits = {"maxLoads": self.row_loader.max_loads, "maxRows": MAX_ITEMS}
        if not html or not await run_script(page, "virtual.js", **limits):
            return html
        self._is_growing, step = True, {"done": False}
        while not step["done"] and monotonic() < self._scrolling_ends:
            renew_deadline()
            step = await page.evaluate("topkcrawlScrolling.next()")
        self.row_loader.lacks_virtual_rows = not step.get("value")
        return await snapshot(page, can_wait=False) or ""

    async def _settle(self, page: Page, *, began_as_shell: bool = False) -> str:
        """The measured DOM, once the page's requests and scripts are done or time is up."""
        settle_time = SHELL_SETTLE_SECONDS if began_as_shell else SETTLE_SECONDS
        settle_time = min(settle_time, self.timeout * SETTLE_SHARE)
        last_answer = min(settle_time + LATE_ANSWER_SECONDS, self.timeout * LAST_ANSWER_SHARE)
        started = monotonic()
        while True:
            waited = monotonic() - started
            self._may_wait = waited < settle_time
            is_last_try = waited >= last_answer
            is_due = is_last_try or not self._awaited
            html = await snapshot(page, can_wait=self._may_wait) if is_due else None
            # Not all that an app waits for can be seen: a module that it imports, a next frame.
            is_unbuilt = began_as_shell and waited < SHELL_LEAST_SECONDS and is_shell(html or "")
            if html is not None and (is_last_try or not (self._awaited or is_unbuilt)):
                if self._awaited and self._is_growing and self.row_loader:
                    self.row_loader.is_cut_short = True  # what was asked for never came
                return html
            await asyncio.sleep(POLL_SECONDS)

    def result(self) -> str:
        if not self.html:
            raise RenderFailed("too_large")
        if was_wiped(self.response.text, self.html):
            raise RenderFailed("wiped")
        return self.html

    async def _navigate(self, route: Route, request: Request) -> None:
        is_top = request.frame.parent_frame is None
        if is_top and not self._is_served:
            self._is_served = True
            # Already decoded, so that both routes read the same text, and the site is asked once.
            body = self.response.text.encode(errors="replace")
            await route.fulfill(body=body, headers=self._headers())
            return
        if is_top and not self._is_growing:
            self.tried_to_leave.set()
        await route.abort("aborted")

    async def _load(self, route: Route, request: Request) -> None:
        if not self._is_own_intranet_host(request.url):
            await route.continue_()
            return
        try:
            await route.fulfill(response=await route.fetch(max_redirects=0))
        except Error:
            await route.abort()

    def _is_own_intranet_host(self, url: str) -> bool:
        """Whether the URL is on the page's own host, and that has a private address.

        Chromium takes a page served to it for public, and bars it from private addresses. That is
        right for every other host. Playwright fetches from this one instead.
        """
        address, page = self.response.ip_address, urlsplit(self.response.url)
        if address is None or address.is_global or self.response.meta.get("proxy"):
            return False
        is_known_as_local = address.is_loopback and page.hostname == str(address)
        return not is_known_as_local and urlsplit(url).netloc == page.netloc

    def _headers(self) -> dict[str, str]:
        headers = {"content-type": "text/html; charset=utf-8"}
        for name in KEPT_HEADERS:
            if values := self.response.headers.getlist(name):
                joiner = b"\n" if name == "set-cookie" else b", "
                headers[name] = joiner.join(values).decode("latin-1")
        if policies := headers.get(CSP):
            headers[CSP] = ",".join(ANY_PICTURE + policy for policy in policies.split(","))
        return headers

    def _admits_frame(self, request: Request) -> bool:
        if request.frame.parent_frame is None or not is_own_frame(request.url, self.response.url):
            return False
        self._frames += 1
        return self._frames <= MAX_FRAMES

    def _may_load(self, request: Request) -> bool:
        # A saved page loads the files saved beside it, and nothing from the network.
        is_on_disk = self.response.url.startswith("file:")
        is_in_reach = request.url.startswith("file:") == is_on_disk
        return is_in_reach and request.resource_type in LOADED_RESOURCES
