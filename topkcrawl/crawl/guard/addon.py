"""Switches the guard on, for the one crawl whose settings ask for it."""

import logging
from typing import Self
from urllib.request import getproxies

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from topkcrawl.errors import BadInput

logger = logging.getLogger(__name__)

HANDLER = "topkcrawl.crawl.guard.handler.GuardedHandler"
FINAL = max(SETTINGS_PRIORITIES.values()) + 1


def is_guarded(settings: BaseSettings) -> bool:
    try:
        return settings.getbool("PUBLIC_ADDRESSES_ONLY")
    except ValueError:
        raise BadInput("PUBLIC_ADDRESSES_ONLY must be 0 or 1") from None


class Guard:
    def update_settings(self, settings: BaseSettings) -> None:
        if not is_guarded(settings):
            return
        schemes = {*settings["DOWNLOAD_HANDLERS_BASE"], *settings.getdict("DOWNLOAD_HANDLERS")}
        settings.set("DOWNLOAD_HANDLERS", dict.fromkeys(schemes, HANDLER), FINAL)
        # A proxy looks names up for itself, so what it connects to could not be checked.
        if settings.getbool("HTTPPROXY_ENABLED") and getproxies().keys() & {"http", "https"}:
            logger.warning("Connecting directly: a crawl with PUBLIC_ADDRESSES_ONLY uses no proxy")
        settings.set("HTTPPROXY_ENABLED", False, FINAL)


class GuardCheck:
    """An extension that stops a crawl whose own ADDONS setting has displaced the guard."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not is_guarded(crawler.settings):
            raise NotConfigured
        if not any(isinstance(addon, Guard) for addon in crawler.addons.addons):
            raise BadInput(f"PUBLIC_ADDRESSES_ONLY needs {__name__}.Guard in ADDONS")
        return cls()
