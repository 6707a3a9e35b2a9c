"""Writes a crawl's lists to the store, and marks the known lists that it failed to read."""

from datetime import UTC, datetime
from http import HTTPStatus
from typing import Any, Self
from urllib.parse import urlsplit

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from topkcrawl.crawl.aliases import other_addresses
from topkcrawl.crawl.failures import describe
from topkcrawl.crawl.resume.jobdir import Job
from topkcrawl.crawl.scope import HOPS, is_start
from topkcrawl.crawl.stats import STORED, CrawlStats
from topkcrawl.crawl.store import store_of
from topkcrawl.records import list_id
from topkcrawl.store.backlog import Backlog
from topkcrawl.store.thread import StoreFailed, StoreThread

NO_LIST = "no list was found on the page"
REDIRECTS = "it redirects to"
UNDECIDED = (NO_LIST, REDIRECTS)
# These say that one page is gone. Any other failure of a start page is the site's.
PAGE_ERRORS = ("HTTP 404", "HTTP 410")
IN_JOURNAL = "the store"


def why_no_list(asked_for: str, reached: str) -> str:
    return NO_LIST if list_id(asked_for) == list_id(reached) else f"{REDIRECTS} {reached}"


class Recorder:
    """A downloader middleware, to see every page that is asked for and how that ends."""

    def __init__(self, stats: CrawlStats, store: StoreThread, job: Job | None = None) -> None:
        from topkcrawl.store import staleness

        self.staleness = staleness
        self.backlog = Backlog(store, self._list_lost, self._list_saved)
        self.job = job
        self.stats = stats
        self.store = store
        self.started = datetime.now(UTC)
        self.known: set[str] = set()
        self.failures: dict[str, str] = {}  # of known addresses, unless their list turns up
        self.outages: dict[str, str] = {}
        self.answering: set[str] = set()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        recorder = cls(CrawlStats(crawler.stats), store_of(crawler), crawler.get_extension(Job))
        for name in ("spider_opened", "request_dropped", "item_scraped", "spider_closed"):
            crawler.signals.connect(getattr(recorder, name), getattr(signals, name))
        return recorder

    async def spider_opened(self) -> None:
        try:
            self.known = await self.store.call(self.staleness.known_addresses)
        except StoreFailed as error:
            self.stats.fail(f"the store failed: {error}")
        if self.job:  # an earlier run may have found lists that it could not store
            with self.job.guard():
                journal = self.job.journal
                for record in journal.earlier_from(journal.enrol_for_all(IN_JOURNAL)):
                    await self.backlog.add(record)

    def process_request(self, request: Request) -> None:
        self._note(request, NO_LIST)

    def request_dropped(self, request: Request) -> None:
        """A redirect to a page that the crawl has seen goes no further."""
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

    async def item_scraped(self, item: dict[str, Any], response: Response) -> None:
        await self.backlog.add(item, *other_addresses(response, item["url"]))

    def _list_saved(self) -> None:
        self.stats.collector.set_value(STORED, len(self.backlog.saved))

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
        try:
            await self.store.call(
                self.staleness.mark_failures, failures, outages, self.backlog.saved, self.started
            )
        except StoreFailed as error:
            self.stats.fail(f"the store failed: {error}")
