"""Saves lists for a command that runs no crawl, with a crawl's patience for the store."""

import asyncio
from typing import Any

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.statscollectors import MemoryStatsCollector

from topkcrawl.crawl.backlog import Backlog
from topkcrawl.crawl.tally import Tally
from topkcrawl.errors import print_error
from topkcrawl.messages import counted
from topkcrawl.store.thread import StoreThread


class StoreWriter:
    def __init__(self, url: str) -> None:
        self.tally = Tally(MemoryStatsCollector(Crawler(Spider)))
        self.backlog = Backlog(self.tally, StoreThread(url))
        # With a factory, it leaves the thread's own loop to a crawl that may follow.
        self.runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)

    def write(self, record: dict[str, Any]) -> None:
        self.runner.run(self.backlog.add(record))

    def close(self) -> int:
        """Returns an exit status. It may wait for the store, so close the files first."""
        with self.runner:
            self.runner.run(self.backlog.close())
        for lists, why in self.tally.losses.values():
            print_error(f"the store lacks {counted(lists, 'list')}: {why}")
        return int(bool(self.tally.losses))
