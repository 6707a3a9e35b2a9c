"""Scrapy's feed exports, made to outlast a full disk and to carry on from a job's earlier runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from scrapy import Spider

from topkcrawl.config import Config
from topkcrawl.crawl.compat import Batch, ExtensibleFeedExporter
from topkcrawl.crawl.extensions.stopping import FAULT, INTERRUPTED, stop_for_fault
from topkcrawl.crawl.resume.jobdir import Job
from topkcrawl.crawl.stats import CrawlStats
from topkcrawl.errors import cause
from topkcrawl.exporters.base import ListExporter
from topkcrawl.exporters.feed_files import PART, FeedFile
from topkcrawl.exporters.feeds import JSON_LINES
from topkcrawl.exporters.terminal import abandon_standard_output
from topkcrawl.messages import without_password

CUT_SHORT = (FAULT, "memusage_exceeded")


@dataclass
class Progress:
    """Of one feed, over all its batches."""

    name: str
    given: int = 0  # lists, counted as a job's journal counts them
    safe: int = 0  # of which these are where they belong
    given_by_batch: dict[int, int] = field(default_factory=dict)
    failure: str | None = None


class FeedExport(ExtensibleFeedExporter):
    def open_spider(self, spider: Spider) -> None:
        super().open_spider(spider)
        self.stats = CrawlStats(self.crawler.stats)
        self.job = self.crawler.get_extension(Job)
        self.progress = {batch.feed: Progress(_name(batch)) for batch in self.batches()}
        self.ending = ""
        self.written: list[str] = []
        if self.job:
            self._catch_up(self.job, spider)

    def item_scraped(self, item: Any, spider: Spider) -> None:
        if not self.job or self.job.journal.is_new(item):
            for index in range(len(self.progress)):
                self._write(index, item, spider)

    async def close_spider(self, spider: Spider, reason: str = "") -> None:
        self.ending = reason
        await super().close_spider(spider)
        for uri, feed in self.progress.items():
            if feed.failure and self.stats.error:
                self.stats.lose(without_password(uri), feed.given - feed.safe, feed.failure)

    async def close_batch(self, batch: Batch) -> None:
        feed = self.progress[batch.feed]
        if feed.failure or (batch.is_empty and not self._stores_empty(batch)):
            return
        file = batch.storage if isinstance(batch.storage, FeedFile) else None
        is_set_aside = bool(file and file.displaces and self.ending in CUT_SHORT)
        if file:
            file.is_set_aside = is_set_aside
        with self._guard(batch):
            await batch.store()
            if not is_set_aside:
                self._note_safe(batch)
            self.written.append(without_password(batch.uri) + (PART if is_set_aside else ""))
        await self.announce_closed(batch, has_failed=bool(feed.failure))

    def _catch_up(self, job: Job, spider: Spider) -> None:
        for index, batch in enumerate(self.batches()):
            feed, is_replaced = self.progress[batch.feed], bool(batch.options.get("overwrite"))
            with job.guard():
                feed.given = feed.safe = job.journal.enrol(feed.name, is_replaced=is_replaced)
                for record in job.journal.earlier_from(feed.given):
                    self._write(index, record, spider)

    def _write(self, index: int, item: Any, spider: Spider) -> None:
        batch = self.batches()[index]
        feed = self.progress[batch.feed]
        feed.given += 1
        feed.given_by_batch[batch.number] = feed.given
        if feed.failure:
            return
        with self._guard(batch):
            self.export_to(index, item, spider)
            if isinstance(batch.exporter, ListExporter) and batch.exporter.failure:
                raise batch.exporter.failure
            if batch.format.lower() in JSON_LINES and "postprocessing" not in batch.options:
                self._flush(batch)

    def _flush(self, batch: Batch) -> None:
        if isinstance(batch.storage, FeedFile):
            batch.storage.flush()
            if not batch.storage.displaces:
                self._note_safe(batch)
        elif batch.is_stdout and not batch.is_empty:
            batch.flush()
            self._note_safe(batch)

    def _stores_empty(self, batch: Batch) -> bool:
        """A run that got nowhere must not empty the file that an earlier one wrote."""
        if self.stats.error or self.ending in (INTERRUPTED, *CUT_SHORT):
            return False
        is_spent = self.job and self.job.journal.earlier
        if is_spent and isinstance(batch.storage, FeedFile) and batch.storage.displaces:
            return False
        return batch.stores_empty

    def _note_safe(self, batch: Batch) -> None:
        feed = self.progress[batch.feed]
        feed.safe = max(feed.safe, feed.given_by_batch.get(batch.number, 0))
        if self.job:
            self.job.note(feed.name, feed.safe)

    @contextmanager
    def _guard(self, batch: Batch) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if batch.is_stdout:
                abandon_standard_output()
            elif isinstance(batch.storage, FeedFile):
                batch.storage.abandon()
            self.progress[batch.feed].failure = cause(error)
            if batch.is_stdout and isinstance(error, BrokenPipeError):  # as after `| head`
                stop_for_fault(self.crawler, "output_closed")
                return
            self.stats.fail(f"could not write the lists: {cause(error)}")
            has_store = Config.from_settings(self.settings).database_url
            if not has_store and all(feed.failure for feed in self.progress.values()):
                stop_for_fault(self.crawler)


def _name(batch: Batch) -> str:
    storage = batch.storage
    return str(storage.target) if isinstance(storage, FeedFile) else without_password(batch.uri)
