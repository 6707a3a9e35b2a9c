"""Every use of a private or undocumented name of Scrapy, scrapy-playwright or scrapy-redis.

pyproject.toml caps the three at the minor versions tested. Before raising a cap, run
tests/crawl/test_compat.py, which holds each use here against the installed version.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from scrapy import Request, Spider, signals
from scrapy.cmdline import ScrapyArgumentParser
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter, FeedSlot, StdoutFeedStorage
from scrapy.extensions.memusage import MemoryUsage
from scrapy.http import Response
from scrapy.responsetypes import responsetypes
from scrapy.settings import Settings
from scrapy.utils.asyncgen import as_async_generator
from scrapy.utils.defer import ensure_awaitable
from scrapy.utils.misc import load_object
from twisted.web.client import HTTPConnectionPool

if TYPE_CHECKING:  # a crawl that renders nothing does not import Playwright
    from playwright.async_api import Browser, BrowserType, Page, Playwright
    from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
    from scrapy_playwright.handler import Config as BrowserConfig
    from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler as BrowserHandler
    from scrapy_playwright.provider import PlaywrightBrowserProvider as Provider

__all__ = ["ScrapyArgumentParser", "as_async_generator", "load_object", "responsetypes"]

DOWNLOAD_LOGGER = "scrapy.core.downloader.handlers.http11"
SIGNAL_LOGGER = "scrapy.utils.signal"
BROWSER_LOGGER = "scrapy-playwright"
LEAST_DELAY = 0.01  # a slot with no delay never looks at the time


# Scrapy: the engine


def is_crawling(crawler: Crawler) -> bool:
    """False from the moment that the crawl is told to stop, of which no signal tells."""
    return crawler.crawling


def is_starting(crawler: Crawler) -> bool:
    return crawler.crawling and not crawler.engine.running


async def close_spider(crawler: Crawler, reason: str) -> None:
    if crawler.crawling and crawler.engine.spider:
        await crawler.engine.close_spider_async(reason=reason)


class EngineSlot:
    """No signal tells of a request's very end, and nothing announces new ones to the engine."""

    def __init__(self, crawler: Crawler) -> None:
        assert crawler.engine._slot
        self._slot = crawler.engine._slot  # the engine drops it as it closes

    def requests_in_progress(self) -> set[Request]:
        """From leaving the scheduler until their items have passed every pipeline and signal."""
        return self._slot.inprogress

    def is_closing(self) -> bool:
        return self._slot.closing is not None

    def ask_scheduler_again(self) -> None:
        self._slot.nextcall.schedule()


# Scrapy: the downloader, which has a slot for each host


def slot_key(crawler: Crawler, request: Request) -> str:
    return crawler.engine.downloader.get_slot_key(request)


def active_downloads(crawler: Crawler) -> int:
    return len(crawler.engine.downloader.active)


def raise_delay(crawler: Crawler, host: str, seconds: float) -> None:
    """Also ends the jitter, which would undercut it."""
    if slot := crawler.engine.downloader.slots.get(host):
        slot.delay, slot.jitter = max(slot.delay, seconds), 0


def pause_host(crawler: Crawler, host: str, until: float) -> bool:
    """`until` is by time.monotonic(). Returns whether the host has a slot."""
    if slot := crawler.engine.downloader.slots.get(host):
        slot.lastseen = max(slot.lastseen, until)
        raise_delay(crawler, host, LEAST_DELAY)
    return slot is not None


class HostDelay:
    """Follows the slot, whose delay AutoThrottle and robots.txt may change at any time."""

    def __init__(self, crawler: Crawler, host: str) -> None:
        self._slot = slot = crawler.engine.downloader.slots[host]
        # Drawn once, or the shortest of several draws would count.
        self._factor = slot.download_delay() / slot.delay if slot.delay else 1

    def drawn(self) -> float:
        return self._slot.delay * self._factor

    def least(self) -> float:
        return self._slot.delay * max(0, 1 - self._slot.jitter)


def reschedule_waiting(crawler: Crawler) -> None:
    """Gives the requests that wait in a slot back to the scheduler."""
    for slot in list(crawler.engine.downloader.slots.values()):
        # One with no callback, as for robots.txt, is being waited for.
        for request, answer in [entry for entry in slot.queue if entry[0].callback]:
            slot.queue.remove((request, answer))
            # As with a redirect, the engine schedules a request that it gets for an answer.
            answer.callback(request.replace(dont_filter=True))  # type: ignore[arg-type]


def before_each_download(crawler: Crawler, wait: Callable[[Request], Awaitable[None]]) -> None:
    """Later than any middleware, after which a request may still wait in its slot."""
    handlers = crawler.engine.downloader.handlers
    download = handlers.download_request_async

    async def wait_and_download(request: Request) -> Response:
        await wait(request)
        return await download(request)

    handlers.download_request_async = wait_and_download  # type: ignore[method-assign]


def replace_pool(
    handler: "HTTP11DownloadHandler", make: Callable[[Any, Any], HTTPConnectionPool]
) -> None:
    """`make` is given the reactor and the handler's TLS policy."""
    plain = handler._pool
    handler._pool = pool = make(plain._reactor, handler._contextFactory)
    pool.maxPersistentPerHost, pool._factory = plain.maxPersistentPerHost, plain._factory


# Scrapy: extensions


class ExtensibleMemoryUsage(MemoryUsage):
    def other_memory(self) -> int:
        """Bytes to count besides this process's own."""
        return 0

    def get_virtual_size(self) -> int:
        return super().get_virtual_size() + self.other_memory()


class Batch:
    """The file that one of FEEDS is writing now, which Scrapy calls a slot."""

    def __init__(self, slot: FeedSlot) -> None:
        self._slot = slot
        self.feed: str = slot.uri_template  # the same for all the batches of a feed
        self.uri: str = slot.uri
        self.number: int = slot.batch_id
        self.format: str = slot.format
        self.options: dict[str, Any] = slot.feed_options
        self.storage: object = slot.storage
        self.is_stdout = isinstance(slot.storage, StdoutFeedStorage)
        self.stores_empty: bool = slot.store_empty and slot.batch_id == 1

    @property
    def is_empty(self) -> bool:
        return not self._slot.itemcount

    @property
    def exporter(self) -> object:
        return self._slot.exporter

    def flush(self) -> None:
        if self._slot.file:
            self._slot.file.flush()

    async def store(self) -> None:
        slot = self._slot
        slot.start_exporting()
        slot.finish_exporting()
        file = FeedExporter._get_file(slot)
        await ensure_awaitable(slot.storage.store(file))
        if self.is_stdout:
            file.flush()


class ExtensibleFeedExporter(FeedExporter):
    """Scrapy writes an item to all feeds or gives up at a failure, and only logs a failed close."""

    def batches(self) -> list[Batch]:
        """One for each feed, in a fixed order."""
        return list(map(Batch, self.slots))

    def export_to(self, index: int, item: Any, spider: Spider) -> None:
        slots, self.slots = self.slots, [self.slots[index]]
        try:
            super().item_scraped(item, spider)
        finally:
            slots[index], self.slots = self.slots[0], slots  # it may have begun the next batch

    async def close_batch(self, batch: Batch) -> None:
        raise NotImplementedError

    async def close_batches(self, spider: Spider) -> None:
        """Does what `close_spider` does before it sends the signal that the feeds are closed."""
        slots, self.slots = self.slots, []
        for slot in slots:
            self._schedule_slot_close(slot, spider)
        await asyncio.gather(*self._pending_close_tasks)

    async def announce_closed(self, batch: Batch, *, has_failed: bool) -> None:
        result, storage = "failed" if has_failed else "success", type(batch.storage).__name__
        self.crawler.stats.inc_value(f"feedexport/{result}_count/{storage}")
        await self.crawler.signals.send_catch_log_async(signals.feed_slot_closed, slot=batch._slot)

    async def _close_slot(self, slot: FeedSlot, spider: Spider) -> None:
        await self.close_batch(Batch(slot))


def flush_feeds(crawler: Crawler) -> None:
    exporter = crawler.get_extension(FeedExporter)
    for slot in exporter.slots if exporter else ():
        Batch(slot).flush()


# scrapy-redis


def attach_queue(scheduler: Any, queue: object, spider: Spider) -> None:
    """In place of the scheduler's `open`, which can only build a queue from its key."""
    scheduler.queue, scheduler.spider = queue, spider


# scrapy-playwright


def browser_config(handler: "BrowserHandler") -> "BrowserConfig":
    """The object that the handler's browser provider is given."""
    return handler.config


def browser_config_from(settings: Settings) -> "BrowserConfig":
    from scrapy_playwright.handler import Config

    return Config.from_settings(settings)


def provider_of(handler: "BrowserHandler") -> object:
    """None until the engine has started."""
    return getattr(handler, "browser_provider", None)


def browser_of(handler: "BrowserHandler") -> "Browser | None":
    return getattr(handler, "browser", None)


class RunningDriver(NamedTuple):
    playwright: "Playwright"
    browser_type: "BrowserType"


def driver_of(provider: "Provider") -> RunningDriver | None:
    """None until the provider has started Playwright's driver."""
    if provider.browser_type is None:
        return None
    return RunningDriver(provider.playwright, provider.browser_type)


def uses_own_thread(handler: "BrowserHandler") -> bool:
    """Whether the handler crosses over to a thread of Playwright's, as it does on Windows."""
    return bool(handler.config.use_threaded_loop)


def use_own_thread(handler: "BrowserHandler", is_used: bool) -> None:
    handler.config.use_threaded_loop = is_used


async def forget_driver(handler: "BrowserHandler", close_seconds: float) -> None:
    """The handler hears of a browser's death from the driver, so never of the driver's own."""
    async with handler.browser_launch_lock:
        with suppress(Exception):
            await asyncio.wait_for(handler.browser_provider.close(), close_seconds)
        handler.browser_provider.browser_type = None
        with suppress(AttributeError):
            del handler.browser
        if handler.config.max_contexts:
            for _ in handler.context_wrappers:
                handler.context_semaphore.release()
        handler.context_wrappers.clear()


def stop_counting_requests(handler: "BrowserHandler", page: "Page") -> None:
    """While anything listens, Playwright reports every picture that a page is refused."""
    with suppress(KeyError):
        page.remove_listener("request", handler._increment_request_stats)
    with suppress(KeyError):
        page.remove_listener("response", handler._increment_response_stats)
