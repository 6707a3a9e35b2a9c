"""Runs one crawl to its end, for `scrapy crawl` and for the topkcrawl commands."""

import errno
import logging
from contextlib import suppress
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.exceptions import NotConfigured

from topkcrawl.crawl import compat
from topkcrawl.crawl.extensions.stopping import INTERRUPTED, stop_for_fault
from topkcrawl.crawl.failures import hide_fetch_tracebacks
from topkcrawl.crawl.stats import CrawlStats
from topkcrawl.crawl.store import store_of
from topkcrawl.errors import cause, print_error
from topkcrawl.settings import ITEM_PIPELINES

logger = logging.getLogger(__name__)

STOPPED = 130
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def run(process: AsyncCrawlerProcess, crawler: Crawler, arguments: dict[str, Any]) -> int:
    """Run the crawl, print its error if it has one, and return the exit status."""
    hide_fetch_tracebacks()
    _fail_on_full_disk(crawler)
    warn_of_missing_stages(crawler)
    with suppress(NotConfigured):
        # Opening may have to wait, and Ctrl-C cannot end a wait inside the reactor.
        store_of(crawler).is_stopping = lambda: not crawler.crawling
    crawl = process.crawl(crawler, **arguments)
    process.start()
    if not crawl.done():  # a second Ctrl-C
        print_error("stopped at once; lists may be missing from the output")
        return STOPPED
    crawl.result()
    if error := CrawlStats(crawler.stats).error:
        print_error(error)
        return 1
    return STOPPED if crawler.stats.get_value("finish_reason") == INTERRUPTED else 0


def warn_of_missing_stages(crawler: Crawler) -> None:
    """Warn if `-s ITEM_PIPELINES=...` has replaced our stages, so pages are exported raw."""
    named = crawler.settings.getdict("ITEM_PIPELINES")
    if named and (missing := [stage for stage in ITEM_PIPELINES if stage not in named]):
        logger.warning("ITEM_PIPELINES lacks %s", ", ".join(missing))


def _fail_on_full_disk(crawler: Crawler) -> None:
    """Stop if a command's own writer fills the disk. Scrapy would log each list, and go on."""

    def is_other_fault(record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if not isinstance(error, OSError) or error.errno not in NO_ROOM:
            return True
        CrawlStats(crawler.stats).fail(f"could not write the lists: {cause(error)}")
        stop_for_fault(crawler)
        return False

    logging.getLogger(compat.SIGNAL_LOGGER).addFilter(is_other_fault)
    logging.raiseExceptions = False  # the log file may be on that disk too
