"""Chooses the links that a crawl follows from a page, and how soon."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response, TextResponse
from scrapy.link import Link
from scrapy.linkextractors import IGNORED_EXTENSIONS

from topkcrawl.crawl.middlewares.robots import Robots, robot_name
from topkcrawl.crawl.scope import HOPS, NAMED, SITEMAP, Scope
from topkcrawl.crawl.start.arguments import Arguments
from topkcrawl.crawl.stats import NOFOLLOW_LINKS
from topkcrawl.crawl.workers.pool import Pool
from topkcrawl.items import Source
from topkcrawl.sources.links import likely_lists, links_of, rate_link
from topkcrawl.sources.listings import is_sitemap_index, listed_pages
from topkcrawl.sources.nofollow import Nofollow, has_nofollow_header, nofollow_in_page

START_PRIORITY = 100
RATING_PRIORITY = 10
MAX_SITEMAPS = 200  # of one robots.txt or index
RATED_AT_ONCE = 2000  # addresses, well within the time that a worker has for one call
MAX_INDEXES = 2  # above one sitemap

Ranked = list[tuple[str, int]]  # addresses with their priorities, the highest first


class LinkChooser:
    def __init__(
        self, crawler: Crawler, arguments: Arguments, scope: Scope, pool: Pool, obey_nofollow: bool
    ) -> None:
        self.crawler, self.arguments, self.scope, self.pool = crawler, arguments, scope, pool
        self.obey_nofollow = obey_nofollow

    def in_listing(self, listing: Response, entries: list[Link]) -> Ranked:
        if not is_sitemap_index(listing):
            entries = [link for link in entries if self.arguments.admits(link.url)]
        ratings = [(entry.url, rate_link(entry.url, entry.text)) for entry in entries]
        return _ranked(ratings, START_PRIORITY)

    def sitemaps(self, start: Request) -> list[str]:
        """The sitemaps that robots.txt names, if the user gave this page and links are followed."""
        robots = self.crawler.get_downloader_middleware(Robots)
        if not (robots and self.arguments.depth and NAMED in start.meta):
            return []
        return self._within_scope(robots.sitemaps(start.url), start)

    async def in_sitemap(self, sitemap: Response, request: Request) -> tuple[list[str], Ranked]:
        """The further sitemaps that one of those names, and its pages that look like lists."""
        urls = [entry.url for entry in listed_pages(sitemap) or ()]
        if is_sitemap_index(sitemap):
            is_too_deep = request.meta[SITEMAP] >= MAX_INDEXES
            return [] if is_too_deep else self._within_scope(urls, request), []
        ratings: dict[str, int] = {}
        for first in range(0, len(urls), RATED_AT_ONCE):
            ratings |= await self.pool.call(likely_lists, urls[first : first + RATED_AT_ONCE])
        return [], _ranked(self._wanted(ratings, request), -1)

    async def in_page(self, page: TextResponse, request: Request, html: str) -> Ranked:
        """The links to follow in `html`, which is the page's own or the rendered one."""
        hops = request.meta[HOPS] + 1
        if hops > self.arguments.depth or not isinstance(page, HtmlResponse):
            return []
        links = await self.pool.call(links_of, html, page.url, IGNORED_EXTENSIONS, page.encoding)
        wanted = self._wanted(links, request)
        nofollow = await self.nofollow(Source(page.url, html), page)
        followed = [(url, rating) for url, rating in wanted if url not in nofollow]
        if marked := len(wanted) - len(followed):
            self.crawler.stats.inc_value(NOFOLLOW_LINKS, marked)
        return _ranked(followed, -hops)

    async def nofollow(self, source: Source, page: TextResponse | None) -> Nofollow:
        """Which links of the source are marked nofollow. `page` is its response, if at hand."""
        if not self.obey_nofollow:
            return Nofollow()
        robot, encoding = robot_name(self.crawler.settings), page.encoding if page else "utf-8"
        if page and has_nofollow_header(page, robot):
            return Nofollow(is_whole_page=True)
        return await self.pool.call(nofollow_in_page, source.html, source.url, robot, encoding)

    def _wanted(self, ratings: dict[str, int], origin: Request) -> list[tuple[str, int]]:
        return [
            (url, rating)
            for url, rating in ratings.items()
            if self.scope.allows(url, origin) and self.arguments.admits(url)
        ]

    def _within_scope(self, sitemaps: list[str], origin: Request) -> list[str]:
        return [url for url in sitemaps if self.scope.allows(url, origin)][:MAX_SITEMAPS]


def _ranked(ratings: list[tuple[str, int]], base: int) -> Ranked:
    """The links by falling priority, since the first are fetched before the last are queued."""
    links = [(url, base + RATING_PRIORITY * rating) for url, rating in ratings]
    return sorted(links, key=lambda link: -link[1])
