"""Counts the browser's memory in Scrapy's memusage/ stats and against MEMUSAGE_LIMIT_MB."""

from contextlib import suppress

import psutil
from scrapy.extensions.memusage import MemoryUsage


class MemoryUsageWithBrowser(MemoryUsage):
    def get_virtual_size(self) -> int:
        size = super().get_virtual_size()
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):  # it has ended meanwhile
                size += child.memory_info().rss
        return size
