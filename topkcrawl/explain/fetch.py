"""Fetches one URL with the crawl's own spider, so that it is as polite and renders the same."""

from typing import Any, NamedTuple, Self

from scrapy import Request, signals
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.http import Response, TextResponse
from scrapy.settings import Settings

from topkcrawl.crawl import process
from topkcrawl.crawl.guard.starts import policy_of
from topkcrawl.crawl.scope import HOPS, POLICY
from topkcrawl.crawl.stats import SKIPPED, CrawlStats
from topkcrawl.errors import NoList, print_error
from topkcrawl.items import Source
from topkcrawl.network.addresses import Refused
from topkcrawl.sources.documents import as_page, html_of, unpacked
from topkcrawl.sources.listings import listed_pages

AFTER_REDIRECTS = 50  # responses pass the middlewares from the highest number to the lowest


class OnePage:
    """Keeps the page, which the spider drops if it has no list title, and refuses a sitemap."""

    def __init__(self, max_size: int) -> None:
        self.max_size = max_size
        self.page: TextResponse | None = None
        self.item: Any = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        keeper = cls(crawler.settings.getint("DOWNLOAD_MAXSIZE"))
        crawler.signals.connect(keeper.item_scraped, signals.item_scraped)
        return keeper

    def process_response(self, request: Request, response: Response) -> Response:
        if self.page is None and HOPS in request.meta and 200 <= response.status < 300:
            try:
                content = unpacked(response.replace(request=request), self.max_size)
                if listed_pages(content) is not None:
                    raise Refused("not_a_page", "it lists other pages; name one of them")
                self.page = as_page(content)
            except NoList:
                pass  # the spider finds the same, and reports it
        return response

    def item_scraped(self, item: Any) -> None:
        self.item = item


class Crawled(NamedTuple):
    status: int  # where it is not 0, the crawl has printed why
    page: TextResponse | None
    item: Any  # what left the last pipeline, if anything did
    skipped: dict[str, int]
    failure: str  # why there is no page, or why the crawl failed


def crawl_page(url: str, settings: Settings) -> Crawled:
    """Nothing is exported or stored. A process can do this once."""
    middlewares = settings.getdict("DOWNLOADER_MIDDLEWARES") | {OnePage: AFTER_REDIRECTS}
    quiet: dict[str, Any] = {
        "FEEDS": {},
        "TOPK_PRINT": "none",
        "TOPK_DATABASE_URL": "",
        "JOBDIR": None,
    }
    settings.setdict(quiet | {"DOWNLOADER_MIDDLEWARES": middlewares}, priority="cmdline")
    extensions = settings.getdict("EXTENSIONS") | {"topkcrawl.crawl.extensions.report.Report": None}
    settings.set("EXTENSIONS", extensions, priority="cmdline")
    runner = AsyncCrawlerProcess(settings)
    crawler = runner.create_crawler("topk")
    status = process.run(runner, crawler, {"start": [url], "depth": 0})
    stats = CrawlStats(crawler.stats)
    why = next(iter(stats.lost_start_examples), f"{url}: the fetch was stopped")
    keeper = None if status else crawler.get_downloader_middleware(OnePage)
    page, item = (keeper.page, keeper.item) if keeper else (None, None)
    if page:  # its screenshot is held to the same policy
        page.meta[POLICY] = policy_of(crawler)
    failure = stats.error or f"could not fetch {why}"
    return Crawled(status, page, item, stats.by_reason(SKIPPED), failure)


def fetch(url: str, settings: Settings) -> tuple[TextResponse, Source] | None:
    """The response, and the page as the crawl read it. None once an error has been printed."""
    settings.set("ITEM_PIPELINES", {}, priority="cmdline")  # the caller runs the four steps
    crawled = crawl_page(url, settings)
    if not (page := crawled.page):
        if not crawled.status:
            print_error(crawled.failure)
        return None
    return page, source_of(page, crawled.item)


def source_of(page: TextResponse, item: Any) -> Source:
    """Rendered and with its later pages, unless the spider dropped the page."""
    return item.source if item else Source(page.url, html_of(page))
