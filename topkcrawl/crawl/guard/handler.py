"""Scrapy's download handler, with each new connection made to an address just checked.

Scrapy's resolver would be the plainer place, but all the crawls of a process share it.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.internet.defer import Deferred
from twisted.internet.endpoints import TCP4ClientEndpoint, TCP6ClientEndpoint, wrapClientTLS
from twisted.internet.error import ConnectError, DNSLookupError
from twisted.internet.threads import deferToThread
from twisted.web.client import HTTPConnectionPool

from topkcrawl.config import Config
from topkcrawl.crawl import compat
from topkcrawl.crawl.guard.addresses import Address, Networks, PrivateAddress, check_url, resolve

NEXT_ADDRESS_SECONDS = 5


class GuardedHandler(HTTP11DownloadHandler):
    lazy = True  # it stands in for every scheme, and most are never asked for

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.allowed = Config.from_settings(crawler.settings).allowed_networks
        compat.replace_pool(self, partial(CheckingPool, allowed=self.allowed))

    async def download_request(self, request: Request) -> Response:
        check_url(request.url, self.allowed)
        if request.meta.get("proxy"):
            raise PrivateAddress("what a proxy connects to cannot be checked")
        return await super().download_request(request)


class CheckingPool(HTTPConnectionPool):
    def __init__(self, reactor: Any, tls_policy: Any, allowed: Networks) -> None:
        super().__init__(reactor)  # type: ignore[no-untyped-call]
        self.reactor = reactor
        self.tls_policy = tls_policy
        self.allowed = allowed

    def getConnection(self, key: Any, endpoint: Any) -> Deferred[Any]:
        scheme, host, port, bind_address = key
        endpoint = CheckingEndpoint(self.reactor, host.decode(), port, bind_address, self.allowed)
        if scheme == b"https":
            endpoint = wrapClientTLS(self.tls_policy.creatorForNetloc(host, port), endpoint)
        return super().getConnection(key, endpoint)


@dataclass
class CheckingEndpoint:
    reactor: Any
    host: str
    port: int
    bind_address: tuple[str, int] | None
    allowed: Networks

    def connect(self, factory: Any) -> Deferred[Any]:
        return Deferred.fromCoroutine(self._connect(factory))

    async def _connect(self, factory: Any) -> Any:
        try:
            *others, last = await deferToThread(resolve, self.host, self.allowed)
        except OSError:
            raise DNSLookupError(self.host) from None
        for address in others:
            with suppress(ConnectError):
                return await self._endpoint(address, NEXT_ADDRESS_SECONDS).connect(factory)
        return await self._endpoint(last, None).connect(factory)  # until DOWNLOAD_TIMEOUT

    def _endpoint(self, address: Address, timeout: Any) -> Any:
        kind = TCP4ClientEndpoint if address.version == 4 else TCP6ClientEndpoint
        return kind(self.reactor, str(address), self.port, timeout, self.bind_address)
