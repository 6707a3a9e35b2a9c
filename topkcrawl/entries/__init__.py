"""Reads a local organisation's page into entries: pure functions, with no Scrapy and no store."""

from topkcrawl.entries.entry import KINDS, FoundEntry
from topkcrawl.entries.feeds import with_feed
from topkcrawl.entries.reader import Reading, read_page

__all__ = ["KINDS", "FoundEntry", "Reading", "read_page", "with_feed"]
