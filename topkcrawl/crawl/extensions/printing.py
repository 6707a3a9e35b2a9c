"""Prints a crawl's lists on standard output, which may be closed or full."""

from typing import Any

from topkcrawl.crawl.component import Component
from topkcrawl.crawl.extensions.stopping import fail_output
from topkcrawl.crawl.resume.jobdir import Job
from topkcrawl.errors import cause
from topkcrawl.exporters.terminal import show

NAME = "standard output"


class Printer(Component):
    printed = 0  # counted as a job's journal counts
    failure: OSError | None = None

    def spider_opened(self) -> None:
        """Print the lists that a job's earlier runs found and did not deliver."""
        self.has_feeds = bool(self.crawler.settings.getdict("FEEDS"))
        self.is_on = self.config.print != "none" and not (
            self.config.print == "auto" and self.has_feeds
        )
        self.job = self.crawler.get_extension(Job)
        if self.job and self.is_on:
            with self.job.guard():
                self.printed = self.job.journal.register(NAME)
                for record in self.job.journal.earlier_from(self.printed):
                    self._print(record)

    def item_scraped(self, item: dict[str, Any]) -> None:
        if self.is_on and (not self.job or self.job.journal.is_new(item)):
            self._print(item)

    def _print(self, record: dict[str, Any]) -> None:
        if not self.failure:
            try:
                show(record, self.config.print)
            except OSError as error:
                self.failure = error
                fail_output(self.crawler, error, is_stdout=True, is_last=not self.has_feeds)
            else:
                self.printed += 1
                if self.job:
                    self.job.note(NAME, self.printed)
        if self.failure and not isinstance(self.failure, BrokenPipeError):
            self.stats.lose(NAME, 1, cause(self.failure))
