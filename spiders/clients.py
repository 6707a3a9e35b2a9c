"""The bots' spider: claims clients, reads their sites, and saves each as soon as it is read."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import suppress
from time import monotonic
from typing import TYPE_CHECKING, Any, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler

from topkcrawl.config import Config
from topkcrawl.crawl.scope import Scope
from topkcrawl.crawl.store import store_of
from topkcrawl.crawl.workers.pool import Pool
from topkcrawl.errors import BadInput
from topkcrawl.processes import Parent
from topkcrawl.store.thread import StoreFailed, StoreThread

# Scrapy imports every spider for any crawl, so this one imports the rest when it runs.
if TYPE_CHECKING:
    from topkcrawl.local.bots.bot import BotOptions
    from topkcrawl.local.clients.models import Client
    from topkcrawl.rendering.renderer import Renderer

CLIENTS_AT_ONCE = 64
WORKERS = 2  # a poll uses one at a time, so one site's slow pages hold up no other
POLL_SECONDS = 0.25
RENEW_SECONDS = 5
TIMEOUT_SECONDS = 60  # a bot has no other output to get on with


class ClientsSpider(Spider):
    name = "clients"

    def __init__(
        self, config: Config, store: StoreThread, options: "BotOptions", parent: Parent
    ) -> None:
        super().__init__()
        self.config, self.store, self.options, self.parent = config, store, options, parent
        store.timeout, store.is_stopping = TIMEOUT_SECONDS, parent.is_gone.is_set
        self.scope = Scope([])  # each request names its own site
        self.renderer: Renderer | None = None
        self.pool = Pool(config.workers or WORKERS, busy_calls=1)
        self.polls: dict[asyncio.Task[None], Client] = {}
        self.waiting = set(options.clients or ())
        self.claims_until = monotonic() + options.seconds
        self.renewed = monotonic()

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        if "options" not in kwargs:
            raise BadInput("clients are read by `topkcrawl client poll` and `topkcrawl daemon`")
        config = Config.from_settings(crawler.settings)
        spider = super().from_crawler(crawler, config, store_of(crawler), **kwargs)
        crawler.signals.connect(spider.opened, signals.spider_opened)
        return spider

    def opened(self) -> None:
        if self.config.render != "never":
            from topkcrawl.rendering.renderer import Renderer

            self.renderer = Renderer(self.crawler, self.config)

    async def start(self) -> AsyncIterator[Any]:
        """Polls the clients. It yields no request: a poll awaits its own, to know its end."""
        try:
            await self._work()
        finally:
            for poll in self.polls:
                poll.cancel()
            await asyncio.gather(*self.polls, return_exceptions=True)
            if self.renderer:
                await self.renderer.close()
            self.pool.shutdown()
        os._exit(0)  # all is saved, and Scrapy would wait for the sites that ran out of time
        return
        yield

    async def _work(self) -> None:
        while self.polls or self.waiting or monotonic() < self.claims_until:
            if self.parent.is_gone.is_set():
                return
            with suppress(StoreFailed):  # the daemon reports an outage, and a round waits it out
                for client in await self._claim():
                    poll = asyncio.create_task(self._poll(client))
                    self.polls[poll] = client
                    poll.add_done_callback(self.polls.pop)
            await asyncio.sleep(POLL_SECONDS)

    async def _claim(self) -> list["Client"]:
        """Renews the leases of the polls under way, and leases the next clients to poll."""
        from topkcrawl.local.clients import claims

        if monotonic() - self.renewed > RENEW_SECONDS:
            await self.store.call(claims.renew, list(self.polls.values()))
            self.renewed = monotonic()
        share = self.options.trusted, CLIENTS_AT_ONCE - len(self.polls)
        if self.waiting:
            claimed, self.waiting = await self.store.call(claims.claim_chosen, self.waiting, *share)
            return claimed
        if monotonic() < self.claims_until:
            return await self.store.call(claims.claim_due, *share)
        return []

    async def _poll(self, client: "Client") -> None:
        from topkcrawl.local.bots.fetching import Fetcher
        from topkcrawl.local.bots.poll import poll

        fetcher = Fetcher(self.crawler, self.config, self.renderer, self.pool, client.urls)
        if result := await poll(client, fetcher, self.store):
            self.parent.send(result)
