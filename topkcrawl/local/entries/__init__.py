"""Reads a local organisation's page into entries, with no Scrapy and no store.

`read_page` parses a page into `lines`, chooses its titles by a model (`features`, `titles`) or a
mend (`patterns`), bounds their `records`, and reads their `fields` and `entry_details`.
"""

from topkcrawl.local.entries.entry import DETAILS, KINDS, FoundEntry
from topkcrawl.local.entries.feeds import with_feed
from topkcrawl.local.entries.reader import ListingPage, read_page

__all__ = ["DETAILS", "KINDS", "FoundEntry", "ListingPage", "read_page", "with_feed"]
