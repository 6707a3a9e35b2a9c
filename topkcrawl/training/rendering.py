"""Lays saved pages out in Chromium as a crawl would measure them, with no scripts or network."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from playwright.async_api import Browser, Error, Page, Request, Route, async_playwright

from topkcrawl.config import Config
from topkcrawl.rendering.browser import BROWSER_FLAGS, CLOSE_SECONDS, NoBrowser, program
from topkcrawl.rendering.sandbox import Sandbox
from topkcrawl.rendering.tab import VIEWPORT
from topkcrawl.rendering.visit import snapshot

ADDRESS = "http://saved.invalid/"  # answered by the tab itself
# A policy, since turning scripts off would show what is in <noscript>, which a crawl never sees.
HEADERS = {
    "content-type": "text/html; charset=utf-8",
    "content-security-policy": "default-src 'none'; style-src 'unsafe-inline' data:",
}
OFFLINE_FLAGS = ("--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server")
PAGE_SECONDS = 30


def render_pages(htmls: Sequence[str]) -> list[str | None]:
    """Each page's measured DOM. None for a page that fails, and for all without a browser."""
    return asyncio.run(_render_pages(htmls)) if htmls else []


async def _render_pages(htmls: Sequence[str]) -> list[str | None]:
    chosen = Config.from_environment().browser_path
    rendered: list[str | None] = []
    async with async_playwright() as playwright:
        with suppress(NoBrowser, Error):  # from a launch
            path = program(playwright.chromium, chosen)
            options: dict[str, Any] = {
                "executable_path": path,
                "args": [*BROWSER_FLAGS, *OFFLINE_FLAGS],
            }
            sandbox = Sandbox()
            while len(rendered) < len(htmls):
                browser = await sandbox.launch(
                    options, lambda: playwright.chromium.launch(**options)
                )
                rendered += await _render_until_failure(browser, htmls[len(rendered) :])
                with suppress(Error, TimeoutError):
                    await asyncio.wait_for(browser.close(), CLOSE_SECONDS)
    return rendered + [None] * (len(htmls) - len(rendered))


async def _render_until_failure(browser: Browser, htmls: Sequence[str]) -> list[str | None]:
    """A page that fails may have hung the tab, or killed the browser."""
    tab = await browser.new_page()
    await tab.set_viewport_size({"width": VIEWPORT["width"], "height": VIEWPORT["height"]})
    rendered: list[str | None] = []
    for html in htmls:
        try:
            rendered.append(await asyncio.wait_for(_render(tab, html), PAGE_SECONDS))
        except (Error, TimeoutError):
            return [*rendered, None]
    return rendered


async def _render(tab: Page, html: str) -> str | None:
    bodies = [html.encode(errors="replace")]

    async def answer(route: Route, request: Request) -> None:
        with suppress(Error):
            if bodies and request.url == ADDRESS:
                await route.fulfill(body=bodies.pop(), headers=HEADERS)
            else:
                await route.abort("aborted")  # so that a page which refreshes stays where it is

    async with await tab.route("**", answer):
        await tab.goto(ADDRESS, timeout=0)
        return await snapshot(tab, can_wait=False) or None
