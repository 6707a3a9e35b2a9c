"""Writes a crawl's lists to the store, and marks the known lists that it failed to read."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from topkcrawl.crawl.aliases import other_addresses
from topkcrawl.crawl.compat import send_before_item_scraped
from topkcrawl.crawl.component import Component
from topkcrawl.crawl.failures import describe
from topkcrawl.crawl.resume.jobdir import Job
from topkcrawl.crawl.scope import HOPS, is_start
from topkcrawl.crawl.stages import own_stages
from topkcrawl.crawl.stats import STORED
from topkcrawl.crawl.store import store_of
from topkcrawl.crawl.workers.rereading import Rereader
from topkcrawl.crawl.workers.steps import INCOMPLETE, lists_for_store
from topkcrawl.errors import NoList
from topkcrawl.extraction.provenance import Provenance, extractor_id, pack_pages
from topkcrawl.items import PageItem
from topkcrawl.store.backlog import Backlog
from topkcrawl.store.thread import StoreFailed
from topkcrawl.urls import list_id

NO_LIST = "no list was found on the page"
REDIRECTS = "it redirects to"
UNDECIDED = (NO_LIST, REDIRECTS)
# These say that one page is gone. Any other failure of a start page is the site's.
PAGE_ERRORS = ("HTTP 404", "HTTP 410")
IN_JOURNAL = "the store"
LIST_FOUND = object()  # a signal


def why_no_list(asked_for: str, reached: str) -> str:
    return NO_LIST if list_id(asked_for) == list_id(reached) else f"{REDIRECTS} {reached}"


class Recorder(Component):
    """A downloader middleware, so that it sees every page that is asked for and how that ends."""

    spider: Any

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.store = store_of(crawler)
        from topkcrawl.store import staleness  # its models need an open store

        self.staleness = staleness
        self.backlog = Backlog(self.store, self._list_lost, self._list_saved)
        self.job = crawler.get_extension(Job)
        self.started = datetime.now(UTC)
        self.known: set[str] = set()
        self.failures: dict[str, str] = {}  # of known addresses, unless their list turns up
        self.outages: dict[str, str] = {}
        self.answering: set[str] = set()
        self.own_stages = list(own_stages(crawler))

    async def spider_opened(self, spider: Any) -> None:
        self.spider = spider
        # A list is saved before it is written, so that the outputs have its items' entities.
        self.crawler.signals.connect(self._list_found, LIST_FOUND)
        send_before_item_scraped(self.crawler, LIST_FOUND)
        try:
            self.known = await self.store.call(self.staleness.known_addresses)
        except StoreFailed as error:
            self.stats.fail(f"the store failed: {error}")
        if self.job:  # an earlier run may have found lists that it could not store
            with self.job.guard():
                journal = self.job.journal
                for record in journal.earlier_from(journal.register_store(IN_JOURNAL)):
                    await self.backlog.add(record)

    def process_request(self, request: Request) -> None:
        self._note(request, NO_LIST)

    def request_dropped(self, request: Request) -> None:
        """Mark a known list whose redirect was dropped, since the crawl had seen its target."""
        for url in request.meta.get("redirect_urls", ()):
            if (address := list_id(url)) in self.known:
                self.failures[address] = why_no_list(url, request.url)

    def process_response(self, request: Request, response: Response) -> Response:
        if response.status >= HTTPStatus.BAD_REQUEST:
            self._note(request, f"HTTP {response.status}")
        elif HOPS in request.meta:
            self.answering.add(urlsplit(request.url).netloc)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._note(request, describe(exception)[1])

    def _note(self, request: Request, why: str) -> None:
        if HOPS not in request.meta:
            return
        for url in (*request.meta.get("redirect_urls", ()), request.url):
            if (address := list_id(url)) in self.known:
                self.failures[address] = why_no_list(url, request.url) if why == NO_LIST else why
        if is_start(request) and why not in (NO_LIST, *PAGE_ERRORS):
            self.outages[urlsplit(request.url).netloc] = why

    async def _list_found(self, item: dict[str, Any], response: Response) -> None:
        options = self.spider.extractor.options
        provenance = Provenance(extractor_id(item["url"], options, self.own_stages))
        # There is none if a user's stage has made the record, or changed its address.
        if reading := self.spider.extractor.readings.get(item["url"]):
            reading.packed = reading.packed or await asyncio.to_thread(pack_pages, reading.source)
            provenance = replace(provenance, pages=reading.packed, others=reading.others)
        await self._save(item, provenance, response)

    async def item_dropped(self, item: Any, response: Response, exception: Exception) -> None:
        """Save an incomplete reading of a known list, since the list may really have shrunk."""
        is_part = isinstance(item, PageItem) and str(exception) == INCOMPLETE
        if is_part and list_id(item.source.url) in self.known:
            source, options = item.source, self.spider.extractor.options
            with suppress(NoList):
                for record, provenance in await self.spider.pool.call(
                    lists_for_store, source, options
                ):
                    await self._save(record, provenance, response)

    async def _save(
        self, record: dict[str, Any], provenance: Provenance, response: Response
    ) -> None:
        aliases, options = other_addresses(response, record["url"]), self.spider.extractor.options
        rereader = Rereader(self.store.call, self.spider.pool)
        if prepared := await rereader.prepare(record, provenance, options, *aliases):
            await self.backlog.add(record, *aliases, prepared)

    def _list_saved(self) -> None:
        self.stats.collector.set_value(STORED, len(self.backlog.given))

    def _list_lost(self, why: str) -> None:
        self.stats.lose("the store", 1, why)
        self.stats.fail(f"lists are missing from the store, which failed: {why}")

    async def spider_closed(self, reason: str) -> None:
        await self.backlog.close()
        lost = self.backlog.lost
        if self.job and not lost:
            self.job.note(IN_JOURNAL, len(self.job.journal))
        # A page whose list an earlier run of the job found is now passed over as a duplicate.
        found = lost | self.job.journal.earlier if self.job else lost
        failures = {address: why for address, why in self.failures.items() if address not in found}
        if reason not in ("finished", "failed"):  # cut short, so a list may have been on its way
            failures = {a: why for a, why in failures.items() if not why.startswith(UNDECIDED)}
        # A site that gave no page at all also failed for the lists that were never reached.
        outages = {host: why for host, why in self.outages.items() if host not in self.answering}
        starts, rules = self.spider.start_urls, self.spider.extractor.options.rules
        outcome = self.staleness.CrawlOutcome(
            starts, self.started, self.backlog.saved, failures, outages, rules
        )
        try:
            await self.store.call(self.staleness.mark_failures, outcome)
        except StoreFailed as error:
            self.stats.fail(f"the store failed: {error}")
