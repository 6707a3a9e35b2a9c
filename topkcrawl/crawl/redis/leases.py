"""A page that a worker has taken, and what it marks in the run while it holds that page.

A lease covers all that follows from its page: retries, redirects and the other pages of its list.
These stay with the worker, and so with its cookies. If it dies, another begins at the page again.
"""

import json
from collections.abc import AsyncIterator, Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass, field
from math import inf
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Response

from topkcrawl.crawl import compat
from topkcrawl.crawl.redis.run import SharedRun
from topkcrawl.errors import NoList

LEASE = "topk_lease"  # in Request.meta: the attempt that the request is part of

current: ContextVar["Lease"] = ContextVar("lease")  # while the spider reads one of its pages
Claim = tuple[list[str], float]


@dataclass
class Lease:
    run: SharedRun
    page: str
    attempt: int  # unique within the run
    deaths: int  # of workers that held the page before
    answering_hosts: set[str] = field(default_factory=set)

    def cover(self, request: Request) -> Request:
        """Tie the request, and the requests that follow from it, to this lease."""
        assert request.callback and request.errback
        request.meta[LEASE] = self.attempt
        request.callback = self._within(request.callback)
        request.errback = self._within(request.errback)
        return request

    def mark(self, name: str, value: str | None = None) -> str | None:
        """The value that the run holds under the name. If there is none, set the given value."""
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


def shared_state() -> dict[str, object]:
    """The Paginator's state, kept in Redis so that only one worker gives each list."""
    return {"first_pages": FirstPages(), "later_pages": LaterPages(), "claims": Claims()}


class FirstPages:
    def __contains__(self, page: str) -> bool:
        return current.get().mark(f"first:{page}") is not None

    def add(self, page: str) -> None:
        # The Paginator has just found it absent, but another worker may have been quicker.
        if current.get().mark(f"first:{page}", "") is not None:
            raise NoList("duplicate")


class LaterPages:
    def __contains__(self, page: str) -> bool:
        return current.get().mark(f"later:{page}") is not None

    def update(self, pages: Iterable[str]) -> None:
        for page in set(pages):
            current.get().mark(f"later:{page}", "")


class Claims:
    """The Paginator's claims, in Redis's order, since clocks differ. A retry keeps its place."""

    def setdefault(self, page: str, claim: Claim) -> None:
        current.get().mark(f"claim:{page}", json.dumps([claim[0], self._rank()]))

    def get(self, page: str, default: Claim) -> Claim:
        if not (held := current.get().mark(f"claim:{page}")):
            return default
        parts, rank = json.loads(held)
        return parts, -inf if rank < self._rank() else inf

    def _rank(self) -> int:
        lease = current.get()
        return int(lease.run.ask("rank", lease.page) or 0)
