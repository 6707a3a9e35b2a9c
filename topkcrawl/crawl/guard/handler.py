"""Checks the address of each connection that a crawl makes, in Scrapy's download handler.

Scrapy's resolver would be the plainer place, but all the crawls of a process share it.
"""

from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.internet.defer import Deferred
from twisted.internet.endpoints import TCP4ClientEndpoint, TCP6ClientEndpoint, wrapClientTLS
from twisted.internet.error import ConnectError, DNSLookupError
from twisted.internet.threads import deferToThread
from twisted.web.client import HTTPConnectionPool

from topkcrawl.crawl import compat
from topkcrawl.crawl.component import Component
from topkcrawl.crawl.guard.addon import HANDLER
from topkcrawl.crawl.guard.starts import policy_for
from topkcrawl.network.addresses import Address, PrivateAddress, check_url
from topkcrawl.network.policy import Policy

NEXT_ADDRESS_SECONDS = 5
# Scrapy tells its pool nothing of the request that a connection is for. None for a proxy.
_policy: ContextVar[Policy | None] = ContextVar("policy")


class GuardedHandler(HTTP11DownloadHandler):
    lazy = True  # in a strict crawl it stands in for every scheme, and most are never asked for

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.crawler = crawler
        compat.replace_pool(self, CheckingPool)

    async def download_request(self, request: Request) -> Response:
        policy, proxy = policy_for(request, self.crawler), request.meta.get("proxy")
        if policy.mode == "strict":
            check_url(request.url, policy.allowed)
            if proxy:
                raise PrivateAddress("PUBLIC_ADDRESSES_ONLY=1 allows no proxy")
        _policy.set(None if proxy else policy)
        return await super().download_request(request)


class CheckingPool(HTTPConnectionPool):
    def __init__(self, reactor: Any, tls_policy: Any) -> None:
        super().__init__(reactor)  # type: ignore[no-untyped-call]
        self.reactor = reactor
        self.tls_policy = tls_policy

    def getConnection(self, key: Any, endpoint: Any) -> Deferred[Any]:
        if not (policy := _policy.get()):
            return super().getConnection(key, endpoint)
        scheme, host, port, bind_address = key
        endpoint = CheckingEndpoint(self.reactor, host.decode(), port, bind_address, policy)
        if scheme == b"https":
            endpoint = wrapClientTLS(self.tls_policy.creatorForNetloc(host, port), endpoint)
        # A connection that one policy allowed is not reused under another.
        return super().getConnection((*key, policy), endpoint)


@dataclass
class CheckingEndpoint:
    """Resolves the host through the policy, and connects to the first address that answers."""

    reactor: Any
    host: str
    port: int
    bind_address: tuple[str, int] | None
    policy: Policy

    def connect(self, factory: Any) -> Deferred[Any]:
        return Deferred.fromCoroutine(self._connect(factory))

    async def _connect(self, factory: Any) -> Any:
        try:
            *others, last = await deferToThread(self.policy.resolve, self.host, self.port)
        except OSError:
            raise DNSLookupError(self.host) from None
        for address in others:
            with suppress(ConnectError):
                return await self._endpoint(address, NEXT_ADDRESS_SECONDS).connect(factory)
        return await self._endpoint(last, None).connect(factory)  # until DOWNLOAD_TIMEOUT

    def _endpoint(self, address: Address, timeout: Any) -> Any:
        kind = TCP4ClientEndpoint if address.version == 4 else TCP6ClientEndpoint
        return kind(self.reactor, str(address), self.port, timeout, self.bind_address)


class GuardMiddleware(Component):
    """Checks the requests that our handler does not connect: a proxy's, or another handler's."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.handlers = crawler.settings.getwithbase("DOWNLOAD_HANDLERS")

    async def process_request(self, request: Request) -> None:
        if request.meta.get("proxy") or self.handlers[urlsplit(request.url).scheme] != HANDLER:
            await policy_for(request, self.crawler).check_async(request.url)

    async def process_response(self, request: Request, response: Response) -> Response:
        if response.url != request.url:  # some handlers follow redirects themselves
            await policy_for(request, self.crawler).check_async(response.url)
        return response
