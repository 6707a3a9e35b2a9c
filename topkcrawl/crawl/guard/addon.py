"""Puts the guard into a crawl's settings, as PUBLIC_ADDRESSES_ONLY asks."""

import logging
from typing import Self
from urllib.request import getproxies

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, default_settings

from topkcrawl.config import guard_mode
from topkcrawl.errors import BadInput

logger = logging.getLogger(__name__)

HANDLER = "topkcrawl.crawl.guard.handler.GuardedHandler"
MIDDLEWARE = "topkcrawl.crawl.guard.handler.GuardMiddleware"
LAST = 10_000  # after any add-on or middleware of the user's that sets a handler or a proxy
FINAL = max(SETTINGS_PRIORITIES.values()) + 1
RESOLVER_SETTINGS = ("DNS_RESOLVER", "TWISTED_DNS_RESOLVER")


class Guard:
    """The add-on that installs the guard's download handler and middleware."""

    @classmethod
    def add_to(cls, settings: BaseSettings) -> None:
        """Add the guard to ADDONS, for a spider that must have it even under `-s ADDONS=...`."""
        settings.set_in_component_priority_dict("ADDONS", cls, LAST)

    def update_settings(self, settings: BaseSettings) -> None:
        mode = guard_mode(settings)
        if mode == "strict":
            _replace_every_handler(settings)
        elif mode == "auto":
            _replace_default_handlers(settings)
            settings["DOWNLOADER_MIDDLEWARES_BASE"][MIDDLEWARE] = LAST


def _replace_every_handler(settings: BaseSettings) -> None:
    schemes = {*settings["DOWNLOAD_HANDLERS_BASE"], *settings.getdict("DOWNLOAD_HANDLERS")}
    settings.set("DOWNLOAD_HANDLERS", dict.fromkeys(schemes, HANDLER), FINAL)
    # A proxy looks names up for itself, so what it connects to could not be checked.
    if settings.getbool("HTTPPROXY_ENABLED") and getproxies().keys() & {"http", "https"}:
        logger.warning("Connecting directly: a crawl with PUBLIC_ADDRESSES_ONLY=1 uses no proxy")
    settings.set("HTTPPROXY_ENABLED", False, FINAL)


def _replace_default_handlers(settings: BaseSettings) -> None:
    """Replace Scrapy's own handlers. The middleware checks the requests of a user's handlers."""
    has_own_resolver = any(settings.getpriority(name) for name in RESOLVER_SETTINGS)
    if has_own_resolver or not settings.getbool("TWISTED_REACTOR_ENABLED"):
        return  # our handler looks names up itself, and needs Twisted
    handlers = settings["DOWNLOAD_HANDLERS_BASE"]
    for scheme in ("http", "https"):
        if handlers[scheme] == default_settings.DOWNLOAD_HANDLERS_BASE[scheme]:
            handlers[scheme] = HANDLER


class GuardCheck:
    """An extension that stops a strict crawl of a user's spider if ADDONS lacks the guard."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if guard_mode(crawler.settings) != "strict":
            raise NotConfigured
        if not any(isinstance(addon, Guard) for addon in crawler.addons.addons):
            raise BadInput(f"PUBLIC_ADDRESSES_ONLY needs {__name__}.Guard in ADDONS")
        return cls()
