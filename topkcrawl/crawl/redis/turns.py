"""Makes the workers take turns at a host, so that together they keep the pace of one."""

import asyncio
from collections.abc import Callable
from math import ceil

from scrapy import Request
from scrapy.crawler import Crawler

from topkcrawl.crawl import compat
from topkcrawl.crawl.middlewares import pacing
from topkcrawl.crawl.redis.leases import LEASE
from topkcrawl.crawl.redis.run import SharedRun
from topkcrawl.network.addresses import Refused

MAX_HOLD = 86_400
MAX_SLEEP = 0.5


class NotSent(Exception):
    """The worker is stopping, and the request has not had its turn."""


class PutBack:
    """A downloader middleware that requeues an unsent request, for another worker to take."""

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        return request.replace(dont_filter=True) if isinstance(exception, NotSent) else None


class Turns:
    def __init__(self, crawler: Crawler, run: SharedRun, is_stopping: Callable[[], bool]) -> None:
        self.is_stopping = is_stopping
        self.crawler, self.run = crawler, run
        crawler.signals.connect(self.asked_to_wait, pacing.asked_to_wait)

    def asked_to_wait(self, host: str, seconds: float, is_too_long: bool) -> None:
        field = "closed" if is_too_long else "next"
        self.run.ask("hold", {"host": host, "field": field, "ms": _ms(seconds)})

    async def await_turn(self, request: Request) -> None:
        if not (host := compat.slot_key(self.crawler, request)):  # a file has none
            return
        host_delay = compat.HostDelay(self.crawler, host)
        while True:
            # `least` also binds a worker that has yet to learn the host's Crawl-delay.
            delay, least = host_delay.drawn(), host_delay.least()
            wait = self.run.ask("turn", {"host": host, "delay": _ms(delay), "least": _ms(least)})
            if not wait:
                return
            if wait < 0:
                raise Refused(*pacing.CLOSED)
            await asyncio.sleep(min(wait / 1000, MAX_SLEEP))
            if self.is_stopping() and LEASE in request.meta:  # robots.txt is being waited for
                raise NotSent


def _ms(seconds: float) -> int:
    return ceil(min(seconds, MAX_HOLD) * 1000)
