"""Renders fetched pages in a few browser tabs, through scrapy-playwright.

The handler is called directly and not through the downloader: a render asks the site for no
page, so it takes no download slot and waits for no delay, and only HTML can reach it.
"""

import asyncio
import logging

from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, TextResponse
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

from topkcrawl.config import Config, guard_mode
from topkcrawl.crawl import compat
from topkcrawl.crawl.paging.rows import RowLoader
from topkcrawl.crawl.stats import RENDER_FAILED, RENDERED
from topkcrawl.network.policy import Policy
from topkcrawl.rendering.browser import (
    BROWSER_FLAGS,
    BrowserProvider,
    NoBrowser,
    check_sandbox,
    configure,
)
from topkcrawl.rendering.driver import Driver
from topkcrawl.rendering.guard import BrowserGuard, policy_for_page
from topkcrawl.rendering.sandbox import NoSandbox
from topkcrawl.rendering.tab import Tab
from topkcrawl.rendering.visit import RenderFailed

logger = logging.getLogger(__name__)

ATTEMPTS = 3
RELAUNCH_SECONDS = 0.5


class Renderer:
    def __init__(self, crawler: Crawler, config: Config) -> None:
        """Must be made before the engine starts, which is when the handler gets ready."""
        self.stats = crawler.stats
        # Scrapy filters its log late. The handler would describe each request of a page first.
        logging.getLogger(compat.BROWSER_LOGGER).setLevel(crawler.settings["LOG_LEVEL"])
        self.handler = ScrapyPlaywrightDownloadHandler.from_crawler(crawler)
        self.driver = Driver(self.handler, self.stats)
        browser_config = compat.browser_config(self.handler)
        configure(browser_config, config, BROWSER_FLAGS)
        # Ctrl-C lets the renders under way finish.
        browser_config.launch_options["handle_sigint"] = False
        is_strict = guard_mode(crawler.settings) == "strict"
        guard = BrowserGuard(browser_config, is_strict=is_strict, stats=self.stats)
        provider = crawler.settings["PLAYWRIGHT_BROWSER_PROVIDER"]
        if provider and compat.load_object(provider) is not BrowserProvider and not is_strict:
            guard.can_use_proxy = False  # the user's provider may connect to a remote browser
        context = {"user_agent": crawler.settings["USER_AGENT"]}
        self.has_browser = True
        self.waiting = 0  # renders that have no tab yet
        # Last in, first out: a slow crawl keeps to one tab, and never opens the others.
        self.tabs: asyncio.LifoQueue[Tab] = asyncio.LifoQueue()
        self.all_tabs = [
            Tab(self.handler, guard, context, config.render_timeout, config.renders_per_context)
            for _ in range(config.render_tabs)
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
            logger.debug("The browser started, but failed an empty page: %s", failure.reason)
        return None

    async def render(
        self, response: TextResponse, policy: Policy, row_loader: RowLoader | None = None
    ) -> str | None:
        """The page's measured DOM, or None where its plain HTML has to do."""
        try:
            check_sandbox(self.handler, response)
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
            reason = failure.reason
            logger.info("Using the plain HTML of %s: %s", response.url, reason)
        else:
            self.stats.inc_value(RENDERED)
            return html
        self.stats.inc_value(RENDER_FAILED + reason)
        return None

    async def close(self) -> None:
        for tab in self.all_tabs:
            await self.driver.run(tab.guard.close())
        await self.driver.close()

    async def _render(
        self, response: TextResponse, policy: Policy | None, row_loader: RowLoader | None = None
    ) -> str:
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
                    return await self.driver.run(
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
