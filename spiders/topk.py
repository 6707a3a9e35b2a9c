"""The spider: fetches pages, and passes those that may hold a list to the pipelines."""

from collections.abc import AsyncIterator, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response, TextResponse
from scrapy.link import Link
from scrapy.linkextractors import IGNORED_EXTENSIONS
from twisted.python.failure import Failure

from topkcrawl.config import Config
from topkcrawl.crawl.failures import describe
from topkcrawl.crawl.middlewares.robots import robot_name
from topkcrawl.crawl.scope import HOME, HOPS, WALK, Scope, is_start
from topkcrawl.crawl.start.arguments import Arguments
from topkcrawl.crawl.tally import CONTINUATIONS, NOFOLLOW_LINKS, PAGES, Tally
from topkcrawl.extraction import NoList
from topkcrawl.page.source import Source
from topkcrawl.page.text import is_shell
from topkcrawl.paging.gathering import Gatherer, Walk
from topkcrawl.paging.growth import Growth
from topkcrawl.paging.titles import announcement_in, is_worth_rendering, surely_announces
from topkcrawl.sources.documents import as_page, html_of, unpacked
from topkcrawl.sources.links import links_of, promise
from topkcrawl.sources.listings import is_sitemap_index, listed_pages
from topkcrawl.sources.nofollow import Nofollow, has_nofollow_header, nofollow_in_page
from topkcrawl.workers.pool import PageItem, Workers

if TYPE_CHECKING:
    from topkcrawl.rendering.renderer import Renderer

START_PRIORITY = 100
PROMISE_PRIORITY = 10
CONTINUATION_PRIORITY = 1000  # a list under way holds its pages in memory


class TopkSpider(Spider):
    name = "topk"

    def __init__(self, config: Config, arguments: Arguments, **scrapyd_arguments: Any) -> None:
        super().__init__(**scrapyd_arguments)
        self.config = config
        self.arguments = arguments
        self.start_urls = arguments.start or [self._serve_demo()]
        self.scope = Scope(self.start_urls)
        self.options = config.extraction_options()
        self.workers = Workers(config.workers)
        self.renderer: Renderer | None = None
        self.state: dict[str, Any] = {}  # with JOBDIR, Scrapy saves and restores this

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        config, arguments = Config.from_settings(crawler.settings), Arguments.parse(*args, **kwargs)
        hidden = {name: value for name, value in kwargs.items() if name.startswith("_")}
        spider = super().from_crawler(crawler, config, arguments, **hidden)
        crawler.signals.connect(spider.opened, signals.spider_opened)
        return spider

    def opened(self) -> None:
        self.tally = Tally(self.crawler.stats)
        if self.config.render != "never":
            from topkcrawl.rendering.renderer import Renderer

            self.renderer = Renderer(self.crawler, self.config)

    @cached_property
    def gatherer(self) -> Gatherer:
        limit, deny = self.config.max_list_pages, self.arguments.deny
        return Gatherer(self.state, self.workers, self.options, limit, deny)

    async def closed(self, reason: str) -> None:
        if self.renderer:
            await self.renderer.close()
        await self.workers.close()

    async def start(self) -> AsyncIterator[Request]:
        needs_browser = self.config.render == "always"
        if needs_browser and self.renderer and (advice := await self.renderer.missing_browser()):
            self.tally.fail(f"TOPK_RENDER is always, but {advice}")
            return
        self.workers.least_busy()  # it gets ready while the first pages are fetched
        for url in self.start_urls:
            yield self._request(url, START_PRIORITY, {HOPS: 0})

    async def parse(self, response: Response) -> AsyncIterator[Request | PageItem]:
        read = self._read_continuation if WALK in response.meta else self._read
        try:
            async for output in read(response):
                yield output
        except NoList as no_list:
            self.tally.skip(response.url, no_list.reason)
        except Exception as error:
            self.tally.skip_after_error(response.url, error)

    async def not_fetched(self, failure: Failure) -> AsyncIterator[Request | PageItem]:
        request: Request = failure.request  # type: ignore[attr-defined]
        assert failure.value is not None
        reason, why = describe(failure.value)
        self.logger.info("Could not fetch %s: %s", request.url, why)
        self.tally.skip(request.url, reason)
        if WALK in request.meta:
            walk = Walk.from_meta(request.meta[WALK])
            try:
                step = await self.gatherer.turn_away(walk, was_fetched=False)
                yield await self._proceed(step, request)
            except NoList as no_list:
                self.tally.skip(walk.source.url, no_list.reason)
        if is_start(request):
            self.tally.lose_start(request.url, why)

    async def _read(self, response: Response) -> AsyncIterator[Request | PageItem]:
        assert response.request
        origin = response.request
        try:
            response = unpacked(response, self.settings.getint("DOWNLOAD_MAXSIZE"))
            entries = listed_pages(response) if is_start(origin) else None
            page = as_page(response) if entries is None else None
        except NoList as no_list:
            if is_start(origin):
                self.tally.lose_start(response.url, no_list.reason.replace("_", " "))
            raise
        if page is None:
            for request in self._start_pages(response, entries or []):
                yield request
            return

        self.crawler.stats.inc_value(PAGES)
        for request in await self._links(page, origin):
            yield request
        self.gatherer.refuse_if_read(page.url)
        source = Source(page.url, html_of(page))
        announcement = announcement_in(source.html, self.config.models)
        growth = Growth(source, self.config.max_list_pages, self.workers, self.options)
        if self._should_render(page, is_promising=is_worth_rendering(announcement)):
            may_grow = surely_announces(announcement) if announcement else is_shell(page.text)
            for request in await self._render(page, source, origin, growth if may_grow else None):
                yield request
            if source.rendered:
                announcement = announcement_in(source.html, self.config.models) or announcement
        if not announcement:
            raise NoList("no_list_title")
        item = growth.page_of(source)
        step = await self.gatherer.begin(item, announcement)
        # Its worker has parsed the page, and need not do so again.
        yield item if step is item.source else await self._proceed(step, origin, page)

    async def _read_continuation(self, response: Response) -> AsyncIterator[Request | PageItem]:
        assert response.request
        origin = response.request
        walk = Walk.from_meta(origin.meta[WALK])
        try:
            page = as_page(unpacked(response, self.settings.getint("DOWNLOAD_MAXSIZE")))
        except NoList:
            step = await self.gatherer.turn_away(walk, was_fetched=False)
            yield await self._proceed(step, origin)
            return
        source, links = Source(page.url, html_of(page)), await self._links(page, origin)
        belongs = self.gatherer.belongs(walk, source)
        if (belongs or is_shell(page.text)) and self._should_render(page, is_promising=True):
            links += await self._render(page, source, origin, None)
            belongs = self.gatherer.belongs(walk, source)
        if not belongs:
            yield await self._proceed(await self.gatherer.turn_away(walk, was_fetched=True), origin)
            return
        self.crawler.stats.inc_value(CONTINUATIONS)
        for request in links:
            yield request
        yield await self._proceed(await self.gatherer.advance(walk, source), origin, page)

    async def _proceed(
        self, step: Walk | Source, origin: Request, page: TextResponse | None = None
    ) -> Request | PageItem:
        """`page` is the answer to `origin`, if that was a page of the list."""
        while isinstance(step, Walk):
            last = (step.source.continuations or [step.source])[-1]
            if step.url not in await self._nofollow(last, page):
                break
            self.tally.skip(step.url, "nofollow")
            step = await self.gatherer.turn_away(step, was_fetched=False)
        if isinstance(step, Source):
            return PageItem(step, self.options, self.workers)
        meta = {HOPS: origin.meta[HOPS], HOME: self.scope.home(origin), WALK: step.to_meta()}
        # Unfiltered, since a link may have led the crawl there already.
        return self._request(step.url, CONTINUATION_PRIORITY, meta).replace(dont_filter=True)

    def _should_render(self, page: TextResponse, *, is_promising: bool) -> bool:
        if not self.renderer or not isinstance(page, HtmlResponse):
            return False
        return is_promising or self.config.render == "always" or is_shell(page.text)

    async def _render(
        self, page: TextResponse, source: Source, origin: Request, growth: Growth | None
    ) -> list[Request]:
        """Puts the browser's HTML into the source, and returns the links in it."""
        assert self.renderer
        if not (html := await self.renderer.render(page, growth)):
            return []
        source.html, source.rendered = html, True
        source.has_unread_rest = growth is not None and growth.is_cut_short
        return await self._links(page, origin, html)

    def _start_pages(self, listing: Response, entries: list[Link]) -> Iterator[Request]:
        if not is_sitemap_index(listing):
            entries = [link for link in entries if self.arguments.admits(link.url)]
        if not entries:
            self.tally.lose_start(listing.url, "it names no pages to fetch")
        # Sorted, since the first are on their way before the last are queued.
        ranked = sorted(
            ((promise(e.url, e.text), e.url) for e in entries), key=lambda pair: -pair[0]
        )
        for rating, url in ranked:
            yield self._request(url, START_PRIORITY + PROMISE_PRIORITY * rating, {HOPS: 0})

    async def _links(self, page: TextResponse, origin: Request, html: str = "") -> list[Request]:
        """`html` is the browser's, which is read in place of the page's own."""
        hops = origin.meta[HOPS] + 1
        if hops > self.arguments.depth or not isinstance(page, HtmlResponse):
            return []
        meta = {HOPS: hops, HOME: self.scope.home(origin)}
        links = await self.workers.call(
            links_of, html or page.text, page.url, IGNORED_EXTENSIONS, page.encoding
        )
        wanted = [
            (url, rating)
            for url, rating in sorted(links.items(), key=lambda link: -link[1])
            if self.scope.allows(url, origin) and self.arguments.admits(url)
        ]
        nofollow = await self._nofollow(Source(page.url, html or page.text), page)
        if marked := sum(url in nofollow for url, _ in wanted):
            self.crawler.stats.inc_value(NOFOLLOW_LINKS, marked)
        return [
            self._request(url, PROMISE_PRIORITY * rating - hops, meta)
            for url, rating in wanted
            if url not in nofollow
        ]

    async def _nofollow(self, source: Source, page: TextResponse | None) -> Nofollow:
        if not self.config.obey_nofollow:
            return Nofollow()
        robot, encoding = robot_name(self.settings), page.encoding if page else "utf-8"
        if page and has_nofollow_header(page, robot):
            return Nofollow(is_whole_page=True)
        return await self.workers.call(nofollow_in_page, source.html, source.url, robot, encoding)

    def _request(self, url: str, priority: int, meta: dict[str, Any]) -> Request:
        return Request(url, self.parse, errback=self.not_fetched, priority=priority, meta=meta)

    def _serve_demo(self) -> str:
        from topkcrawl.demo import serve

        url = serve()
        self.logger.warning("No -a start=URL was given: crawling the bundled demo site at %s", url)
        return url
