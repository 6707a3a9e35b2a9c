"""Waits as long as a site asks: Retry-After on a 429 or 503, and Crawl-delay in robots.txt."""

from time import monotonic

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.robotstxt import RobotParser

from topkcrawl.crawl import compat
from topkcrawl.crawl.component import Component
from topkcrawl.crawl.middlewares.robots import robot_name
from topkcrawl.network.addresses import Refused
from topkcrawl.network.retry_after import seconds_to_wait

BUSY_STATUSES = (429, 503)
MAX_CRAWL_DELAY = 120  # unless TOPK_MAX_RETRY_AFTER allows a longer wait
CLOSED = ("retry_after", "the site asks for a wait past TOPK_MAX_RETRY_AFTER")
asked_to_wait = object()  # a signal, with `host`, `seconds` and `is_too_long`


class Pacing(Component):
    """Delays the host's download slot, so that requests already queued there wait too."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.max_wait = self.config.max_retry_after
        self.crawl_delays: dict[str, float] = {}
        self.closed_until: dict[str, float] = {}

    def process_request(self, request: Request) -> None:
        if self.closed_until and monotonic() < self.closed_until.get(self._host(request), 0):
            raise Refused(*CLOSED)

    def robots_parsed(self, robotparser: RobotParser, request: Request) -> None:
        if delay := robotparser.crawl_delay(robot_name(self.crawler.settings)):
            self.crawl_delays[self._host(request)] = min(delay, max(self.max_wait, MAX_CRAWL_DELAY))

    def request_reached_downloader(self, request: Request) -> None:
        # Scrapy forgets a slot that has been idle for a minute, as between a bot's polls.
        self._keep_crawl_delay(self._host(request))

    def response_downloaded(self, response: Response, request: Request) -> None:
        host = self._host(request)
        self._keep_crawl_delay(host)  # AutoThrottle has just set a delay of its own
        if response.status not in BUSY_STATUSES:
            return
        wait = seconds_to_wait(_header(response, "Retry-After"), _header(response, "Date"))
        if wait:
            self.crawler.signals.send_catch_log(
                asked_to_wait, host=host, seconds=wait, is_too_long=wait > self.max_wait
            )
        if wait > self.max_wait:
            self.closed_until[host] = monotonic() + wait
        elif wait and compat.pause_host(self.crawler, host, monotonic() + wait):
            self.crawler.stats.inc_value("topk/retry_after_waits")

    def _keep_crawl_delay(self, host: str) -> None:
        if host in self.crawl_delays:
            compat.raise_delay(self.crawler, host, self.crawl_delays[host])

    def _host(self, request: Request) -> str:
        return compat.slot_key(self.crawler, request)


def _header(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode("latin-1")
