"""Fetches, renders and parses the pages of one poll. Each is downloaded only once."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from time import monotonic
from typing import TYPE_CHECKING, Any, TypeVar

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from topkcrawl.config import Config
from topkcrawl.crawl.aliases import other_addresses
from topkcrawl.crawl.failures import describe
from topkcrawl.crawl.guard.starts import policy_of
from topkcrawl.crawl.middlewares.recorder import why_no_list
from topkcrawl.crawl.middlewares.robots import robot_name
from topkcrawl.crawl.scope import HOME, HOPS, POLICY
from topkcrawl.crawl.workers.pool import Pool
from topkcrawl.errors import NoList
from topkcrawl.extraction.page.text import is_shell
from topkcrawl.items import Source
from topkcrawl.local.bots.middlewares import DEADLINE
from topkcrawl.local.bots.obstacles import obstacle
from topkcrawl.local.clients.problems import plain
from topkcrawl.sources.documents import FetchedPage, content_of, read_response
from topkcrawl.sources.nofollow import Nofollow, has_nofollow_header, nofollow_in_page
from topkcrawl.urls import list_id

if TYPE_CHECKING:
    from topkcrawl.rendering.renderer import Renderer

T = TypeVar("T")


class Unreadable(Exception):
    """A page could not be fetched or read. The message says why, to a person."""


class Fetcher:
    def __init__(
        self,
        crawler: Crawler,
        config: Config,
        renderer: "Renderer | None",
        pool: Pool,
        urls: list[str],
    ) -> None:
        """The guard treats each client as a crawl of its own, with `urls` for its starts."""
        self.crawler, self.config, self.renderer, self.pool = crawler, config, renderer, pool
        self.policy = policy_of(crawler).with_starts(urls)
        self.deadline = monotonic() + config.poll_time_cap
        # One site's slow pages must not take every tab, nor every worker.
        self.tabs = asyncio.Semaphore(max(1, config.render_tabs // 2))
        self.worker_turn = asyncio.Lock()
        self.downloads: dict[str, asyncio.Task[Response | str]] = {}

    async def fetch(self, url: str, site: str | None) -> Response:
        """Downloads a URL. Redirects stay on `site`, which is None for a client's own URL."""
        if url not in self.downloads:
            self.downloads[url] = asyncio.create_task(self._download(url, site))
        # Shielded, since a download that is cancelled may leave others waiting for robots.txt.
        answer = await asyncio.shield(self.downloads[url])
        if isinstance(answer, str):
            raise Unreadable(answer)
        return answer

    async def page(self, response: Response) -> FetchedPage:
        """Reads the response as a page, and renders it if it is an empty shell."""
        try:
            page = read_response(response, self.crawler.settings.getint("DOWNLOAD_MAXSIZE"))
        except NoList:
            page = None
        if not page or content_of(page.response).is_json:
            raise Unreadable("the address gives no HTML page")
        if why := obstacle(page.source.html):
            raise Unreadable(why)
        if self.config.render == "always" or is_shell(page.source.html):
            await self.render(page)
        return page

    async def render(self, page: FetchedPage, *, load_more: bool = False) -> None:
        """Replaces the page's source with the browser's, if it can. A bot loads no more rows."""
        if self.renderer and page.is_html:
            async with self.tabs:
                if html := await self.renderer.render(page.response, self.policy):
                    page.source = replace(page.source, html=html, rendered=True)

    async def in_worker(self, function: Callable[..., T], *arguments: Any) -> T:
        """Calls a function that parses a page, under a worker's caps. Raises NoList past one."""
        async with self.worker_turn:
            return await self.pool.call(function, *arguments)

    def other_addresses(self, url: str) -> tuple[list[str], str | None]:
        """The URLs that redirected to this page, and its canonical URL."""
        pages = [answer for answer in self._answers().values() if isinstance(answer, Response)]
        found = [other_addresses(page, url) for page in pages if page.url == url]
        return max(found, key=lambda aliases: len(aliases[0]), default=([], None))

    def failures(self) -> dict[str, str]:
        """For the id of each address asked for: why, if no list turns up there."""
        return {
            list_id(url): answer if isinstance(answer, str) else why_no_list(url, answer.url)
            for url, answer in self._answers().items()
        }

    def _answers(self) -> dict[str, Response | str]:
        return {url: task.result() for url, task in self.downloads.items() if task.done()}

    async def nofollow(self, source: Source) -> Nofollow:
        """The links that are not to be followed from a page of this poll."""
        if not self.config.obey_nofollow:
            return Nofollow()
        robot = robot_name(self.crawler.settings)
        answers = self._answers().values()
        own = (one for one in answers if isinstance(one, Response) and one.url == source.url)
        if any(has_nofollow_header(response, robot) for response in own):
            return Nofollow(is_whole_page=True)
        return await self.in_worker(nofollow_in_page, source.html, source.url, robot)

    async def _download(self, url: str, site: str | None) -> Response | str:
        meta = {HOPS: 1 if site else 0, HOME: site, DEADLINE: self.deadline, POLICY: self.policy}
        try:
            response = await self.crawler.engine.download_async(Request(url, meta=meta))
        except Exception as error:
            return plain(describe(error)[1])
        return response if 200 <= response.status < 300 else f"HTTP {response.status}"
