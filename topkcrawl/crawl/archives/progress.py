"""Tells the user how a run over files or archives is going, and how it went."""

import sys
from collections import Counter
from collections.abc import Sequence
from time import monotonic

from topkcrawl.crawl.archives.batch import BatchResult
from topkcrawl.crawl.skips import DOUBTFUL, MAX_DOUBTFUL, Skip, doubtful_lines
from topkcrawl.errors import print_error
from topkcrawl.messages import PROGRESS_INTERVAL, ProgressLine, counted, printable, skipped_lines

LOG_INTERVAL = 30


class Progress:
    """One line that is redrawn on a terminal, and a line now and then in a log."""

    def __init__(self, noun: str, total: int | None = None) -> None:
        self.noun, self.total = noun, total
        self.lists = self.pages = 0
        self.skipped: Counter[str] = Counter()
        self.doubtful: list[Skip] = []
        self.has_failed = False
        self._is_live = sys.stderr.isatty()
        self.line = ProgressLine()
        self._started = self._shown = monotonic()

    def add(self, batch: BatchResult) -> None:
        self.lists += len(batch.records)
        self.pages += batch.listed + batch.skipped.total()
        self.skipped.update(batch.skipped)
        self.doubtful += (skip for skip in batch.skips if skip.reason in DOUBTFUL)
        del self.doubtful[MAX_DOUBTFUL:]
        for fault in batch.faults:
            self.fail(fault)
        now = monotonic()
        if now - self._shown < (PROGRESS_INTERVAL if self._is_live else LOG_INTERVAL):
            return
        self._shown = now
        line = f"Reading: {self.totals()}, {self.pages / (now - self._started):,.0f} a second"
        if self.total:
            line += f", {self.total - self.pages:,} to read"
        if self._is_live:
            self.line.draw(line)
        else:
            self.say(line)

    def totals(self) -> str:
        return f"{counted(self.pages, self.noun)}, {counted(self.lists, 'list')}"

    def summarise(self, guesses: Sequence[str] = ()) -> None:
        """`guesses` are the lines about a lone page that gave no list."""
        self.say(self.totals())
        for line in skipped_lines(dict(self.skipped.most_common())):
            self.say(line)
        for line in guesses or doubtful_lines(self.doubtful):
            print(line, file=sys.stderr)

    def say(self, line: str) -> None:
        self.line.erase()
        print(printable(line), file=sys.stderr)

    def fail(self, message: str) -> None:
        self.has_failed = True
        self.line.erase()
        print_error(message)
