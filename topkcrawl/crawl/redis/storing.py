"""What sharing a crawl changes about the store: when a list is safe, and when it is stale."""

import asyncio
from datetime import datetime, timedelta

from scrapy.crawler import Crawler

from topkcrawl.crawl.middlewares.recorder import Recorder
from topkcrawl.crawl.redis.run import SharedRun


class StoreSync:
    def __init__(self, crawler: Crawler, run: SharedRun, began: datetime) -> None:
        self.recorder = crawler.get_downloader_middleware(Recorder)
        self.run, self.began = run, began
        self.retrying: asyncio.Task[None] | None = None

    def is_behind(self) -> bool:
        """Whether the list of a page that the engine is done with may be in memory alone."""
        if not self.recorder:
            return False
        backlog = self.recorder.backlog
        # Without an outage, the last list in the backlog is of a page still under way.
        return bool(self._is_retrying() or backlog.outage or len(backlog.waiting) > 1)

    def catch_up(self) -> None:
        """Retry a store that failed. No new list will do so, since the worker takes no pages."""
        backlog = self.recorder.backlog if self.recorder else None
        if backlog and backlog.outage and backlog.waiting and not self._is_retrying():
            self.retrying = asyncio.ensure_future(backlog.close())

    def keep_others_lists_fresh(self) -> None:
        """Keep the recorder from marking stale the lists and hosts that other workers read."""
        if not (recorder := self.recorder):
            return
        # A list's time is cut to the second.
        before = self.began.replace(microsecond=0) - timedelta(microseconds=1)
        recorder.started = min(recorder.started, before)
        for host in recorder.outages:
            if self.run.ask("mark", {"name": f"host:{host}"}) is not None or self.run.is_lost:
                recorder.answering.add(host)

    def _is_retrying(self) -> bool:
        return bool(self.retrying and not self.retrying.done())
