"""Counts what became of each page, in Scrapy's stats."""

import logging

from scrapy.statscollectors import StatsCollector

from topkcrawl.errors import NoList
from topkcrawl.messages import masked

logger = logging.getLogger(__name__)

PAGES = "topk/pages"
CONTINUATIONS = "topk/continuations"
LISTS = "item_scraped_count"
NOT_MODIFIED = "topk/not_modified"
STORED = "topk/stored"
SKIPPED = "topk/skipped/"
LOST_STARTS = "topk/lost_starts"
LOST_START_EXAMPLES = "topk/lost_start_examples"
UNREAD_ROBOTS = "topk/unread_robots"
NOFOLLOW_LINKS = "topk/nofollow_links"
DEAD_ENDS = "topk/dead_ends"
DEAD_END_LINKS = "topk/dead_end_links"
DEAD_END_EXAMPLE = "topk/dead_end_example"
FAILED = "topk/failed"
LOSSES = "topk/losses"
ERROR = "topk/error"
MAX_EXAMPLES = 5
MAX_NAMED = 100  # of the addresses that failed, and of a scheduled run's lists


class CrawlStats:
    def __init__(self, collector: StatsCollector) -> None:
        self.collector = collector

    def count(self, key: str) -> int:
        return int(self.collector.get_value(key, 0))

    def by_reason(self, prefix: str) -> dict[str, int]:
        """The counts whose keys have that prefix, by reason, the commonest first."""
        keys = sorted(key for key in self.collector.get_stats() if key.startswith(prefix))
        keys.sort(key=self.count, reverse=True)
        return {key.removeprefix(prefix): self.count(key) for key in keys}

    def skip(self, url: str, reason: str) -> None:
        self.collector.inc_value(SKIPPED + reason)
        logger.debug("Skipped %s: %s", url, reason)

    def skip_after(self, url: str, error: Exception) -> str:
        """Count a page that raised, and log it unless that was NoList. Returns the reason."""
        if not isinstance(error, NoList):
            logger.error("Could not read %s: %r", url, error)
            logger.debug("The error on %s", url, exc_info=error)
        reason = error.reason if isinstance(error, NoList) else "error"
        self.skip(url, reason)
        return reason

    def note_failure(self, url: str, why: str) -> None:
        """Keep why an address gave no page."""
        if len(failed := self.collector.get_value(FAILED, {})) < MAX_NAMED:
            self.collector.set_value(FAILED, failed | {masked(url): masked(why)})

    def lose_start(self, url: str, why: str) -> None:
        self.note_failure(url, why)
        self.collector.inc_value(LOST_STARTS)
        examples = [*self.lost_start_examples, f"{url}: {why}"]
        self.collector.set_value(LOST_START_EXAMPLES, examples[:MAX_EXAMPLES])

    @property
    def lost_start_examples(self) -> list[str]:
        return list(self.collector.get_value(LOST_START_EXAMPLES, []))

    def miss_robots(self, origin: str, why: str) -> None:
        """Count a page that was not fetched, since its site's robots.txt could not be read."""
        sites = self.unread_robots
        if origin in sites or len(sites) < MAX_EXAMPLES:
            pages, _ = sites.get(origin, (0, why))
            self.collector.set_value(UNREAD_ROBOTS, sites | {origin: (pages + 1, why)})

    @property
    def unread_robots(self) -> dict[str, tuple[int, str]]:
        return dict(self.collector.get_value(UNREAD_ROBOTS, {}))

    def lose(self, output: str, lists: int, why: str) -> None:
        """Count lists that were found, but are missing from that output."""
        before, first_why = self.losses.get(output, (0, why))
        self.collector.set_value(LOSSES, self.losses | {output: (before + lists, first_why)})

    @property
    def losses(self) -> dict[str, tuple[int, str]]:
        return dict(self.collector.get_value(LOSSES, {}))

    def fail(self, message: str) -> None:
        """Make the crawl end with this one line and a non-zero exit."""
        self.collector.set_value(ERROR, self.error or message)

    @property
    def error(self) -> str | None:
        message: str | None = self.collector.get_value(ERROR)
        return message
