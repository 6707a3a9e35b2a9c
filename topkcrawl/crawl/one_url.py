"""Reads one URL with the crawl's own spider, as often as a process asks.

Each call is a new crawl of depth 0, so cookies, robots.txt, the guard's policy and the URLs seen
start afresh. Only the reactor and a worker stay alive between calls. Make one call at a time.
"""

import asyncio
import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from threading import Thread
from time import monotonic, sleep
from typing import Any, TypeVar

from scrapy import Request
from scrapy.crawler import AsyncCrawlerProcess, AsyncCrawlerRunner, Crawler
from scrapy.http import Response
from scrapy.settings import Settings

from topkcrawl.config import Config
from topkcrawl.crawl.checks import prepare_settings
from topkcrawl.crawl.component import Component
from topkcrawl.crawl.extensions.skip_log import page_skipped
from topkcrawl.crawl.failures import hide_fetch_tracebacks
from topkcrawl.crawl.guard.starts import policy_of
from topkcrawl.crawl.middlewares.pacing import Pacing
from topkcrawl.crawl.middlewares.robots import RULES_OF
from topkcrawl.crawl.scope import HOPS, POLICY
from topkcrawl.crawl.stages import warn_of_missing_stages
from topkcrawl.crawl.stats import SKIPPED, CrawlStats
from topkcrawl.crawl.workers.extractor import Extractor
from topkcrawl.crawl.workers.pool import Pool
from topkcrawl.crawl.workers.steps import INCOMPLETE
from topkcrawl.crawl.workers.worker import FAILURES
from topkcrawl.errors import FetchError, NoList
from topkcrawl.extraction.guesses import guessed_records
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.rules.rule import rule_like
from topkcrawl.items import Source
from topkcrawl.messages import masked
from topkcrawl.network.addresses import Refused
from topkcrawl.settings import project_settings
from topkcrawl.sources.documents import FetchedPage, read_response, unpacked
from topkcrawl.sources.listings import listed_pages
from topkcrawl.urls import site_of

logger = logging.getLogger(__name__)

T = TypeVar("T")
AFTER_REDIRECTS = 50  # responses pass the middlewares from the highest number to the lowest
# Nothing is printed, exported, stored or shared. Scrapy's DNS cache would outlive the call.
FIXED: dict[str, Any] = {
    "FEEDS": {},
    "JOBDIR": None,
    "TOPK_PRINT": "none",
    "TOPK_DATABASE_URL": "",
    "TOPK_REDIS_URL": "",
    "DNSCACHE_ENABLED": False,
}
# A page that is skipped for one of these may well have a list.
FAULTS = ("error", "pipeline_error", *FAILURES)

_pool = Pool(1)
_loops: list[asyncio.AbstractEventLoop] = []
_next_turns: dict[str, float] = {}  # by site, in time.monotonic()


def quiet_settings(changes: Mapping[str, Any]) -> Settings:
    """The checked settings for a call from a program, which prints nothing. Raises BadInput."""
    settings = project_settings()
    settings.setdict({"LOG_ENABLED": "LOG_FILE" in changes, **changes}, priority="cmdline")
    prepare_settings(settings)
    return settings


def options_for(settings: Settings, like: Sequence[str] = ()) -> Options:
    """The options in these settings. Names in `like` take the place of the saved rules."""
    options = Options.from_config(Config.from_settings(settings))
    return replace(options, rules=(rule_like(like),)) if like else options


def fetch_lists(url: str, changes: Mapping[str, Any], like: Sequence[str]) -> list[dict[str, Any]]:
    """The records that the pipelines make of the page. Raises FetchError or BadInput."""
    settings = quiet_settings(changes)
    watcher = _crawl(url, settings, options_for(settings, like))
    skipped = watcher.stats.by_reason(SKIPPED)
    if not watcher.items:
        if fault := next((reason for reason in FAULTS if reason in skipped), None):
            raise FetchError(f"could not read {masked(url)}: {fault.replace('_', ' ')}")
        if INCOMPLETE in skipped:
            logger.warning("%s gave only a part of its list; partial=True returns it", masked(url))
    return list(map(dict, watcher.items))


def fetch_guesses(url: str, changes: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The records of the page's guesses. Raises FetchError or BadInput."""
    settings = quiet_settings(changes)
    options = replace(options_for(settings), rules=())
    return in_worker(guessed_records, fetch_page(url, settings, options).source, options)


def in_worker(read: Callable[..., T], source: Source, *arguments: Any) -> T:
    """Calls `read` under a worker's caps. Raises FetchError if the page passes one."""
    try:
        return _pool.submit(read, source, *arguments).result()
    except NoList as fault:
        page = masked(source.url) or "the page"
        raise FetchError(f"could not read {page}: {fault.reason.replace('_', ' ')}") from None


def fetch_page(url: str, settings: Settings, options: Options) -> FetchedPage:
    """The page as the pipelines would get it: rendered, with its later pages. Raises FetchError."""
    settings = settings.copy()
    settings.setdict({"ITEM_PIPELINES": {}, "TOPK_SKIPPED": ""}, priority="cmdline")
    watcher = _crawl(url, settings, options)
    assert watcher.page
    watcher.page.response.meta[POLICY] = policy_of(watcher.crawler)  # for its screenshot
    return replace(watcher.page, source=watcher.items[0].source) if watcher.items else watcher.page


class Watcher(Component):
    """A downloader middleware that keeps the page and its items, and refuses a sitemap."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.page: FetchedPage | None = None
        self.items: list[Any] = []
        crawler.signals.connect(self._keep_skipped, page_skipped)

    def _keep_skipped(self, source: Source | None) -> None:
        """Keeps what the browser made of a page that then gave no item."""
        if self.page and source:
            self.page.source = source

    def process_request(self, request: Request) -> None:
        if RULES_OF in request.meta:  # the page need not wait behind it: calls are paced instead
            request.meta["download_slot"] = f"robots.txt of {site_of(request.url)}"

    def process_response(self, request: Request, response: Response) -> Response:
        if self.page is None and HOPS in request.meta and 200 <= response.status < 300:
            with suppress(NoList):  # the spider finds the same, and reports it
                max_size = self.crawler.settings.getint("DOWNLOAD_MAXSIZE")
                content = unpacked(response.replace(request=request), max_size)
                if listed_pages(content) is not None:
                    raise Refused("not_a_page", "it lists other pages; name one of them")
                self.page = read_response(content, max_size)
        return response

    def item_scraped(self, item: Any) -> None:
        self.items.append(item)


def _crawl(url: str, settings: Settings, options: Options) -> Watcher:
    middlewares = settings.getdict("DOWNLOADER_MIDDLEWARES") | {Watcher: AFTER_REDIRECTS}
    extensions = settings.getdict("EXTENSIONS") | {"topkcrawl.crawl.extensions.report.Report": None}
    components = {"DOWNLOADER_MIDDLEWARES": middlewares, "EXTENSIONS": extensions}
    settings.setdict(FIXED | components, priority="cmdline")

    async def crawl() -> Crawler:
        crawler = AsyncCrawlerRunner(settings).create_crawler("topk")
        warn_of_missing_stages(crawler)
        await crawler.crawl_async(start=[url], depth=0, _extractor=Extractor(_pool, options))
        return crawler

    site = site_of(url)
    sleep(max(0, _next_turns.get(site, 0) - monotonic()))
    began = monotonic()
    crawler = asyncio.run_coroutine_threadsafe(crawl(), _running_loop(settings)).result()
    _set_next_turn(site, began, crawler)
    stats, watcher = CrawlStats(crawler.stats), crawler.get_downloader_middleware(Watcher)
    if stats.error or not (watcher and watcher.page):
        why = next(iter(stats.lost_start_examples), f"{url}: the fetch was stopped")
        raise FetchError(masked(stats.error or f"could not fetch {why}"))
    return watcher


def _running_loop(settings: Settings) -> asyncio.AbstractEventLoop:
    """The loop of Twisted's reactor, which can start only once, and so runs on in a thread."""
    if not _loops:
        hide_fetch_tracebacks()
        process = AsyncCrawlerProcess(settings)
        _loops.append(asyncio.get_event_loop())
        keywords = {"stop_after_crawl": False, "install_signal_handlers": False}
        Thread(target=process.start, kwargs=keywords, daemon=True).start()
    return _loops[0]


def _set_next_turn(site: str, began: float, crawler: Crawler) -> None:
    """Keeps calls to one site at a crawl's pace. Each makes two requests, with robots.txt."""
    pacing, now = crawler.get_downloader_middleware(Pacing), monotonic()
    crawl_delay = max(pacing.crawl_delays.values(), default=0) if pacing else 0
    for passed in [other for other, turn in _next_turns.items() if turn < now]:
        del _next_turns[passed]
    _next_turns[site] = max(
        began + 2 * crawler.settings.getfloat("DOWNLOAD_DELAY"), now + crawl_delay
    )
