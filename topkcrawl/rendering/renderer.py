"""Renders fetched pages in a few browser tabs, through scrapy-playwright.

The handler is called directly and not through the downloader: a render asks the site for no
page, so it takes no download slot and waits for no delay, and only HTML can reach it.
"""

import asyncio
import logging

from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, TextResponse
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

from topkcrawl.config import Config
from topkcrawl.crawl import compat
from topkcrawl.crawl.guard.addon import is_guarded
from topkcrawl.crawl.guard.browser import confine
from topkcrawl.crawl.guard.proxy import CheckingProxy
from topkcrawl.crawl.stats import RENDER_FAILED, RENDERED
from topkcrawl.paging.rows import RowLoader
from topkcrawl.rendering.browser import BROWSER_FLAGS, NoBrowser
from topkcrawl.rendering.driver import Driver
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
        options = browser_config.launch_options
        options["args"] = [*BROWSER_FLAGS, *options.get("args", ()), *config.browser_args]
        options["handle_sigint"] = False  # Ctrl-C lets the renders under way finish
        if config.browser_path:
            options["executable_path"] = config.browser_path
        context = {"user_agent": crawler.settings["USER_AGENT"]}
        self.proxy: CheckingProxy | None = None
        if is_guarded(crawler.settings):
            self.proxy = CheckingProxy(config.allowed_networks, self.stats)
            context |= confine(browser_config, self.proxy)
        self.has_browser = True
        self.waiting = 0  # renders that have no tab yet
        # Last in, first out: a slow crawl keeps to one tab, and never opens the others.
        self.tabs: asyncio.LifoQueue[Tab] = asyncio.LifoQueue()
        for _ in range(config.render_tabs):
            tab = Tab(self.handler, context, config.render_timeout, config.renders_per_context)
            self.tabs.put_nowait(tab)

    async def missing_browser(self) -> str | None:
        """Start the browser now. Returns what to do about it if there is none."""
        try:
            await self._render(
                HtmlResponse("http://localhost/", body=b"<link rel=icon href=data:,>")
            )
        except NoBrowser as error:
            return str(error)
        except RenderFailed as failure:
            logger.debug("The browser started, but failed an empty page: %s", failure.reason)
        return None

    async def render(
        self, response: TextResponse, row_loader: RowLoader | None = None
    ) -> str | None:
        """The page's measured DOM, or None where its plain HTML has to do."""
        try:
            html = await self._render(response, row_loader)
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
        await self.driver.close()
        if self.proxy:
            await self.proxy.close()

    async def _render(self, response: TextResponse, row_loader: RowLoader | None = None) -> str:
        if self.proxy:
            self.proxy.start()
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
                        tab.render(response, row_loader, lambda: self.waiting > 0)
                    )
                except (NoBrowser, RenderFailed):
                    raise
                except Exception as error:  # Playwright raises a bare one when its driver dies
                    logger.debug("The browser failed on %s: %r", response.url, error)
                    self.stats.inc_value("topk/browser_errors")
                    await asyncio.sleep(RELAUNCH_SECONDS)
            raise RenderFailed("browser_error")
        finally:
            self.tabs.put_nowait(tab)
