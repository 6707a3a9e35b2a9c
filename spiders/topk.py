"""The spider: fetches and renders pages, and yields those that may hold a list."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse
from twisted.python.failure import Failure

from topkcrawl.config import Config
from topkcrawl.crawl.extensions.skip_log import announce_skip
from topkcrawl.crawl.failures import describe
from topkcrawl.crawl.guard.addon import Guard
from topkcrawl.crawl.guard.starts import policy_of
from topkcrawl.crawl.links import START_PRIORITY, LinkChooser
from topkcrawl.crawl.middlewares.cookies import login_of
from topkcrawl.crawl.paging.paginator import Paginator
from topkcrawl.crawl.paging.partial import PartialList
from topkcrawl.crawl.paging.reader import ListReader
from topkcrawl.crawl.paging.rows import RowLoader
from topkcrawl.crawl.scope import HOME, HOPS, NAMED, PARTIAL_LIST, SITEMAP, Scope, is_start
from topkcrawl.crawl.start.arguments import Arguments
from topkcrawl.crawl.stats import CONTINUATIONS, PAGES, SKIPPED, CrawlStats
from topkcrawl.crawl.workers.extractor import Extractor
from topkcrawl.crawl.workers.pool import Pool
from topkcrawl.errors import NoList
from topkcrawl.extraction.options import Options
from topkcrawl.items import PageItem, Source
from topkcrawl.network.cookies import Login
from topkcrawl.sources.documents import FetchedPage, read_response, unpacked
from topkcrawl.sources.listings import listed_pages

if TYPE_CHECKING:
    from topkcrawl.rendering.renderer import Renderer

CONTINUATION_PRIORITY = 1000  # a list under way holds its pages in memory
Output = Request | PageItem


class TopkSpider(Spider):
    name = "topk"
    _extractor: Extractor | None = None  # an argument of a caller whose workers outlive the crawl

    def __init__(self, config: Config, arguments: Arguments, **hidden_arguments: Any) -> None:
        super().__init__(**hidden_arguments)
        self.config = config
        self.arguments = arguments
        self.start_urls = arguments.start or [self._serve_demo()]
        self.scope = Scope(self.start_urls)
        self.extractor = self._extractor or Extractor(
            Pool(config.workers), Options.from_config(config)
        )
        self.pool = self.extractor.pool
        self.renderer: Renderer | None = None
        self.state: dict[str, Any] = {}  # with JOBDIR, Scrapy saves and restores this

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        config, arguments = Config.from_settings(crawler.settings), Arguments.parse(*args, **kwargs)
        hidden = {name: value for name, value in kwargs.items() if name.startswith("_")}
        spider = super().from_crawler(crawler, config, arguments, **hidden)
        Guard.add_to(crawler.settings)
        crawler.signals.connect(spider.opened, signals.spider_opened)
        return spider

    def opened(self) -> None:
        self.stats = CrawlStats(self.crawler.stats)
        self.max_size = self.settings.getint("DOWNLOAD_MAXSIZE")
        self.links = LinkChooser(
            self.crawler, self.arguments, self.scope, self.pool, self.config.obey_nofollow
        )
        if self.config.render != "never":
            from topkcrawl.rendering.renderer import Renderer

            self.renderer = Renderer(self.crawler, self.config, self.login)

    @cached_property
    def login(self) -> Login:
        return login_of(self.settings, self.start_urls)

    @cached_property
    def paginator(self) -> Paginator:
        """Made on first use, since the state is restored after the spider opens."""
        max_pages = self.config.max_list_pages
        return Paginator(self.state, self.extractor, max_pages, self.arguments.deny)

    @cached_property
    def reader(self) -> ListReader:
        return ListReader(self.paginator, self.config.render, self._render)

    async def closed(self, reason: str) -> None:
        if self.renderer:
            await self.renderer.close()
        if not self._extractor:
            self.pool.shutdown()

    async def start(self) -> AsyncIterator[Request]:
        needs_browser = self.config.render == "always"
        if needs_browser and self.renderer and (advice := await self.renderer.missing_browser()):
            self.stats.fail(f"TOPK_RENDER is always, but {advice}")
            return
        self.extractor.warm_up()  # while the first pages are fetched
        for url in self.start_urls:
            yield self._request(url, START_PRIORITY, {HOPS: 0, NAMED: True})

    async def parse(self, response: Response) -> AsyncIterator[Output]:
        assert response.request
        read = self._read_later_page if PARTIAL_LIST in response.meta else self._read_page
        async with self._counting_skips(response.url):
            async for output in read(response, response.request):
                yield output

    async def parse_sitemap(self, response: Response) -> AsyncIterator[Request]:
        """Requests the likely lists in a sitemap of robots.txt, as if a start page had links."""
        request = response.request
        assert request
        async with self._counting_skips(response.url):
            sitemap = unpacked(response, self.max_size)
            sitemaps, pages = await self.links.in_sitemap(sitemap, request)
            for url in sitemaps:
                yield self._sitemap_request(url, request, request.meta[SITEMAP] + 1)
            for url, priority in pages:
                yield self._request(url, priority, {HOPS: 1, HOME: self.scope.home(request)})

    async def not_fetched(self, failure: Failure) -> AsyncIterator[Output]:
        """Counts a failed download, and finishes the list that was waiting for it, if any."""
        request: Request = failure.request  # type: ignore[attr-defined]
        assert failure.value is not None
        reason, why = describe(failure.value)
        if SITEMAP in request.meta:  # it is no page, and must not make the crawl count as failed
            self.logger.info("Could not fetch the sitemap %s: %s", request.url, why)
            return
        self.stats.note_failure(request.url, why)
        # The summary says why a start page was lost, but only counts the others.
        is_first_refusal = reason == "private_address" and not self.stats.count(SKIPPED + reason)
        level = logging.WARNING if is_first_refusal and not is_start(request) else logging.INFO
        self.logger.log(level, "Could not fetch %s: %s", request.url, why)
        await self._skip(request.url, reason)
        if PARTIAL_LIST in request.meta:
            partial = PartialList.from_meta(request.meta[PARTIAL_LIST])
            async with self._counting_skips(partial.source.url):
                yield await self._output(await self.paginator.skip_page(partial), request)
        if is_start(request):
            self.stats.lose_start(request.url, why)

    async def _read_page(self, response: Response, request: Request) -> AsyncIterator[Output]:
        """Reads a start page, or one that a link led to."""
        try:
            response = unpacked(response, self.max_size)
            entries = listed_pages(response) if is_start(request) else None
            page = read_response(response, self.max_size) if entries is None else None
        except NoList as no_list:
            if is_start(request):
                self.stats.lose_start(response.url, no_list.reason.replace("_", " "))
            raise
        if page is None:  # a sitemap, a feed or a file of URLs
            if not (listed := self.links.in_listing(response, entries or [])):
                self.stats.lose_start(response.url, "it names no pages to fetch")
            for url, priority in listed:
                yield self._request(url, priority, {HOPS: 0})
            return

        self.crawler.stats.inc_value(PAGES)
        for link in await self._follow(page, request, page.response.text):
            yield link
        for url in self.links.sitemaps(request):
            yield self._sitemap_request(url, request, 0)
        output = None
        async with self._counting_skips(response.url, page):
            step = await self.reader.begin(page, is_named=NAMED in request.meta)
            output = await self._output(step, request, page.response)
        if page.source.rendered:
            for link in await self._follow(page, request, page.source.html):
                yield link
        if output:
            yield output

    async def _read_later_page(self, response: Response, request: Request) -> AsyncIterator[Output]:
        """Reads a page that a list asked for. Its links count only if it is of that list."""
        partial = PartialList.from_meta(request.meta[PARTIAL_LIST])
        try:
            page = read_response(response, self.max_size)
        except NoList:
            yield await self._output(await self.paginator.skip_page(partial), request)
            return
        if not await self.reader.continues(partial, page):
            step = await self.paginator.skip_page(partial, was_fetched=True)
            yield await self._output(step, request)
            return
        self.crawler.stats.inc_value(CONTINUATIONS)
        output = None
        async with self._counting_skips(response.url):
            step = await self.paginator.add_page(partial, page.source)
            output = await self._output(step, request, page.response)
        for html in dict.fromkeys([page.response.text, page.source.html]):
            for link in await self._follow(page, request, html):
                yield link
        if output:
            yield output

    async def _output(
        self, step: PartialList | Source, request: Request, response: TextResponse | None = None
    ) -> Output:
        """The request for a partial list's next page, or the item of a finished one.

        `response` is the answer to `request`, if that was a page of the list.
        """
        while isinstance(step, PartialList):
            if step.url not in await self.links.nofollow(step.last_page, response):
                meta = {HOPS: request.meta[HOPS], HOME: self.scope.home(request)}
                meta[PARTIAL_LIST] = step.to_meta()
                # Unfiltered, since a link may have led the crawl there already.
                onward = self._request(step.url, CONTINUATION_PRIORITY, meta)
                return onward.replace(dont_filter=True)
            await self._skip(step.url, "nofollow")
            step = await self.paginator.skip_page(step)
        return PageItem(step)

    async def _render(self, page: FetchedPage, *, load_more: bool) -> None:
        if self.renderer and page.is_html:
            loader = RowLoader(page.source, self.config.max_list_pages, self.extractor, load_more)
            if html := await self.renderer.render(page.response, policy_of(self.crawler), loader):
                page.source = loader.result(html)

    async def _follow(self, page: FetchedPage, request: Request, html: str) -> list[Request]:
        meta = {HOPS: request.meta[HOPS] + 1, HOME: self.scope.home(request)}
        links = await self.links.in_page(page.response, request, html)
        return [self._request(url, priority, meta) for url, priority in links]

    async def _skip(self, url: str, reason: str) -> None:
        self.stats.skip(url, reason)
        await announce_skip(self.crawler, url, reason, None)

    @asynccontextmanager
    async def _counting_skips(
        self, url: str, page: FetchedPage | None = None
    ) -> AsyncIterator[None]:
        """Counts a page that gives no list, or fails, and lets the crawl go on."""
        try:
            yield
        except Exception as error:
            reason = self.stats.skip_after(url, error)
            await announce_skip(self.crawler, url, reason, page.source if page else None)

    def _request(self, url: str, priority: int, meta: dict[str, Any]) -> Request:
        return Request(url, self.parse, errback=self.not_fetched, priority=priority, meta=meta)

    def _sitemap_request(self, url: str, origin: Request, indexes: int) -> Request:
        meta = {HOPS: 1, HOME: self.scope.home(origin), SITEMAP: indexes}
        return self._request(url, 0, meta).replace(callback=self.parse_sitemap)

    def _serve_demo(self) -> str:
        from topkcrawl.demo import serve

        url = serve()
        self.logger.warning("No -a start=URL was given: crawling the bundled demo site at %s", url)
        return url
