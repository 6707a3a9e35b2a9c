"""Reads a local organisation's page into entries: pure functions, with no Scrapy and no store."""

from topkcrawl.entries.entry import DETAILS, KINDS, FoundEntry
from topkcrawl.entries.feeds import with_feed
from topkcrawl.entries.reader import Reading, read_page

__all__ = ["DETAILS", "KINDS", "FoundEntry", "Reading", "read_page", "with_feed"]
