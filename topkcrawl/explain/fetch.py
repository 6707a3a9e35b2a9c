"""Fetches one URL with the crawl's own spider, so that it is as polite and renders the same."""

from typing import Any, Self

from scrapy import Request, signals
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.http import Response, TextResponse
from scrapy.settings import Settings

from topkcrawl.crawl import process
from topkcrawl.crawl.failures import Refused
from topkcrawl.crawl.scope import HOPS
from topkcrawl.crawl.stats import CrawlStats
from topkcrawl.errors import print_error
from topkcrawl.extraction import NoList
from topkcrawl.items import PageItem
from topkcrawl.page.source import Source
from topkcrawl.sources.documents import as_page, html_of, unpacked
from topkcrawl.sources.listings import listed_pages

AFTER_REDIRECTS = 50  # responses pass the middlewares from the highest number to the lowest


class OnePage:
    """Keeps the page, which the spider drops if it has no list title, and refuses a sitemap."""

    def __init__(self, max_size: int) -> None:
        self.max_size = max_size
        self.page: TextResponse | None = None
        self.source: Source | None = None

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

    def item_scraped(self, item: PageItem) -> None:
        self.source = item.source


def fetch(url: str, settings: Settings) -> tuple[TextResponse, Source] | None:
    """The response, and the page as the crawl read it. None once an error has been printed."""
    middlewares = settings.getdict("DOWNLOADER_MIDDLEWARES") | {OnePage: AFTER_REDIRECTS}
    # The report runs the four steps itself, and nothing is exported or stored.
    quiet: dict[str, Any] = {
        "ITEM_PIPELINES": {},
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
    if process.run(runner, crawler, {"start": [url], "depth": 0}):
        return None
    keeper = crawler.get_downloader_middleware(OnePage)
    if keeper is None or keeper.page is None:
        why = next(
            iter(CrawlStats(crawler.stats).lost_start_examples), f"{url}: the fetch was stopped"
        )
        print_error(f"could not fetch {why}")
        return None
    return keeper.page, keeper.source or Source(keeper.page.url, html_of(keeper.page))
