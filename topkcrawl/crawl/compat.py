"""Every use of Scrapy's private names, and of the inner workings of its engine and downloader.

pyproject.toml caps Scrapy at the minor version tested. Before raising the cap, run
tests/crawl/test_compat.py, which checks each use here against the installed version.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from scrapy import Request, Spider
from scrapy.cmdline import ScrapyArgumentParser
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares import cookies
from scrapy.extensions.feedexport import FeedExporter, FeedSlot
from scrapy.http import Response
from scrapy.pipelines import ItemPipelineManager
from scrapy.responsetypes import responsetypes
from scrapy.signalmanager import SignalManager
from scrapy.signals import item_scraped
from scrapy.utils.asyncgen import as_async_generator
from scrapy.utils.defer import ensure_awaitable
from tldextract import TLDExtract
from twisted.web.client import HTTPConnectionPool

__all__ = ["ScrapyArgumentParser", "as_async_generator", "responsetypes"]

DOWNLOAD_LOGGER = "scrapy.core.downloader.handlers.http11"
LEAST_DELAY = 0.01  # a slot with no delay never looks at the time


class EngineSlot:
    """The engine's requests in progress, its state, and a way to wake it. No signal gives these."""

    def __init__(self, crawler: Crawler) -> None:
        assert crawler.engine._slot
        self._slot = crawler.engine._slot  # the engine drops it as it closes

    def requests_in_progress(self) -> set[Request]:
        """Requests that have left the scheduler, until their items have passed every signal."""
        return self._slot.inprogress

    def is_closing(self) -> bool:
        return self._slot.closing is not None

    def ask_scheduler_again(self) -> None:
        self._slot.nextcall.schedule()


def slot_key(crawler: Crawler, request: Request) -> str:
    """The name of the request's download slot, which holds one host's queue and delay."""
    return crawler.engine.downloader.get_slot_key(request)


def raise_delay(crawler: Crawler, host: str, seconds: float) -> None:
    """Raise the host's delay to at least `seconds`, and end the jitter that would undercut it."""
    if slot := crawler.engine.downloader.slots.get(host):
        slot.delay, slot.jitter = max(slot.delay, seconds), 0


def pause_host(crawler: Crawler, host: str, until: float) -> bool:
    """Hold the host's requests until that time.monotonic(). Returns whether it has a slot."""
    if slot := crawler.engine.downloader.slots.get(host):
        slot.lastseen = max(slot.lastseen, until)
        raise_delay(crawler, host, LEAST_DELAY)
    return slot is not None


class HostDelay:
    """A host's current delay, which AutoThrottle and robots.txt may change at any time."""

    def __init__(self, crawler: Crawler, host: str) -> None:
        self._slot = slot = crawler.engine.downloader.slots[host]
        # Drawn once, or the shortest of several draws would count.
        self._factor = slot.download_delay() / slot.delay if slot.delay else 1

    def drawn(self) -> float:
        return self._slot.delay * self._factor

    def least(self) -> float:
        return self._slot.delay * max(0, 1 - self._slot.jitter)


def reschedule_waiting(crawler: Crawler) -> None:
    """Give the requests that wait in download slots back to the scheduler."""
    for slot in list(crawler.engine.downloader.slots.values()):
        # One with no callback, as for robots.txt, is being waited for.
        for request, answer in [entry for entry in slot.queue if entry[0].callback]:
            slot.queue.remove((request, answer))
            # As with a redirect, the engine schedules a request that it gets for an answer.
            answer.callback(request.replace(dont_filter=True))  # type: ignore[arg-type]


def before_each_download(crawler: Crawler, wait: Callable[[Request], Awaitable[None]]) -> None:
    """Await `wait` just before each download, once the request has had its turn in its slot."""
    handlers = crawler.engine.downloader.handlers
    download = handlers.download_request_async

    async def wait_and_download(request: Request) -> Response:
        await wait(request)
        return await download(request)

    handlers.download_request_async = wait_and_download  # type: ignore[method-assign]


def use_shipped_suffix_list() -> None:
    """Keep the cookies' middleware from downloading the public suffix list at the first cookie."""
    cookies._split_domain = TLDExtract(
        cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True
    )


def add_items_after(crawler: Crawler, stage: object, more: Callable[[Any], list[Any]]) -> None:
    """Let a pipeline give several items for one, where Scrapy takes only the one that it returns.

    Once an item is through, each of `more(item)` passes the later pipelines and the signals.
    """
    scraper = crawler.engine.scraper
    pipelines = scraper.itemproc
    start, process = scraper.start_itemproc_async, pipelines.process_item_async
    stages = pipelines.middlewares
    later = ItemPipelineManager(*stages[stages.index(stage) + 1 :], crawler=crawler)
    added: set[int] = set()  # the id() of each that is under way

    async def start_each(item: Any, *, response: Any) -> None:
        await start(item, response=response)
        for other in more(item):
            added.add(id(other))
            await start(other, response=response)
            added.remove(id(other))

    async def process_from_its_stage(item: Any) -> Any:
        return await (later.process_item_async if id(item) in added else process)(item)

    scraper.start_itemproc_async = start_each  # type: ignore[method-assign]
    pipelines.process_item_async = process_from_its_stage  # type: ignore[method-assign]


def send_before_item_scraped(crawler: Crawler, earlier: object) -> None:
    """Send this signal for each finished item, and await its handlers before the outputs get it."""

    class Signals(SignalManager):
        async def send_catch_log_async(self, signal: Any, **arguments: Any) -> Any:
            if signal is item_scraped:
                await super().send_catch_log_async(earlier, **arguments)
            return await super().send_catch_log_async(signal, **arguments)

    crawler.engine.scraper.signals = Signals(crawler.signals.sender)


def replace_pool(
    handler: HTTP11DownloadHandler, make: Callable[[Any, Any], HTTPConnectionPool]
) -> None:
    """Give the handler the connection pool that `make` builds from the reactor and TLS policy."""
    plain = handler._pool
    handler._pool = pool = make(plain._reactor, handler._contextFactory)
    pool.maxPersistentPerHost, pool._factory = plain.maxPersistentPerHost, plain._factory


class ExtensibleFeedExporter(FeedExporter):
    """Lets a subclass write to one feed at a time, and decide how each slot is closed.

    A slot is the file that a feed is writing now. Scrapy gives up all feeds when one fails, and
    only logs a failure to close.
    """

    def export_to(self, index: int, item: Any, spider: Spider) -> None:
        slots, self.slots = self.slots, [self.slots[index]]
        try:
            super().item_scraped(item, spider)
        finally:
            slots[index], self.slots = self.slots[0], slots  # it may have begun the next batch

    async def close_slot(self, slot: FeedSlot) -> None:
        raise NotImplementedError

    async def close_slots(self, spider: Spider) -> None:
        """Close all slots, as `close_spider` does before it signals that the feeds are closed."""
        slots, self.slots = self.slots, []
        for slot in slots:
            self._schedule_slot_close(slot, spider)
        await asyncio.gather(*self._pending_close_tasks)

    async def store(self, slot: FeedSlot) -> None:
        slot.start_exporting()
        slot.finish_exporting()
        await ensure_awaitable(slot.storage.store(self._get_file(slot)))

    async def _close_slot(self, slot: FeedSlot, spider: Spider) -> None:
        await self.close_slot(slot)
