"""Runs the store's blocking calls beside the crawl, one at a time and in order."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from topkcrawl.crawl.errors import BadInput
from topkcrawl.crawl.extras import require

T = TypeVar("T")


class StoreFailed(Exception):
    """One call did not reach the store."""


class StoreThread:
    def __init__(self, url: str) -> None:
        require("server")
        from topkcrawl.store.database import StoreError, open_store

        self._thread = ThreadPoolExecutor(1, thread_name_prefix="store")
        try:
            self._thread.submit(open_store, url).result()
        except StoreError as error:
            raise BadInput(str(error)) from None

    async def call(self, function: Callable[..., T], *arguments: Any) -> T:
        return await asyncio.wrap_future(self._thread.submit(_with_retry, function, arguments))


def _with_retry(function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
    """A server may have dropped the connection; every write is safe to repeat."""
    from django.db import Error, connection

    from topkcrawl.store.database import one_line

    try:
        return function(*arguments)
    except Error:
        connection.close()
    try:
        return function(*arguments)
    except Error as error:
        connection.close()
        raise StoreFailed(one_line(error)) from None
