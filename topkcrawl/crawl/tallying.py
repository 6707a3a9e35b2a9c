"""Fills in a crawl's `Tally`, which decides whether its output may replace an earlier file."""

from typing import Any, Literal

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from twisted.python.failure import Failure

from topkcrawl.crawl.component import Component
from topkcrawl.crawl.extensions import stopping
from topkcrawl.crawl.scope import HOPS
from topkcrawl.crawl.stats import SKIPPED
from topkcrawl.exporters.replacing import INTERRUPTED
from topkcrawl.exporters.tally import Tally, is_notice

# CLOSESPIDER_ERRORCOUNT is left out, since it ends a crawl that is failing.
LIMITS: dict[str, Literal["count", "time"]] = {
    "closespider_itemcount": "count",
    "closespider_pagecount": "count",
    "closespider_pagecount_no_item": "count",
    "closespider_timeout": "time",
    "closespider_timeout_no_item": "time",
}
# A crawl that ends as "failed" has no pages left, but its store or an output has failed.
COMPLETE = ("finished", "failed")


class TallyKeeper(Component):
    def __init__(self, crawler: Crawler, tally: Tally) -> None:
        super().__init__(crawler)
        self.tally = tally
        self.notices: set[str] = set()
        self.connect_signals()

    def request_reached_downloader(self, request: Request) -> None:
        if HOPS in request.meta:
            self.tally.ask_for(request.url)

    def response_received(self, response: Response, request: Request) -> None:
        is_page = HOPS in request.meta and isinstance(response, HtmlResponse)
        if is_page and response.status == 200 and is_notice(response.text):
            self.notices.add(response.url)

    def item_scraped(self, item: Any, response: Response | Failure) -> None:
        self.tally.other_lists += isinstance(item, dict) and item.get("main") is False
        if isinstance(response, Response):  # not where a list ends at a page that failed
            self.notices.discard(response.url)  # "The 10 best captcha services"

    def close(self, ending: str | None) -> None:
        """Complete the tally. `ending` is Scrapy's finish reason, or None after a second Ctrl-C."""
        self.tally.skipped.update(self.stats.by_reason(SKIPPED))
        self.tally.notices += len(self.notices)
        if ending is None or ending == stopping.INTERRUPTED:
            self.tally.cut_short = INTERRUPTED
        elif ending in LIMITS:
            self.tally.limit = LIMITS[ending]
        elif ending not in COMPLETE:
            self.tally.cut_short = f"the crawl stopped early ({ending})"
