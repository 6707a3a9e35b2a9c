"""Scrapy's feed exports, made to lose no list to a kill, a full disk or a run that went wrong."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from scrapy import Spider

from topkcrawl.config import Config
from topkcrawl.crawl.compat import Batch, ExtensibleFeedExporter
from topkcrawl.crawl.extensions.stopping import INTERRUPTED, stop_for_fault
from topkcrawl.crawl.redis import SHARED_PROGRESS, SharedProgress
from topkcrawl.crawl.resume.jobdir import Job
from topkcrawl.crawl.stats import CrawlStats
from topkcrawl.crawl.tallying import TallyKeeper
from topkcrawl.errors import cause
from topkcrawl.exporters.base import ListExporter
from topkcrawl.exporters.feed_files import FeedFile, is_json_lines
from topkcrawl.exporters.list_urls import appended_urls
from topkcrawl.exporters.replacing import partial_path, reason_to_keep
from topkcrawl.exporters.spool import Spool
from topkcrawl.exporters.spooling import spool_for, warn_of_output_spools
from topkcrawl.exporters.tally import Tally
from topkcrawl.exporters.terminal import abandon_standard_output
from topkcrawl.messages import without_password
from topkcrawl.urls import list_id

NAMED_BY_TIME = re.compile(r"%\((batch_)?time\)")


@dataclass
class Progress:
    """Of one feed, over all its batches."""

    name: str
    given: int = 0  # lists, counted as a job's journal counts them
    safe: int = 0  # of which these are where they belong
    given_by_batch: dict[int, int] = field(default_factory=dict)
    failure: str | None = None
    held: list[Batch] = field(default_factory=list)  # their drafts wait for the end of the crawl


class FeedExport(ExtensibleFeedExporter):
    def open_spider(self, spider: Spider) -> None:
        super().open_spider(spider)
        self.stats = CrawlStats(self.crawler.stats)
        self.config = Config.from_settings(self.settings)
        self.job = self.crawler.get_extension(Job)
        self.progress = {batch.feed: Progress(_name(batch)) for batch in self.batches()}
        self.written: list[str] = []
        self.kept: dict[str, str] = {}  # outputs whose earlier files were not replaced, and why
        warn_of_output_spools(list(map(_path, self.batches())), self.config)
        # A job has every list in its journal, and a tally of all its runs.
        self.spool = None if self.job else self._spool()
        self.tally = self.job.tally if self.job else Tally()
        overwrites = any(batch.options.get("overwrite") for batch in self.batches())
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
        await self.close_batches(spider)
        await self._commit_held()
        await super().close_spider(spider)
        failed = {uri: feed for uri, feed in self.progress.items() if feed.failure}
        if self.stats.error:
            for uri, feed in failed.items():
                self.stats.lose(without_password(uri), feed.given - feed.safe, str(feed.failure))
        if self.spool and self.stats.error and failed:
            self.spool.leave()
        elif self.spool:
            self.spool.remove()
        if self.kept and reason != INTERRUPTED:  # which has an exit status of its own
            output, why = next(iter(self.kept.items()))
            self.stats.fail(f"{output} was not replaced: {why}")

    async def close_batch(self, batch: Batch) -> None:
        feed, file = self.progress[batch.feed], _file(batch)
        replaces = bool(file and file.replaces)
        if not feed.failure and (not batch.is_empty or self._stores_empty(batch, replaces)):
            with self._guard(batch):
                if file:
                    file.is_held = replaces
                    file.flush()  # another crawl may have appended to it meanwhile
                await batch.store()
                if replaces:
                    feed.held.append(batch)
                else:
                    self._note_written(batch)
            if batch not in feed.held:
                await self.announce_closed(batch, has_failed=bool(feed.failure))

    async def _commit_held(self) -> None:
        """Puts the held drafts in the place of the earlier files, or beside them."""
        for uri, feed in self.progress.items():
            files = {batch: file for batch in feed.held if (file := _file(batch))}
            why = files and self._reason_to_keep(feed, [file.path for file in files.values()])
            if why:
                self.kept[without_password(uri)] = why
            for batch, file in files.items():
                assert file.draft
                with self._guard(batch):
                    if not why:
                        file.draft.commit()
                        self._note_written(batch)
                    elif not batch.is_empty:
                        file.draft.commit(partial := partial_path(file.path))
                        self.written.append(str(partial))
                file.draft.discard()
                await self.announce_closed(batch, has_failed=bool(why or feed.failure))

    def _spool(self) -> Spool | None:
        """One for all outputs. There is none if each of them has every list as soon as it comes."""
        for batch in self.batches():
            if not _grows_by_list(batch):
                return spool_for(_path(batch), batch.format, self.config)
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
        """Gives each output the lists of the job's earlier runs that it lacks."""
        for index, batch in enumerate(self.batches()):
            feed = self.progress[batch.feed]
            gets_all = bool(batch.options.get("overwrite")) and not NAMED_BY_TIME.search(batch.feed)
            with job.guard():
                feed.given = feed.safe = job.journal.enrol(feed.name, is_replaced=gets_all)
                unnoted = _unnoted_lists(batch, job.journal.size_of(feed.name))
                if not unnoted:
                    self._note_safe(batch)
                for record in job.journal.earlier_from(feed.given):
                    if list_id(record["url"]) in unnoted:
                        feed.given += 1
                    else:
                        self._write(index, record, spider)

    def _write(self, index: int, item: Any, spider: Spider) -> None:
        batch = self.batches()[index]
        feed, file = self.progress[batch.feed], _file(batch)
        feed.given += 1
        feed.given_by_batch[batch.number] = feed.given
        if feed.failure:
            return
        with self._guard(batch):
            self.export_to(index, item, spider)
            if isinstance(batch.exporter, ListExporter) and batch.exporter.failure:
                raise batch.exporter.failure
            if _grows_by_list(batch) and not batch.is_empty:
                (file or batch).flush()
                self._note_safe(batch)

    def _stores_empty(self, batch: Batch, replaces: bool) -> bool:
        """A run that got nowhere writes no file. One that would replace a file is judged later."""
        got_nowhere = self.stats.error or self.ending == INTERRUPTED or self.tally.cut_short
        return batch.stores_empty and (replaces or not got_nowhere)

    def _note_written(self, batch: Batch) -> None:
        self._note_safe(batch)
        self.written.append(without_password(batch.uri))

    def _note_safe(self, batch: Batch) -> None:
        feed, file = self.progress[batch.feed], _file(batch)
        feed.safe = max(feed.safe, feed.given_by_batch.get(batch.number, 0))
        if self.job:
            # The job knows a feed by its first batch.
            size = file.sound_size if file and not file.has_draft and batch.number == 1 else None
            self.job.note(feed.name, feed.safe, size)

    @contextmanager
    def _guard(self, batch: Batch) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if batch.is_stdout:
                abandon_standard_output()
            elif file := _file(batch):
                file.abandon()
            self.progress[batch.feed].failure = cause(error)
            if batch.is_stdout and isinstance(error, BrokenPipeError):  # as after `| head`
                stop_for_fault(self.crawler, "output_closed")
                return
            self.stats.fail(f"could not write the lists: {cause(error)}")
            if not self.config.database_url and all(f.failure for f in self.progress.values()):
                stop_for_fault(self.crawler)


def _file(batch: Batch) -> FeedFile | None:
    return batch.storage if isinstance(batch.storage, FeedFile) else None


def _path(batch: Batch) -> Path | None:
    return file.path if (file := _file(batch)) else None


def _name(batch: Batch) -> str:
    """What a job knows the output by."""
    return str(path.resolve()) if (path := _path(batch)) else without_password(batch.uri)


def _grows_by_list(batch: Batch) -> bool:
    file = _file(batch)
    return file.grows_by_list if file else batch.is_stdout and is_json_lines(batch.options)


def _unnoted_lists(batch: Batch, noted_size: int | None) -> set[str]:
    """The ids of lists that a run appended to the file, and was killed before it could note."""
    file = _file(batch)
    if not file or not file.appends or noted_size is None:
        return set()
    return set(map(list_id, appended_urls(file.path, batch.format, noted_size)))
