"""Asks for a known page only if it has changed, and reads the kept copy if it has not.

The copy goes through the whole crawl again, so an unchanged list is still exported, its links
are still followed, and a list that a script fetches is still seen to change. Nor can a kept
page hide a list that a killed crawl never stored.
"""

from contextlib import suppress
from http import HTTPStatus
from typing import TYPE_CHECKING, Self
from weakref import WeakKeyDictionary

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response

from topkcrawl.crawl import compat
from topkcrawl.crawl.scope import HOPS, is_start
from topkcrawl.crawl.stats import NOT_MODIFIED
from topkcrawl.crawl.store import store_of
from topkcrawl.records import list_id
from topkcrawl.store.thread import StoreFailed, StoreThread

if TYPE_CHECKING:
    from topkcrawl.store.responses import Kept

CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
KEPT_HEADERS = ("Content-Type", "Content-Security-Policy", "X-Robots-Tag", *CONDITIONS)
MAX_KEPT_BYTES = 5_000_000


class Revalidation:
    def __init__(self, crawler: Crawler, store: StoreThread) -> None:
        from topkcrawl.store import responses

        self.responses = responses
        self.stats = crawler.stats
        self.store = store
        self.known: set[str] = set()
        self.copies: WeakKeyDictionary[Request, Kept] = WeakKeyDictionary()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls(crawler, store_of(crawler))
        crawler.signals.connect(middleware.spider_opened, signals.spider_opened)
        crawler.signals.connect(middleware.item_scraped, signals.item_scraped)
        return middleware

    async def spider_opened(self) -> None:
        with suppress(StoreFailed):
            self.known = await self.store.call(self.responses.kept_ids)

    async def process_request(self, request: Request) -> None:
        if HOPS not in request.meta:
            return
        for condition in CONDITIONS.values():  # a redirect brings another page's along
            request.headers.pop(condition, None)
        if (page_id := list_id(request.url)) in self.known:
            with suppress(StoreFailed):
                if kept := await self.store.call(self.responses.recall, page_id):
                    self.copies[request] = kept
                    for name in CONDITIONS.keys() & kept.headers:
                        request.headers[CONDITIONS[name]] = kept.headers[name].encode("latin-1")

    async def process_response(self, request: Request, response: Response) -> Response:
        kept = self.copies.pop(request, None)
        if response.status == HTTPStatus.NOT_MODIFIED and kept:
            self.stats.inc_value(NOT_MODIFIED)
            headers = Headers(kept.headers, encoding="latin-1")
            kind = compat.responsetypes.from_args(headers, response.url, body=kept.body)
            # Not `replace`, which would keep the encoding that was guessed for the empty reply.
            response = kind(response.url, headers=headers, body=kept.body, request=request)
        if is_start(request):
            await self._keep(response)
        return response

    async def item_scraped(self, response: Response) -> None:
        if response.request and not is_start(response.request):
            await self._keep(response)

    async def _keep(self, response: Response) -> None:
        headers = {
            name: value.decode("latin-1")
            for name in KEPT_HEADERS
            if (value := response.headers.get(name))
        }
        is_small = len(response.body) <= MAX_KEPT_BYTES
        if response.status == HTTPStatus.OK and is_small and CONDITIONS.keys() & headers:
            kept = self.responses.Kept(headers, response.body)
            with suppress(StoreFailed):
                await self.store.call(self.responses.keep, list_id(response.url), kept)
