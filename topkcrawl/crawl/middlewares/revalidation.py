"""Asks for a known page only if it has changed, and reads the kept copy if it has not.

The copy goes through the whole crawl again, so an unchanged list is still exported, its links
are still followed, and a list that a script fetches is still seen to change. Nor can a kept
page hide a list that a killed crawl never stored.

A page marked `Cache-Control: no-store` is never kept: its site may answer 304 though it changed.
"""

from contextlib import suppress
from http import HTTPStatus
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response
from twisted.python.failure import Failure

from topkcrawl.crawl import compat
from topkcrawl.crawl.component import Component
from topkcrawl.crawl.scope import HOPS, is_start
from topkcrawl.crawl.stats import NOT_MODIFIED
from topkcrawl.crawl.store import store_of
from topkcrawl.store.thread import StoreFailed
from topkcrawl.urls import list_id

if TYPE_CHECKING:
    from topkcrawl.store.responses import Kept

CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
KEPT_HEADERS = ("Content-Type", "Content-Security-Policy", "X-Robots-Tag", *CONDITIONS)
MAX_KEPT_BYTES = 5_000_000
CACHE_CONTROL = "Cache-Control"
WITHOUT_COPY = "topk_without_copy"  # in a request's meta: ask for the whole page


class Revalidation(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.store = store_of(crawler)
        from topkcrawl.store import responses  # its models need an open store

        self.responses = responses
        self.known: set[str] = set()
        self.copies: WeakKeyDictionary[Request, Kept] = WeakKeyDictionary()

    async def spider_opened(self) -> None:
        with suppress(StoreFailed):
            self.known = await self.store.call(self.responses.kept_ids)

    async def process_request(self, request: Request) -> None:
        if HOPS not in request.meta:
            return
        for condition in CONDITIONS.values():  # a redirect brings another page's along
            request.headers.pop(condition, None)
        if (page_id := list_id(request.url)) in self.known and WITHOUT_COPY not in request.meta:
            with suppress(StoreFailed):
                if kept := await self.store.call(self.responses.recall, page_id):
                    self.copies[request] = kept
                    request.headers.update(_conditions(kept))

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        kept = self.copies.pop(request, None)
        is_unchanged = response.status == HTTPStatus.NOT_MODIFIED
        if kept and _is_no_store(response) and (is_unchanged or response.status == HTTPStatus.OK):
            with suppress(StoreFailed):
                await self.store.call(self.responses.forget, list_id(request.url))
            if is_unchanged:
                return request.replace(dont_filter=True, meta=request.meta | {WITHOUT_COPY: True})
        if kept and is_unchanged:
            self.crawler.stats.inc_value(NOT_MODIFIED)
            headers = Headers(kept.headers, encoding="latin-1")
            kind = compat.responsetypes.from_args(headers, response.url, body=kept.body)
            # Not `replace`, which would keep the encoding that was guessed for the empty reply.
            response = kind(response.url, headers=headers, body=kept.body, request=request)
        if self.keeps_without_list(request):
            await self._keep(response)
        return response

    def keeps_without_list(self, request: Request) -> bool:
        """Whether the page is kept at once. Any other is kept only once it has given a list."""
        return is_start(request)

    async def item_scraped(self, response: Response | Failure) -> None:
        if isinstance(response, Response) and response.request and not is_start(response.request):
            await self._keep(response)

    async def _keep(self, response: Response) -> None:
        headers = {
            name: value.decode("latin-1")
            for name in KEPT_HEADERS
            if (value := response.headers.get(name))
        }
        headers[CACHE_CONTROL] = _cache_control(response)
        may_keep = len(response.body) <= MAX_KEPT_BYTES and not _is_no_store(response)
        if response.status == HTTPStatus.OK and may_keep and CONDITIONS.keys() & headers:
            kept = self.responses.Kept(headers, response.body)
            with suppress(StoreFailed):
                await self.store.call(self.responses.keep, list_id(response.url), kept)


def _conditions(kept: "Kept") -> dict[str, bytes]:
    """The headers that ask for the page only if it differs from this copy."""
    if CACHE_CONTROL not in kept.headers:  # an earlier release's, so it may be `no-store`
        return {}
    names = CONDITIONS.keys() & kept.headers
    return {CONDITIONS[name]: kept.headers[name].encode("latin-1") for name in names}


def _cache_control(response: Response) -> str:
    return b", ".join(response.headers.getlist(CACHE_CONTROL)).decode("latin-1")


def _is_no_store(response: Response) -> bool:
    return "no-store" in _cache_control(response).lower()
