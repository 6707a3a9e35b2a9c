"""Applies the address policy to the browser, through a proxy or by checking each request."""

import asyncio
import logging
import re
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.request import getproxies

from playwright.async_api import CDPSession, Error, Page, Route
from scrapy.statscollectors import StatsCollector

from topkcrawl.messages import printable
from topkcrawl.network.addresses import Address, PrivateAddress
from topkcrawl.network.policy import Policy
from topkcrawl.network.proxy import HOST, CheckingProxy

logger = logging.getLogger(__name__)

REFUSED = "topk/browser_connections_refused"
# UDP would pass the proxy by. The headless shell reads the second spelling.
NO_UDP_FLAGS = (
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
)
# Chromium looks up no name. That also shuts in whatever was not given the checking proxy,
# such as its own background requests, since this proxy cannot be found.
STRICT_FLAGS = (
    f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}",
    "--proxy-server=socks5://nowhere.invalid",
    "--proxy-bypass-list=<-loopback>",
)
NO_PROXY_FLAG = re.compile(r"--?no-proxy-server")
ROUTING_FLAG = re.compile(r"--?(proxy-|host-(resolver-)?rules)")


class Offline(Policy):
    """The policy of a saved page, which may read local files and so must reach no server."""

    def resolve(self, host: str, port: int) -> list[Address]:
        raise ConnectionRefusedError(host)


async def policy_for_page(url: str, policy: Policy) -> Policy | None:
    """The policy for the page's own requests, or None if it may connect anywhere."""
    if url.startswith("file:"):
        return Offline()
    return None if await asyncio.to_thread(policy.is_open) else policy


class BrowserGuard:
    """Sets the browser's launch flags for the guard, and reports the requests that it refuses."""

    def __init__(
        self, config: Any, *, is_strict: bool, stats: StatsCollector | None = None
    ) -> None:
        """Change scrapy-playwright's `config`, which must happen before the browser starts."""
        self.stats = stats
        self.has_warned = False
        options = config.launch_options
        flags = options.get("args", [])
        if is_strict:
            # Any other browser would not take the flags.
            config.cdp_url = config.connect_url = None
            config.browser_type_name = "chromium"
            options.pop("proxy", None)
            flags = [f for f in flags if not (ROUTING_FLAG.match(f) or NO_PROXY_FLAG.match(f))]
        self.is_chromium = config.browser_type_name == "chromium"
        self.can_use_proxy = is_strict or (self.is_chromium and _connects_directly(config))
        if self.is_chromium:
            options["args"] = [*flags, *NO_UDP_FLAGS, *(STRICT_FLAGS if is_strict else ())]

    def note(self, refusal: PrivateAddress) -> None:
        """Count a refusal. Warn of the first, since the page may lack its list because of it."""
        level = logging.DEBUG if self.has_warned else logging.WARNING
        logger.log(level, "Refused a request of the browser: %s", printable(str(refusal)))
        self.has_warned = True
        if self.stats:
            self.stats.inc_value(REFUSED)


def _connects_directly(config: Any) -> bool:
    """Whether the checking proxy can stand in for the browser's own way to the network."""
    options = config.launch_options
    flags = options.get("args", ())
    if config.cdp_url or config.connect_url or options.get("proxy"):
        return False
    has_system_proxy = getproxies().keys() & {"http", "https", "all"}
    if has_system_proxy and not any(map(NO_PROXY_FLAG.match, flags)):
        return False
    return not any(map(ROUTING_FLAG.match, flags))


class ContextGuard:
    """Guards one browser context. Create the context with `options`, and `watch` its page."""

    def __init__(self, browser: BrowserGuard, policy: Policy | None) -> None:
        self.browser, self.policy = browser, policy
        self.options: dict[str, Any] = {}
        self._proxy: CheckingProxy | None = None
        if policy and (browser.can_use_proxy or isinstance(policy, Offline)):
            self._proxy = CheckingProxy(policy, browser.note)
            # Playwright's own fetches follow it too. Chromium would exempt loopback and link-local.
            self.options["proxy"] = {"server": self._proxy.url, "bypass": "<-loopback>"}

    async def watch(self, page: Page) -> None:
        """Check each request of the page, unless it goes through the checking proxy."""
        if self._proxy or not self.policy:
            return
        if not self.browser.is_chromium:
            await page.route("**", self._check_route)
            return
        # Playwright's routes are not told of redirects, but Chromium's own protocol is.
        session = await page.context.new_cdp_session(page)
        session.on("Fetch.requestPaused", partial(self._check_paused, session))
        await session.send("Fetch.enable")

    async def close(self) -> None:
        if self._proxy:
            await self._proxy.close()

    async def _check_route(self, route: Route) -> None:
        with suppress(Error):  # the page may be closed at any moment
            await (route.fallback() if await self._permits(route.request.url) else route.abort())

    async def _check_paused(self, session: CDPSession, paused: dict[str, Any]) -> None:
        request = {"requestId": paused["requestId"]}
        with suppress(Error):
            if await self._permits(paused["request"]["url"]):
                await session.send("Fetch.continueRequest", request)
            else:
                await session.send("Fetch.failRequest", request | {"errorReason": "AccessDenied"})

    async def _permits(self, url: str) -> bool:
        assert self.policy
        try:
            await self.policy.check_async(url)
        except PrivateAddress as refusal:
            self.browser.note(refusal)
            return False
        except ValueError:  # the browser takes some addresses that Python cannot parse
            return False
        return True
