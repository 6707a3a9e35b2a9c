"""Renders fetched pages in a few browser tabs, through scrapy-playwright.

The handler is called directly and not through the downloader: a render asks the site for no
page, so it takes no download slot and waits for no delay, and only HTML can reach it.
"""

import asyncio
import logging

from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, TextResponse

from topkcrawl.config import Config, guard_mode
from topkcrawl.network.cookies import Login
from topkcrawl.network.policy import Policy
from topkcrawl.rendering import RENDER_FAILED, RENDERED
from topkcrawl.rendering.browser import BROWSER_FLAGS, BrowserProvider, NoBrowser, configure
from topkcrawl.rendering.guard import BrowserGuard, policy_for_page
from topkcrawl.rendering.handler import BrowserHandler
from topkcrawl.rendering.sandbox import NoSandbox
from topkcrawl.rendering.tab import Tab
from topkcrawl.rendering.visit import RenderFailed, RowLoader

logger = logging.getLogger(__name__)

ATTEMPTS = 3
RELAUNCH_SECONDS = 0.5


class Renderer:
    def __init__(self, crawler: Crawler, config: Config, login: Login | None = None) -> None:
        """Create it before the engine starts, since the handler gets ready on that signal."""
        self.stats = crawler.stats
        self.handler = BrowserHandler(crawler)
        configure(self.handler.config, config, BROWSER_FLAGS)
        # Ctrl-C lets the renders under way finish.
        self.handler.config.launch_options["handle_sigint"] = False
        is_strict = guard_mode(crawler.settings) == "strict"
        guard = BrowserGuard(self.handler.config, is_strict=is_strict, stats=self.stats)
        is_named = crawler.settings["PLAYWRIGHT_BROWSER_PROVIDER"]
        if is_named and self.handler.browser_provider_cls is not BrowserProvider and not is_strict:
            guard.can_use_proxy = False  # the user's provider may connect to a remote browser
        user_agent = crawler.settings["USER_AGENT"]
        self.has_browser = True
        self.waiting = 0  # renders that have no tab yet
        # Last in, first out: a slow crawl keeps to one tab, and never opens the others.
        self.tabs: asyncio.LifoQueue[Tab] = asyncio.LifoQueue()
        self.all_tabs = [
            Tab(self.handler, guard, user_agent, config, login) for _ in range(config.render_tabs)
        ]
        for tab in self.all_tabs:
            self.tabs.put_nowait(tab)

    async def missing_browser(self) -> str | None:
        """Start the browser now. Returns what to do about it if there is none."""
        try:
            empty = HtmlResponse("http://localhost/", body=b"<link rel=icon href=data:,>")
            await self._render(empty, None)
        except NoBrowser as error:
            return str(error)
        except RenderFailed as failure:
            logger.debug("The browser started, but failed an empty page: %s", failure)
        return None

    async def render(
        self, response: TextResponse, policy: Policy, row_loader: RowLoader | None = None
    ) -> str | None:
        """The page's DOM with each element's layout, or None if it could not be rendered."""
        try:
            self.handler.check_sandbox(response)
            page_policy = await policy_for_page(response.url, policy)
            html = await self._render(response, page_policy, row_loader)
        except NoSandbox as error:
            reason = "no_sandbox"
            if not self.stats.get_value(RENDER_FAILED + reason):
                logger.warning("%s", error)
        except NoBrowser as error:
            if self.has_browser:
                logger.warning("Estimating layout and running no scripts: %s", error)
            self.has_browser, reason = False, "no_browser"
        except RenderFailed as failure:
            reason = str(failure)
            logger.info("Using the plain HTML of %s: %s", response.url, reason)
        else:
            self.stats.inc_value(RENDERED)
            return html
        self.stats.inc_value(RENDER_FAILED + reason)
        return None

    async def close(self) -> None:
        for tab in self.all_tabs:
            await self.handler.run(tab.guard.close())
        await self.handler.close()

    async def _render(
        self, response: TextResponse, policy: Policy | None, row_loader: RowLoader | None = None
    ) -> str:
        """Render in the next free tab, and try again if the browser itself fails."""
        self.waiting += 1
        try:
            tab = await self.tabs.get()
        finally:
            self.waiting -= 1
        try:
            for _ in range(ATTEMPTS):
                if not self.has_browser:
                    raise NoBrowser("no browser was found")
                try:
                    return await self.handler.run(
                        tab.render(response, policy, row_loader, lambda: self.waiting > 0)
                    )
                except (NoBrowser, NoSandbox, RenderFailed):
                    raise
                except Exception as error:  # Playwright raises a bare one when its driver dies
                    logger.debug("The browser failed on %s: %r", response.url, error)
                    self.stats.inc_value("topk/browser_errors")
                    await asyncio.sleep(RELAUNCH_SECONDS)
            raise RenderFailed("browser_error")
        finally:
            self.tabs.put_nowait(tab)
