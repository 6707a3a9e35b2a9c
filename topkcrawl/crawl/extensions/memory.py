"""Counts the browser's memory in Scrapy's memusage/ stats and against MEMUSAGE_LIMIT_MB."""

from contextlib import suppress

import psutil

from topkcrawl.crawl import compat


class MemoryUsageWithBrowser(compat.ExtensibleMemoryUsage):
    def other_memory(self) -> int:
        size = 0
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):  # it has ended meanwhile
                size += child.memory_info().rss
        return size
