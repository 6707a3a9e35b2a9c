"""The base class of the crawl's middlewares and extensions."""

from functools import cached_property
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler

from topkcrawl.config import Config
from topkcrawl.crawl.stats import CrawlStats


class Component:
    """A part of a crawl. Each method named after a Scrapy signal is connected to that signal."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        component = cls(crawler)
        component.connect_signals()
        return component

    def connect_signals(self) -> None:
        for name in dir(self):
            if not name.startswith("_") and hasattr(signals, name):
                self.crawler.signals.connect(getattr(self, name), getattr(signals, name))

    @cached_property
    def config(self) -> Config:
        return Config.from_settings(self.crawler.settings)

    @cached_property
    def stats(self) -> CrawlStats:
        return CrawlStats(self.crawler.stats)
