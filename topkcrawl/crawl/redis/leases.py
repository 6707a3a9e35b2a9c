"""A page that a worker has taken, and what it marks in the run while it holds that page.

A lease covers all that follows from its page: retries, redirects and the other pages of its list.
These stay with the worker, and so with its cookies. If it dies, another begins at the page again.
"""

from collections.abc import AsyncIterator, Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Response

from topkcrawl.crawl import compat
from topkcrawl.crawl.redis.run import SharedRun

LEASE = "topk_lease"  # in Request.meta: the attempt that the request is part of

current: ContextVar["Lease"] = ContextVar("lease")  # while the spider reads one of its pages


@dataclass
class Lease:
    run: SharedRun
    page: str
    attempt: int  # unique within the run
    deaths: int  # of workers that held the page before
    answering_hosts: set[str] = field(default_factory=set)

    def cover(self, request: Request) -> Request:
        assert request.callback and request.errback
        request.meta[LEASE] = self.attempt
        request.callback = self._within(request.callback)
        request.errback = self._within(request.errback)
        return request

    def mark(self, name: str, value: str | None = None) -> str | None:
        """Returns what the run holds under the name. If that is nothing, sets the given value."""
        given = {"name": name, "page": self.page, "attempt": self.attempt}
        held: str | None = self.run.ask("mark", given | ({} if value is None else {"value": value}))
        return held

    def _within(self, callback: Callable[..., Any]) -> Callable[..., Any]:
        async def call(result: object) -> AsyncIterator[object]:
            current.set(self)  # Scrapy draws each callback's output in a task of its own
            if isinstance(result, Response):
                self.answering_hosts.add(urlsplit(result.url).netloc)
            async for output in compat.as_async_generator(callback(result)):
                is_follow_up = isinstance(output, Request) and output.dont_filter
                yield self.cover(output) if is_follow_up else output

        return call
