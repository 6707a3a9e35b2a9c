"""Shows a progress line during a crawl, and a summary at its end."""

import logging
import sys
from time import monotonic
from typing import Any, cast

from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.utils.asyncio import create_looping_call

from topkcrawl.crawl import stats as keys
from topkcrawl.crawl.component import Component
from topkcrawl.crawl.extensions.feed_export import FeedExport
from topkcrawl.crawl.extensions.skip_log import page_skipped
from topkcrawl.crawl.resume.jobdir import Job
from topkcrawl.crawl.skips import (
    DOUBTFUL,
    MAX_DOUBTFUL,
    WORTH_A_GUESS,
    Skip,
    doubtful_lines,
    guess_lines,
)
from topkcrawl.items import Source
from topkcrawl.messages import (
    PROGRESS_INTERVAL,
    ProgressLine,
    counted,
    printable,
    reasons,
    skipped_lines,
    without_password,
)
from topkcrawl.rendering import RENDER_FAILED, RENDERED
from topkcrawl.sources.stdin import STDIN_URL

logger = logging.getLogger(__name__)

MAX_NAMED = 10


class Report(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        # Under Scrapyd there is a log file and nobody watching.
        is_watched = sys.stderr.isatty() or not crawler.settings["LOG_FILE"]
        self.uses_stderr = crawler.settings.getbool("LOG_ENABLED") and is_watched
        self.line = ProgressLine()
        self.progress = create_looping_call(self._draw_progress)
        self.started = monotonic()
        self.doubtful: list[Skip] = []
        self.lone_page: Source | None = None  # the only page so far, if it gave no list
        crawler.signals.connect(self._note_skip, page_skipped)

    def _note_skip(self, url: str, reason: str, source: Source | None) -> None:
        if reason in DOUBTFUL and len(self.doubtful) < MAX_DOUBTFUL:
            self.doubtful.append(Skip(url, reason))
        if reason in WORTH_A_GUESS and self.stats.count(keys.PAGES) == 1:
            self.lone_page = source

    def spider_opened(self) -> None:
        outputs = [without_password(str(uri)) for uri in self.crawler.settings.getdict("FEEDS")]
        logger.info("Lists go to %s", ", ".join(outputs) or "standard output")
        if self.uses_stderr and sys.stderr.isatty():
            for handler in logging.root.handlers:
                handler.addFilter(self._erase_before_log)
            self.progress.start(PROGRESS_INTERVAL, now=False)

    def item_scraped(self) -> None:
        self.line.erase()

    def spider_idle(self) -> None:
        if not self._has_read() and (lost := self.stats.count(keys.LOST_STARTS)):
            others = f" (and {lost - 1} more)" if lost > 1 else ""
            first = self.stats.lost_start_examples[0]
            self.stats.fail(f"no start page could be fetched: {first}{others}")
        if self.stats.error:
            raise CloseSpider("failed")

    def engine_stopped(self) -> None:
        if self.progress.running:
            self.progress.stop()
        self.line.erase()
        if self.crawler.stats.get_value("finish_reason") == "memusage_exceeded":
            self.stats.fail("the crawl took more memory than MEMUSAGE_LIMIT_MB")
        # Where nothing was read, the error says it all.
        if not self.stats.error or self._has_read() or self.stats.losses:
            if self.uses_stderr:
                print(*self._summary(), sep="\n", file=sys.stderr)
            else:
                logger.info("%s", "\n".join(self._summary()))
        if self.stats.error:
            logger.info("Failed: %s", self.stats.error)

    def _has_read(self) -> bool:
        job = self.crawler.get_extension(Job)
        return bool(self.stats.count(keys.PAGES) or (job and job.earlier_pages))

    def _summary(self) -> list[str]:
        lines = [f"{self._totals()} in {monotonic() - self.started:.1f} s"]
        if (ending := self.crawler.stats.get_value("finish_reason")) not in ("finished", "failed"):
            lines[0] += f", stopped early ({ending})"
        lines += skipped_lines(self.stats.by_reason(keys.SKIPPED))
        lines += self._guesses() or doubtful_lines(self.doubtful)
        if unrendered := self.stats.by_reason(RENDER_FAILED):
            lines.append(f"Not rendered: {reasons(unrendered)}")
        lines += [f"Not fetched: {printable(lost)}" for lost in self.stats.lost_start_examples]
        for origin, (pages, why) in self.stats.unread_robots.items():
            left_out = f"{counted(pages, 'page')} of {origin}, whose robots.txt could not be read"
            lines.append(printable(f"Not crawled: {left_out} ({why})"))
        if marked := self.stats.count(keys.NOFOLLOW_LINKS):
            lines.append(f"Not followed: {counted(marked, 'link')} marked nofollow")
        if dead_ends := self.stats.count(keys.DEAD_ENDS):
            links = counted(self.stats.count(keys.DEAD_END_LINKS), "link")
            example = printable(self.crawler.stats.get_value(keys.DEAD_END_EXAMPLE))
            lines.append(f"Not followed: {links} on {counted(dead_ends, 'dead end')}, as {example}")
        if stored := self.stats.count(keys.STORED):
            lines.append(f"Stored {counted(stored, 'list')}")
        export = self.crawler.get_extension(FeedExport)
        for output, why in export.kept.items() if export else ():
            lines.append(f"Kept the earlier {output}: {why}")
        if export and export.written:
            more = len(export.written) - MAX_NAMED
            names = [*export.written[:MAX_NAMED], *([f"and {more:,} more"] if more > 0 else [])]
            lines.append(f"Written to {', '.join(names)}")
        for output, (lists, why) in self.stats.losses.items():
            lines.append(printable(f"Missing from {output}: {counted(lists, 'list')} ({why})"))
        if job := self.crawler.get_extension(Job):
            lines.append(self._job_line(job, is_finished=ending == "finished"))
        return lines

    def _guesses(self) -> list[str]:
        source, spider = self.lone_page, cast(Any, self.crawler.spider)
        if not source or self.stats.count(keys.PAGES) > 1:
            return []
        is_saved = source.url.startswith("file:") and source.rendered
        page = "-" if source.url.startswith(STDIN_URL) else source.url
        return list(guess_lines(source, spider.extractor.options, [page, *["--render"] * is_saved]))

    def _job_line(self, job: Job, *, is_finished: bool) -> str:
        kept = f"{counted(len(job.journal), 'list')} in {job.journal.path}"
        if not is_finished or job.is_broken or self.stats.losses:
            return f"The job has {kept}; run the same command to go on"
        was = "is" if self.stats.count("scheduler/dequeued") else "was already"
        return f"The job {was} finished, with {kept}; delete {job.folder} to crawl again"

    def _totals(self) -> str:
        pages, lists = self.stats.count(keys.PAGES), self.stats.count(keys.LISTS)
        rendered = self.stats.count(RENDERED)
        return f"{counted(pages, 'page')} ({rendered:,} rendered), {counted(lists, 'list')}"

    def _draw_progress(self) -> None:
        queued = self.stats.count("scheduler/enqueued") - self.stats.count("scheduler/dequeued")
        waiting = queued + len(self.crawler.engine.downloader.active)
        self.line.draw(f"Crawling: {self._totals()}, {waiting:,} to fetch")

    def _erase_before_log(self, _record: logging.LogRecord) -> bool:
        self.line.erase()
        return True
