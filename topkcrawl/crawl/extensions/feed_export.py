"""Scrapy's feed exports, made to outlast a full disk and to carry on from a job's earlier runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from scrapy import Spider, signals
from scrapy.extensions.feedexport import FeedExporter, FeedSlot, StdoutFeedStorage
from scrapy.utils.defer import ensure_awaitable

from topkcrawl.config import Config
from topkcrawl.crawl.extensions.stopping import FAULT, INTERRUPTED, stop_for_fault
from topkcrawl.crawl.resume.jobdir import Job
from topkcrawl.crawl.tally import Tally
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


class FeedExport(FeedExporter):
    def open_spider(self, spider: Spider) -> None:
        super().open_spider(spider)
        self.tally = Tally(self.crawler.stats)
        self.job = self.crawler.get_extension(Job)
        self.progress = {slot.uri_template: Progress(_name(slot)) for slot in self.slots}
        self.ending = ""
        self.written: list[str] = []
        if self.job:
            self._catch_up(self.job, spider)

    def item_scraped(self, item: Any, spider: Spider) -> None:
        if not self.job or self.job.journal.is_new(item):
            for place in range(len(self.slots)):
                self._write(place, item, spider)

    async def close_spider(self, spider: Spider, reason: str = "") -> None:
        self.ending = reason
        await super().close_spider(spider)
        for uri, feed in self.progress.items():
            if feed.failure and self.tally.error:
                self.tally.lose(without_password(uri), feed.given - feed.safe, feed.failure)

    def _catch_up(self, job: Job, spider: Spider) -> None:
        for place, slot in enumerate(list(self.slots)):
            feed, is_replaced = self.progress[slot.uri_template], slot.feed_options.get("overwrite")
            with job.guard():
                feed.given = feed.safe = job.journal.enrol(feed.name, is_replaced=bool(is_replaced))
                for record in job.journal.earlier_from(feed.given):
                    self._write(place, record, spider)

    def _write(self, place: int, item: Any, spider: Spider) -> None:
        slots, slot = self.slots, self.slots[place]
        feed = self.progress[slot.uri_template]
        feed.given += 1
        feed.given_by_batch[slot.batch_id] = feed.given
        if feed.failure:
            return
        self.slots = [slot]  # Scrapy writes to all, and would give up the rest at a failure
        with self._guard(slot):
            super().item_scraped(item, spider)
            if isinstance(slot.exporter, ListExporter) and slot.exporter.failure:
                raise slot.exporter.failure
            if slot.format.lower() in JSON_LINES and "postprocessing" not in slot.feed_options:
                self._flush(slot)
        slots[place], self.slots = self.slots[0], slots

    def _flush(self, slot: FeedSlot) -> None:
        if isinstance(slot.storage, FeedFile):
            slot.storage.flush()
            if not slot.storage.displaces:
                self._note_safe(slot)
        elif isinstance(slot.storage, StdoutFeedStorage) and slot.file:
            slot.file.flush()
            self._note_safe(slot)

    async def _close_slot(self, slot: FeedSlot, spider: Spider) -> None:
        feed = self.progress[slot.uri_template]
        if feed.failure or not (slot.itemcount or self._stores_empty(slot)):
            return
        file = slot.storage if isinstance(slot.storage, FeedFile) else None
        is_set_aside = bool(file and file.displaces and self.ending in CUT_SHORT)
        if file:
            file.is_set_aside = is_set_aside
        with self._guard(slot):
            slot.start_exporting()
            slot.finish_exporting()
            await ensure_awaitable(slot.storage.store(self._get_file(slot)))
            if isinstance(slot.storage, StdoutFeedStorage):
                self._get_file(slot).flush()
            if not is_set_aside:
                self._note_safe(slot)
            self.written.append(without_password(slot.uri) + (PART if is_set_aside else ""))
        outcome = "failed" if feed.failure else "success"
        self.crawler.stats.inc_value(f"feedexport/{outcome}_count/{type(slot.storage).__name__}")
        await self.crawler.signals.send_catch_log_async(signals.feed_slot_closed, slot=slot)

    def _stores_empty(self, slot: FeedSlot) -> bool:
        """A run that got nowhere must not empty the file that an earlier one wrote."""
        if self.tally.error or self.ending in (INTERRUPTED, *CUT_SHORT):
            return False
        is_spent = self.job and self.job.journal.earlier
        if is_spent and isinstance(slot.storage, FeedFile) and slot.storage.displaces:
            return False
        return slot.store_empty and slot.batch_id == 1

    def _note_safe(self, slot: FeedSlot) -> None:
        feed = self.progress[slot.uri_template]
        feed.safe = max(feed.safe, feed.given_by_batch.get(slot.batch_id, 0))
        if self.job:
            self.job.note(feed.name, feed.safe)

    @contextmanager
    def _guard(self, slot: FeedSlot) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            is_standard = isinstance(slot.storage, StdoutFeedStorage)
            if is_standard:
                abandon_standard_output()
            elif isinstance(slot.storage, FeedFile):
                slot.storage.abandon()
            self.progress[slot.uri_template].failure = cause(error)
            if is_standard and isinstance(error, BrokenPipeError):  # as after `| head`
                stop_for_fault(self.crawler, "output_closed")
                return
            self.tally.fail(f"could not write the lists: {cause(error)}")
            has_store = Config.from_settings(self.settings).database_url
            if not has_store and all(feed.failure for feed in self.progress.values()):
                stop_for_fault(self.crawler)


def _name(slot: FeedSlot) -> str:
    storage = slot.storage
    return str(storage.target) if isinstance(storage, FeedFile) else without_password(slot.uri)
