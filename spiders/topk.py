"""The spider: fetches pages, meets their needs, and yields those that may hold a list."""

import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response, TextResponse
from twisted.python.failure import Failure

from topkcrawl.config import Config
from topkcrawl.crawl.failures import describe
from topkcrawl.crawl.guard.addon import Guard
from topkcrawl.crawl.guard.starts import policy_of
from topkcrawl.crawl.links import START_PRIORITY, LinkChooser
from topkcrawl.crawl.paging.needs import Browser, FetchedPage, MoreRows, NextPage
from topkcrawl.crawl.paging.paginator import Paginator
from topkcrawl.crawl.paging.partial import PartialList
from topkcrawl.crawl.paging.reader import ListReader
from topkcrawl.crawl.paging.rows import RowLoader
from topkcrawl.crawl.scope import HOME, HOPS, NAMED, PARTIAL_LIST, Scope, is_start
from topkcrawl.crawl.start.arguments import Arguments
from topkcrawl.crawl.stats import CONTINUATIONS, PAGES, SKIPPED, CrawlStats
from topkcrawl.crawl.workers.extractor import Extractor
from topkcrawl.crawl.workers.pool import Pool
from topkcrawl.errors import NoList
from topkcrawl.extraction.options import Options
from topkcrawl.items import PageItem, Source
from topkcrawl.sources.documents import as_page, html_of, unpacked
from topkcrawl.sources.listings import listed_pages

if TYPE_CHECKING:
    from topkcrawl.rendering.renderer import Renderer

CONTINUATION_PRIORITY = 1000  # a list under way holds its pages in memory


class TopkSpider(Spider):
    name = "topk"

    def __init__(self, config: Config, arguments: Arguments, **scrapyd_arguments: Any) -> None:
        super().__init__(**scrapyd_arguments)
        self.config = config
        self.arguments = arguments
        self.start_urls = arguments.start or [self._serve_demo()]
        self.scope = Scope(self.start_urls)
        self.pool = Pool.for_crawl(config.workers)
        self.extractor = Extractor(self.pool, Options.from_config(config))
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
        self.links = LinkChooser(
            self.crawler, self.arguments, self.scope, self.pool, self.config.obey_nofollow
        )
        if self.config.render != "never":
            from topkcrawl.rendering.renderer import Renderer

            self.renderer = Renderer(self.crawler, self.config)

    @cached_property
    def reader(self) -> ListReader:
        """Made late, since the state is restored after the spider opens."""
        config = self.config
        paginator = Paginator(
            self.state, self.extractor, config.max_list_pages, self.arguments.deny
        )
        return ListReader(paginator, config.render)

    async def closed(self, reason: str) -> None:
        if self.renderer:
            await self.renderer.close()
        await self.pool.close()

    async def start(self) -> AsyncIterator[Request]:
        needs_browser = self.config.render == "always"
        if needs_browser and self.renderer and (advice := await self.renderer.missing_browser()):
            self.stats.fail(f"TOPK_RENDER is always, but {advice}")
            return
        self.pool.warm_up()  # while the first pages are fetched
        for url in self.start_urls:
            yield self._request(url, START_PRIORITY, {HOPS: 0, NAMED: True})

    async def parse(self, response: Response) -> AsyncIterator[Request | PageItem]:
        read = self._read_later_page if PARTIAL_LIST in response.meta else self._read_page
        with self._counting_skips(response.url):
            async for output in read(response):
                yield output

    async def not_fetched(self, failure: Failure) -> AsyncIterator[Request | PageItem]:
        request: Request = failure.request  # type: ignore[attr-defined]
        assert failure.value is not None
        reason, why = describe(failure.value)
        # The summary says why a start page was lost, but only counts the others.
        is_first_refusal = reason == "private_address" and not self.stats.count(SKIPPED + reason)
        level = logging.WARNING if is_first_refusal and not is_start(request) else logging.INFO
        self.logger.log(level, "Could not fetch %s: %s", request.url, why)
        self.stats.skip(request.url, reason)
        if PARTIAL_LIST in request.meta:
            partial = PartialList.from_meta(request.meta[PARTIAL_LIST])
            with self._counting_skips(partial.source.url):
                yield await self._request_or_item(await self.reader.without_page(partial), request)
        if is_start(request):
            self.stats.lose_start(request.url, why)

    async def _read_page(self, response: Response) -> AsyncIterator[Request | PageItem]:
        """A start page, or one that a link led to."""
        assert response.request
        request = response.request
        try:
            response = unpacked(response, self.settings.getint("DOWNLOAD_MAXSIZE"))
            entries = listed_pages(response) if is_start(request) else None
            page = as_page(response) if entries is None else None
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
        for link in await self._follow(page, request, page.text):
            yield link
        fetched = FetchedPage(Source(page.url, html_of(page)), is_named=NAMED in request.meta)
        output = await self._read_list(fetched, page, request)
        if fetched.source.rendered:
            for link in await self._follow(page, request, fetched.source.html):
                yield link
        if output:
            yield output

    async def _read_later_page(self, response: Response) -> AsyncIterator[Request | PageItem]:
        """A page that a list asked for. Its links count only if it is of that list."""
        assert response.request
        request = response.request
        partial = PartialList.from_meta(request.meta[PARTIAL_LIST])
        try:
            page = as_page(unpacked(response, self.settings.getint("DOWNLOAD_MAXSIZE")))
        except NoList:
            yield await self._request_or_item(await self.reader.without_page(partial), request)
            return
        fetched = FetchedPage(Source(page.url, html_of(page)), partial)
        output = await self._read_list(fetched, page, request)
        if fetched.is_continuation:
            self.crawler.stats.inc_value(CONTINUATIONS)
            for html in (
                [page.text, fetched.source.html] if fetched.source.rendered else [page.text]
            ):
                for link in await self._follow(page, request, html):
                    yield link
        if output:
            yield output

    async def _read_list(
        self, fetched: FetchedPage, page: TextResponse, request: Request
    ) -> Request | PageItem | None:
        """Meets the page's needs: the browser here, and another page by a request."""
        with self._counting_skips(page.url):
            step = await self.reader.read(fetched)
            while isinstance(step, Browser):
                step = await self.reader.after_browser(step, await self._render(step, page))
            is_of_list = fetched.is_continuation or not fetched.partial
            return await self._request_or_item(step, request, page if is_of_list else None)
        return None

    async def _request_or_item(
        self, step: NextPage | PageItem, request: Request, page: TextResponse | None = None
    ) -> Request | PageItem:
        """`page` is the answer to `request`, if that was a page of the list."""
        while isinstance(step, NextPage):
            if step.url not in await self.links.nofollow(step.partial.last_page, page):
                meta = {HOPS: request.meta[HOPS], HOME: self.scope.home(request)}
                meta[PARTIAL_LIST] = step.partial.to_meta()
                # Unfiltered, since a link may have led the crawl there already.
                onward = self._request(step.url, CONTINUATION_PRIORITY, meta)
                return onward.replace(dont_filter=True)
            self.stats.skip(step.url, "nofollow")
            step = await self.reader.without_page(step.partial)
        return step

    async def _render(self, need: Browser, page: TextResponse) -> Source | None:
        if not self.renderer or not isinstance(page, HtmlResponse):
            return None
        loader = RowLoader(need.page.source, self.config.max_list_pages, self.extractor)
        loader.may_load_more = isinstance(need, MoreRows)
        html = await self.renderer.render(page, policy_of(self.crawler), loader)
        if not html:
            return None
        source = loader.source_with(html)
        source.has_unread_rest = loader.has_unread_rest
        return source

    async def _follow(self, page: TextResponse, request: Request, html: str) -> list[Request]:
        meta = {HOPS: request.meta[HOPS] + 1, HOME: self.scope.home(request)}
        links = await self.links.in_page(page, request, html)
        return [self._request(url, priority, meta) for url, priority in links]

    @contextmanager
    def _counting_skips(self, url: str) -> Iterator[None]:
        try:
            yield
        except NoList as no_list:
            self.stats.skip(url, no_list.reason)
        except Exception as error:
            self.stats.skip_after_error(url, error)

    def _request(self, url: str, priority: int, meta: dict[str, Any]) -> Request:
        return Request(url, self.parse, errback=self.not_fetched, priority=priority, meta=meta)

    def _serve_demo(self) -> str:
        from topkcrawl.demo import serve

        url = serve()
        self.logger.warning("No -a start=URL was given: crawling the bundled demo site at %s", url)
        return url
