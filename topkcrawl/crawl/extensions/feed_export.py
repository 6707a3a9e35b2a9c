"""Scrapy's feed exports, made to lose no list to a kill, a full disk or a run that went wrong."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from scrapy import Spider, signals
from scrapy.extensions.feedexport import FeedSlot, StdoutFeedStorage

from topkcrawl.config import Config
from topkcrawl.crawl.compat import ExtensibleFeedExporter
from topkcrawl.crawl.extensions.stopping import INTERRUPTED, fail_output
from topkcrawl.crawl.redis import SHARED_PROGRESS, SharedProgress
from topkcrawl.crawl.resume.jobdir import Job
from topkcrawl.crawl.stats import CrawlStats
from topkcrawl.crawl.tallying import TallyKeeper
from topkcrawl.errors import cause
from topkcrawl.exporters.feed_files import FeedFile, is_json_lines
from topkcrawl.exporters.list_urls import appended_urls
from topkcrawl.exporters.replacing import partial_path, reason_to_keep
from topkcrawl.exporters.spool import Spool, spool_for, warn_of_output_spools
from topkcrawl.exporters.tally import Tally
from topkcrawl.messages import without_password
from topkcrawl.urls import list_id

NAMED_BY_TIME = re.compile(r"%\((batch_)?time\)")


@dataclass
class Progress:
    """How far one feed has got, over all its batches."""

    name: str
    given: int = 0  # the lists passed to it, counted as a job's journal counts them
    saved: int = 0  # those that are in its finished or flushed files
    given_by_batch: dict[int, int] = field(default_factory=dict)
    failure: str | None = None
    held: list[FeedSlot] = field(default_factory=list)  # their drafts wait for the end of the crawl


class FeedExport(ExtensibleFeedExporter):
    def open_spider(self, spider: Spider) -> None:
        super().open_spider(spider)
        self.stats = CrawlStats(self.crawler.stats)
        self.config = Config.from_settings(self.settings)
        self.job = self.crawler.get_extension(Job)
        self.progress = {slot.uri_template: Progress(_name(slot)) for slot in self.slots}
        self.written: list[str] = []
        self.kept: dict[str, str] = {}  # outputs whose earlier files were not replaced, and why
        warn_of_output_spools(list(map(_path, self.slots)), self.config)
        # A job has every list in its journal, and a tally of all its runs.
        self.spool = None if self.job else self._spool()
        self.tally = self.job.tally if self.job else Tally()
        overwrites = any(slot.feed_options.get("overwrite") for slot in self.slots)
        self.keeper = TallyKeeper(self.crawler, self.tally) if overwrites and not self.job else None
        self.ending = ""
        if self.job:
            self._catch_up(self.job, spider)

    def item_scraped(self, item: Any, spider: Spider) -> None:
        if self.spool:
            self.spool.add(item)
        if not self.job or self.job.journal.is_new(item):
            for index in range(len(self.progress)):
                self._write(index, item, spider)

    async def close_spider(self, spider: Spider, reason: str = "") -> None:
        self.ending = reason
        if self.keeper:
            self.keeper.close(reason)
        await self.close_slots(spider)
        await self._commit_held()
        await super().close_spider(spider)
        failed = {uri: feed for uri, feed in self.progress.items() if feed.failure}
        if self.stats.error:
            for uri, feed in failed.items():
                self.stats.lose(without_password(uri), feed.given - feed.saved, str(feed.failure))
        if self.spool and self.stats.error and failed:
            self.spool.leave()
        elif self.spool:
            self.spool.remove()
        if self.kept and reason != INTERRUPTED:  # which has an exit status of its own
            output, why = next(iter(self.kept.items()))
            self.stats.fail(f"{output} was not replaced: {why}")

    async def close_slot(self, slot: FeedSlot) -> None:
        feed, file = self.progress[slot.uri_template], _file(slot)
        replaces = bool(file and file.replaces)
        if not feed.failure and (slot.itemcount or self._stores_empty(slot, replaces)):
            with self._guard(slot):
                if file:
                    file.is_held = replaces
                    file.flush()  # another crawl may have appended to it meanwhile
                await self.store(slot)
                if _is_stdout(slot):
                    sys.stdout.buffer.flush()
                if replaces:
                    feed.held.append(slot)
                else:
                    self._note_written(slot)
            if slot not in feed.held:
                await self._announce_closed(slot, has_failed=bool(feed.failure))

    async def _commit_held(self) -> None:
        """Put the held drafts in the place of the earlier files, or beside them."""
        for uri, feed in self.progress.items():
            files = {slot: file for slot in feed.held if (file := _file(slot))}
            why = files and self._reason_to_keep(feed, [file.path for file in files.values()])
            if why:
                self.kept[without_password(uri)] = why
            for slot, file in files.items():
                assert file.draft
                with self._guard(slot):
                    if not why:
                        file.draft.commit()
                        self._note_written(slot)
                    elif slot.itemcount:
                        file.draft.commit(partial := partial_path(file.path))
                        self.written.append(str(partial))
                file.draft.discard()
                await self._announce_closed(slot, has_failed=bool(why or feed.failure))

    def _spool(self) -> Spool | None:
        """A spool for all the outputs, unless each of them gets every list as it comes."""
        for slot in self.slots:
            if not _is_streamed(slot):
                return spool_for(_path(slot), slot.format, self.config)
        return None

    def _reason_to_keep(self, feed: Progress, files: list[Path]) -> str | None:
        if feed.failure:
            return "a later batch could not be written"
        found = feed.given
        shared: SharedProgress | None = self.crawler.stats.get_value(SHARED_PROGRESS)
        if shared and not self.tally.cut_short:
            if self.stats.error:  # a worker then takes no more pages
                return "this worker failed"
            if shared.is_resumed or any(file.stat().st_mtime > shared.began for file in files):
                return "the shared crawl was resumed, and this worker has only its later lists"
            found = max(found, shared.lists)
        return reason_to_keep(files, feed.held[0].format, found, self.tally)

    def _catch_up(self, job: Job, spider: Spider) -> None:
        """Give each output the lists of the job's earlier runs that it lacks."""
        for index, slot in enumerate(self.slots):
            feed = self.progress[slot.uri_template]
            has_new_name = NAMED_BY_TIME.search(slot.uri_template)
            gets_all = bool(slot.feed_options.get("overwrite")) and not has_new_name
            with job.guard():
                feed.given = feed.saved = job.journal.register(feed.name, is_replaced=gets_all)
                unrecorded = _unrecorded_lists(slot, job.journal.size_of(feed.name))
                if not unrecorded:
                    self._note_saved(slot)
                for record in job.journal.earlier_from(feed.given):
                    if unrecorded[page := list_id(record["url"])]:
                        unrecorded[page] -= 1
                        feed.given += 1
                    else:
                        self._write(index, record, spider)

    def _write(self, index: int, item: Any, spider: Spider) -> None:
        slot = self.slots[index]
        feed = self.progress[slot.uri_template]
        feed.given += 1
        feed.given_by_batch[slot.batch_id] = feed.given
        if feed.failure:
            return
        with self._guard(slot):
            self.export_to(index, item, spider)
            if _is_streamed(slot) and slot.itemcount:
                (_file(slot) or sys.stdout.buffer).flush()
                self._note_saved(slot)

    def _stores_empty(self, slot: FeedSlot, replaces: bool) -> bool:
        """Whether to write a file that has no lists. A run that got nowhere creates none."""
        got_nowhere = self.stats.error or self.ending == INTERRUPTED or self.tally.cut_short
        return slot.store_empty and slot.batch_id == 1 and (replaces or not got_nowhere)

    def _note_written(self, slot: FeedSlot) -> None:
        self._note_saved(slot)
        self.written.append(without_password(slot.uri))

    def _note_saved(self, slot: FeedSlot) -> None:
        feed, file = self.progress[slot.uri_template], _file(slot)
        feed.saved = max(feed.saved, feed.given_by_batch.get(slot.batch_id, 0))
        if self.job:
            # The job knows a feed by its first batch.
            size = file.flushed_size if file and not file.has_draft and slot.batch_id == 1 else None
            self.job.note(feed.name, feed.saved, size)

    @contextmanager
    def _guard(self, slot: FeedSlot) -> Iterator[None]:
        """Give up the slot's feed, and no other, if the block raises."""
        try:
            yield
        except Exception as error:
            if file := _file(slot):
                file.abandon()
            self.progress[slot.uri_template].failure = cause(error)
            is_last = all(feed.failure for feed in self.progress.values())
            fail_output(self.crawler, error, is_stdout=_is_stdout(slot), is_last=is_last)

    async def _announce_closed(self, slot: FeedSlot, *, has_failed: bool) -> None:
        result, storage = "failed" if has_failed else "success", type(slot.storage).__name__
        self.crawler.stats.inc_value(f"feedexport/{result}_count/{storage}")
        await self.crawler.signals.send_catch_log_async(signals.feed_slot_closed, slot=slot)


def _is_stdout(slot: FeedSlot) -> bool:
    return isinstance(slot.storage, StdoutFeedStorage)


def _file(slot: FeedSlot) -> FeedFile | None:
    return slot.storage if isinstance(slot.storage, FeedFile) else None


def _path(slot: FeedSlot) -> Path | None:
    return file.path if (file := _file(slot)) else None


def _name(slot: FeedSlot) -> str:
    """The output's name in a job's journal."""
    return str(path.resolve()) if (path := _path(slot)) else without_password(slot.uri)


def _is_streamed(slot: FeedSlot) -> bool:
    """Whether each list goes straight into the output, where a kill cannot lose it."""
    file = _file(slot)
    return file.is_streamed if file else _is_stdout(slot) and is_json_lines(slot.feed_options)


def _unrecorded_lists(slot: FeedSlot, noted_size: int | None) -> Counter[str]:
    """By page, the lists that a killed run appended to the file and its journal does not know."""
    file = _file(slot)
    if not file or not file.appends or noted_size is None:
        return Counter()
    return Counter(map(list_id, appended_urls(file.path, slot.format, noted_size)))
