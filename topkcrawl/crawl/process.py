"""Runs one crawl to its end, for `scrapy crawl` and for the topkcrawl commands."""

import logging
from contextlib import suppress
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.exceptions import NotConfigured

from topkcrawl.crawl.extensions.stopping import INTERRUPTED
from topkcrawl.crawl.failures import hide_fetch_tracebacks
from topkcrawl.crawl.stages import warn_of_missing_stages
from topkcrawl.crawl.stats import CrawlStats
from topkcrawl.crawl.store import store_of
from topkcrawl.errors import print_error

STOPPED = 130


def run(process: AsyncCrawlerProcess, crawler: Crawler, arguments: dict[str, Any]) -> int:
    """Run the crawl, print its error if it has one, and return the exit status."""
    hide_fetch_tracebacks()
    logging.raiseExceptions = False  # or a log file on a full disk would print tracebacks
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
