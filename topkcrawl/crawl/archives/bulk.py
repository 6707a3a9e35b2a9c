"""One run of `topkcrawl extract` over saved pages or archives: reads, writes and reports."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from itertools import chain, groupby
from pathlib import Path
from typing import Any

from topkcrawl.crawl.archives.backoff import NOT_ASKED_FOR
from topkcrawl.crawl.archives.batch import BatchResult
from topkcrawl.crawl.archives.dispatch import Dispatcher
from topkcrawl.crawl.archives.progress import Progress
from topkcrawl.crawl.archives.shards import Shard, has_other_settings, settings_mark
from topkcrawl.crawl.archives.streams import shown
from topkcrawl.crawl.skips import WORTH_A_GUESS, SkipLog, guess_lines
from topkcrawl.exporters.jsonlines import Reader
from topkcrawl.exporters.tally import Tally
from topkcrawl.messages import counted
from topkcrawl.sources.saved import read_file, url_of
from topkcrawl.sources.stdin import STDIN

Writer = Callable[[dict[str, Any]], object]


@dataclass
class BulkExtraction:
    """Reads files or archives, and writes their lists. Each method returns an exit status."""

    dispatcher: Dispatcher
    write: Writer
    store: Callable[..., object] | None = None  # takes a record, and its provenance if known
    tally: Tally = field(default_factory=Tally)
    skip_log: SkipLog | None = None

    def files(self, paths: list[Path]) -> int:
        progress = Progress("file", len(paths))
        for path in paths:
            self.tally.ask_for(url_of(path))
        # Only this process has standard input, and a file on its own is read here.
        groups = (list(group) for _, group in groupby(paths, key=STDIN.__eq__))
        self._write_batches(
            chain.from_iterable(map(self.dispatcher.files, groups)), self.write, progress
        )
        if progress.skipped or len(paths) > 1:
            is_lone = len(paths) == 1 and progress.skipped.keys() <= {*WORTH_A_GUESS}
            progress.summarise(self._guesses(paths[0]) if is_lone else ())
        return int(progress.has_failed)

    def _guesses(self, path: Path) -> list[str]:
        if path != STDIN and not path.is_file():
            return []  # a pipe cannot be read again
        reader = self.dispatcher.reader
        source = read_file(path, reader.max_size)
        return list(guess_lines(source, reader.options, ["-" if path == STDIN else str(path)]))

    def archives(self, addresses: list[str], folder: Path | None, scheduler: str | None) -> int:
        progress, mark = Progress("page"), settings_mark(self.dispatcher.reader)
        if folder:
            addresses = self._unfinished(addresses, folder, mark, progress)
        if not addresses:
            return 0
        damaged = 0
        not_asked_for: Counter[str] = Counter()  # they may be thousands, so they share a line
        with _connected(scheduler) as cluster:
            archives = counted(len(addresses), "archive")
            if workers := (cluster or self.dispatcher).workers:
                progress.say(f"Reading {archives} with {counted(workers, 'worker')}")
            else:
                progress.say(f"Waiting for the cluster's first worker, to read {archives}")
            results = self.dispatcher.archives(addresses, cluster, in_order=not folder)
            for number, (address, batches) in enumerate(results, 1):
                shard = Shard(folder, address, mark) if folder else None
                pages, lists = progress.pages, progress.lists
                damage = self._write_batches(
                    batches, shard.write if shard else self.write, progress
                )
                if shard:
                    shard.close(is_whole=not damage)
                read = counted(progress.pages - pages, "page")
                read += f", {counted(progress.lists - lists, 'list')}"
                damaged += bool(damage)
                if damage and damage.startswith(NOT_ASKED_FOR):
                    not_asked_for[damage] += 1
                elif damage:
                    gave = f"; it gave {read} before that" if progress.pages > pages else ""
                    progress.fail(f"{shown(address)} is {damage}{gave}")
                else:
                    progress.say(f"[{number:,}/{len(addresses):,}] {shown(address)}: {read}")
        for why, count in not_asked_for.items():
            progress.fail(f"{counted(count, 'archive')} {why}")
        progress.summarise()
        if 2 * damaged >= len(addresses):
            self.tally.cut_short = f"{damaged:,} of {archives} failed"
        if damaged:
            again = "; the same command tries again" if folder else ""
            progress.say(f"Not finished: {counted(damaged, 'archive')}{again}")
        return int(progress.has_failed)

    def _unfinished(
        self, addresses: list[str], folder: Path, mark: str, progress: Progress
    ) -> list[str]:
        """The archives that have no shard yet. The lists in the others' shards go to the store."""
        unfinished = []
        for address in addresses:
            if not (shard := Shard(folder, address, mark)).is_finished():
                unfinished.append(address)
            elif self.store:  # the run that wrote it may have had no store, or another
                for record in Reader().records(shard.path):
                    self.store(record)
        if finished := len(addresses) - len(unfinished):
            progress.say(
                f"Already in {folder}: {finished:,} of {counted(len(addresses), 'archive')}"
            )
        if unfinished and has_other_settings(folder, mark):
            progress.say(f"Reading again where a shard in {folder} has other settings or rules")
        return unfinished

    def _write_batches(
        self, batches: Iterable[BatchResult], write: Writer, progress: Progress
    ) -> str | None:
        """Writes, stores and counts the results. Returns the archive's damage, if any."""
        damage = None
        try:
            for batch in batches:
                if self.store:
                    for record, provenance in batch.for_store:
                        self.store(record, provenance)
                for record in batch.records:
                    progress.line.erase()  # lists may go to the same terminal
                    write(record)
                if self.skip_log:
                    for skip in batch.skips:
                        self.skip_log.write(skip)
                progress.add(batch)
                self.tally.skipped.update(batch.skipped)
                self.tally.other_lists += len(batch.records) - batch.listed
                self.tally.notices += batch.notices
                damage = batch.damage
        finally:
            progress.line.erase()
        return damage


def _connected(scheduler: str | None) -> AbstractContextManager[Any]:
    if not scheduler:
        return nullcontext()
    from topkcrawl.crawl.archives.cluster import connected  # needs the cluster extra

    return connected(scheduler)
