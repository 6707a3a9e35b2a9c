"""A crawl's lists on standard output, which may be closed or full."""

from typing import Any

from scrapy.crawler import Crawler

from topkcrawl.config import Config
from topkcrawl.crawl.extensions.stopping import stop_for_fault
from topkcrawl.crawl.resume.jobdir import Job
from topkcrawl.crawl.stats import CrawlStats
from topkcrawl.errors import cause
from topkcrawl.exporters.terminal import abandon_standard_output, show

NAME = "standard output"


class Printer:
    def __init__(self, crawler: Crawler, style: str) -> None:
        self.crawler = crawler
        self.stats = CrawlStats(crawler.stats)
        self.style = style
        self.job: Job | None = None
        self.printed = 0  # counted as a job's journal counts
        self.failure: str | None = None

    def catch_up(self) -> None:
        """Prints what a job's earlier runs found and did not deliver."""
        self.job = self.crawler.get_extension(Job)
        if self.job and self.style != "none":
            with self.job.guard():
                self.printed = self.job.journal.enrol(NAME, is_replaced=False)
                for record in self.job.journal.earlier_from(self.printed):
                    self._print(record)

    def print(self, record: dict[str, Any]) -> None:
        if self.style != "none" and (not self.job or self.job.journal.is_new(record)):
            self._print(record)

    def _print(self, record: dict[str, Any]) -> None:
        if self.style != "none" and not self.failure:
            try:
                show(record, self.style)
            except OSError as error:
                self._give_up(error)
            else:
                self.printed += 1
                if self.job:
                    self.job.note(NAME, self.printed)
        if self.failure:
            self.stats.lose(NAME, 1, self.failure)

    def _give_up(self, error: OSError) -> None:
        abandon_standard_output()
        if isinstance(error, BrokenPipeError):  # as after `| head`
            self.style = "none"
            stop_for_fault(self.crawler, "output_closed")
            return
        self.failure = cause(error)
        self.stats.fail(f"could not write the lists: {self.failure}")
        settings = self.crawler.settings
        if not settings.getdict("FEEDS") and not Config.from_settings(settings).database_url:
            stop_for_fault(self.crawler)
