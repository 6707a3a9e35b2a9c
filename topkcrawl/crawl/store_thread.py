"""Runs the store's blocking calls beside the crawl, one at a time and in order."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from time import monotonic
from typing import Any, ClassVar, TypeVar
from weakref import WeakKeyDictionary

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from topkcrawl.crawl.config import Config
from topkcrawl.errors import BadInput
from topkcrawl.extras import require

T = TypeVar("T")

REST_PER_SECOND_LOST = 3


class StoreFailed(Exception):
    """One call did not reach the store."""


class StoreDown(StoreFailed):
    """The fault is the store's and not the call's, so the same call may succeed later."""


class StoreThread:
    _of_crawler: ClassVar[WeakKeyDictionary[Crawler, "StoreThread"]] = WeakKeyDictionary()

    def __init__(self, url: str) -> None:
        require("server")
        from topkcrawl.store.database import StoreError, open_store

        self._thread = ThreadPoolExecutor(1, thread_name_prefix="store")
        self._rests_until, self._outage = 0.0, ""
        try:
            self._thread.submit(open_store, url).result()
        except StoreError as error:
            raise BadInput(str(error)) from None

    @classmethod
    def of(cls, crawler: Crawler) -> "StoreThread":
        """The one that all parts of a crawl share. Raises NotConfigured if it has no store."""
        if crawler not in cls._of_crawler:
            if not (url := Config.from_settings(crawler.settings).database_url):
                raise NotConfigured
            cls._of_crawler[crawler] = cls(url)
        return cls._of_crawler[crawler]

    async def call(self, function: Callable[..., T], *arguments: Any) -> T:
        return await asyncio.wrap_future(self._thread.submit(self._call, function, arguments))

    def end_rest(self) -> None:
        self._rests_until = 0

    def _call(self, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        """A store that is slow to fail gets a rest, or every page would wait for it in turn."""
        if (began := monotonic()) < self._rests_until:
            raise StoreDown(self._outage)
        try:
            return _with_retry(function, arguments)
        except StoreDown as error:
            if (lost := monotonic() - began) > 1:
                self._rests_until = monotonic() + REST_PER_SECOND_LOST * lost
                self._outage = str(error)
            raise


def _with_retry(function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
    """A server may have dropped the connection; every write is safe to repeat."""
    from django.db import Error, InterfaceError, OperationalError, connection

    from topkcrawl.store.database import one_line

    try:
        return function(*arguments)
    except Error:
        connection.close()
    try:
        return function(*arguments)
    except Error as error:
        connection.close()
        is_down = isinstance(error, InterfaceError | OperationalError)
        raise (StoreDown if is_down else StoreFailed)(one_line(error)) from None
