"""A queue for scrapy-redis's scheduler that leases requests out, so a dead worker loses none."""

import json
import logging
from collections.abc import Collection
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler

from topkcrawl.crawl import stats as keys
from topkcrawl.crawl.component import Component
from topkcrawl.crawl.redis.leases import Lease
from topkcrawl.crawl.redis.run import SharedRun
from topkcrawl.crawl.scope import is_start

logger = logging.getLogger(__name__)

MAX_DEATHS = 3


class LeasingQueue(Component):
    def __init__(self, crawler: Crawler, run: SharedRun) -> None:
        super().__init__(crawler)
        self.run = run
        self.spider: Any = crawler.spider
        self.leases: dict[int, Lease] = {}  # by attempt
        self.unsent: list[dict[str, object]] = []
        self.reported = {"pages": 0, "lists": 0}

    def __len__(self) -> int:
        return self.run.queued + len(self.unsent)

    def fingerprint(self, request: Request) -> str:
        return self.crawler.request_fingerprinter.fingerprint(request).hex()

    def push(self, request: Request) -> None:
        """Hold the request for the next `send`, where Redis filters and queues it in one step."""
        headers = {
            name.decode("latin-1"): [value.decode("latin-1") for value in values]
            for name, values in request.headers.items()
        }
        fields = {"url": request.url, "priority": request.priority, "meta": request.meta}
        link = {"priority": request.priority, "request": json.dumps([fields, headers])}
        self.unsent.append(
            link | ({} if request.dont_filter else {"mark": self.fingerprint(request)})
        )

    def send(self) -> None:
        links, self.unsent = self.unsent, []
        if links and (repeats := self.run.ask("add", links)):
            self.stats.collector.inc_value("dupefilter/filtered", repeats)

    def pop(self, timeout: float = 0) -> Request | None:
        self.send()
        has_suspect = any(lease.deaths for lease in self.leases.values())
        while taken := self.run.ask("take", {"held": len(self.leases), "has_suspect": has_suspect}):
            request = self._decode(taken.pop("request"))
            lease = self.leases[taken["attempt"]] = Lease(self.run, **taken)
            if lease.deaths < MAX_DEATHS:
                self.stats.collector.inc_value("scheduler/dequeued")
                return lease.cover(request)
            self._give_up(request)
            self.settle([lease.attempt])
        return None

    def settle(self, attempts: Collection[int]) -> None:
        """End these leases for good, once the links that they found are in Redis."""
        self.send()
        done = [self.leases.pop(attempt) for attempt in attempts]
        counts = {"pages": self.stats.count(keys.PAGES), "lists": self.stats.count(keys.LISTS)}
        news = {name: count - self.reported[name] for name, count in counts.items()}
        self.reported = counts
        leases = [{"page": lease.page, "attempt": lease.attempt} for lease in done]
        hosts = [host for lease in done for host in lease.answering_hosts]
        self.run.ask("settle", {"leases": leases, "hosts": hosts, **news})

    def _decode(self, text: str) -> Request:
        fields, headers = json.loads(text)
        raw = {name: [value.encode("latin-1") for value in headers[name]] for name in headers}
        return Request(
            callback=self.spider.parse, errback=self.spider.not_fetched, headers=raw, **fields
        )

    def _give_up(self, request: Request) -> None:
        why = f"{MAX_DEATHS} workers died or failed while they held it"
        logger.warning("Gave up %s: %s", request.url, why)
        self.stats.skip(request.url, "killed_workers")
        if is_start(request):
            self.stats.lose_start(request.url, why)
