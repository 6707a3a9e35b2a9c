"""The downloader middlewares that bots need beyond those of a crawl."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from math import ceil
from time import monotonic, time
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler

from topkcrawl.crawl.middlewares.pacing import Pacing, asked_to_wait
from topkcrawl.crawl.middlewares.revalidation import Revalidation
from topkcrawl.crawl.middlewares.robots import RULES_OF, Robots
from topkcrawl.crawl.scope import HOPS
from topkcrawl.network.addresses import Refused
from topkcrawl.urls import list_id, site_of

DEADLINE = "topk_deadline"  # by time.monotonic()
TOO_SLOW = "no answer within TOPK_POLL_TIME_CAP"
MAX_WAIT_SECONDS = 30 * 86_400


class SlotAndDeadline:
    """Gives each site its own download slot, and refuses requests past the poll's deadline."""

    def process_request(self, request: Request) -> None:
        request.meta["download_slot"] = site_of(request.url)
        if DEADLINE in request.meta and monotonic() > request.meta[DEADLINE]:
            raise Refused("time_cap", TOO_SLOW)


class SiteLimits:
    """Carries Retry-After waits from one poll to the next, and refreshes robots.txt on demand."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.waits: dict[str, int] = {}  # by site, in Unix time
        self.redirects: defaultdict[str, set[str]] = defaultdict(set)  # from a URL to sites

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        limits = cls(crawler)
        crawler.signals.connect(limits.asked_to_wait, asked_to_wait)
        return limits

    def process_request(self, request: Request) -> None:
        if RULES_OF not in request.meta and (earlier := request.meta.get("redirect_urls")):
            self.redirects[list_id(earlier[0])].add(site_of(request.url))

    def asked_to_wait(self, host: str, seconds: float) -> None:
        self.waits[host] = ceil(time() + min(seconds, MAX_WAIT_SECONDS))

    def waits_for(self, urls: Iterable[str]) -> dict[str, float]:
        """Until when each of these URLs must wait, in Unix time."""
        ends = {url: max(self.waits.get(site, 0) for site in self._sites(url)) for url in urls}
        return {url: end for url, end in ends.items() if end > time()}

    def keep_waiting(self, waits: Mapping[str, float]) -> None:
        """Applies the stored waits, which another bot may have been given."""
        pacing = self.crawler.get_downloader_middleware(Pacing)
        for url, end in waits.items():
            if pacing and (seconds := end - time()) > 0:
                self.waits[site_of(url)] = ceil(end)
                pacing.closed_until[site_of(url)] = monotonic() + seconds

    def refresh_robots(self, urls: Iterable[str]) -> None:
        sites = {site for url in urls for site in self._sites(url)}
        if robots := self.crawler.get_downloader_middleware(Robots):
            for origin, known in robots.sites.items():
                if site_of(origin) in sites:
                    known.ask_at = 0

    def _sites(self, url: str) -> set[str]:
        return {site_of(url), *self.redirects.get(list_id(url), ())}


class RevalidateEveryPage(Revalidation):
    """Asks conditionally for every page, since a bot repeats pages, sections and feeds."""

    async def spider_opened(self) -> None:
        pass

    async def process_request(self, request: Request) -> None:
        self.known = {list_id(request.url)}  # read before the first await
        await super().process_request(request)

    def keeps_without_list(self, request: Request) -> bool:
        return HOPS in request.meta
