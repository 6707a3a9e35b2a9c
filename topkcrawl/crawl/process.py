"""Runs one crawl to its end, for `scrapy crawl` and for the topkcrawl commands."""

import errno
import logging
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.exceptions import NotConfigured
from scrapy.settings import Settings
from w3lib.url import file_uri_to_path

from topkcrawl.config import check_settings
from topkcrawl.crawl.extensions.stopping import INTERRUPTED, stop_for_fault
from topkcrawl.crawl.failures import hide_fetch_tracebacks
from topkcrawl.crawl.tally import Tally
from topkcrawl.errors import BadInput, cause, print_error
from topkcrawl.store.thread import StoreThread

SETTINGS_MODULE = "topkcrawl.settings"
STOPPED = 130
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")


def project_settings() -> Settings:
    """Ours, even inside the folder of another Scrapy project."""
    settings = Settings()
    settings.setmodule(SETTINGS_MODULE, priority="project")
    return settings


def prepare(settings: Settings) -> None:
    """Check the settings, and keep the console for progress and warnings."""
    check_settings(settings)
    if not settings["LOG_FILE"]:
        settings.set("LOG_LEVEL", "WARNING", priority="project")
    level = str(settings["LOG_LEVEL"]).upper()
    if level not in LOG_LEVELS:
        raise BadInput(f"LOG_LEVEL must be one of {', '.join(LOG_LEVELS)}, not {level!r}")
    settings.set("LOG_LEVEL", level, priority="cmdline")
    for key, options in settings.getdict("FEEDS").items():
        if (uri := str(key)).startswith("file:") or ":" not in uri:
            path = Path(file_uri_to_path(uri) if uri.startswith("file:") else uri)
            check_writable(path)
            if options.get("overwrite"):
                _check_replaceable(path)


def check_writable(path: Path) -> None:
    """Scrapy opens an output only at the first list, which may be hours into the crawl."""
    existing = next(part for part in (path, *path.absolute().parents) if part.exists())
    if path.is_dir():
        raise BadInput(f"cannot write {path}: it is a folder")
    if existing != path and not existing.is_dir():
        raise BadInput(f"cannot write {path}: {existing} is not a folder")
    if not os.access(existing, os.W_OK):
        raise BadInput(f"cannot write {path}: permission denied")


def _check_replaceable(path: Path) -> None:
    if path.is_file() and path.stat().st_size and not os.access(path.resolve().parent, os.W_OK):
        raise BadInput(f"cannot replace {path}: its folder is not writable")


def run(process: AsyncCrawlerProcess, crawler: Crawler, arguments: dict[str, Any]) -> int:
    """Returns the exit status."""
    hide_fetch_tracebacks()
    _fail_on_full_disk(crawler)
    with suppress(NotConfigured):
        # Opening may have to wait, and Ctrl-C cannot end a wait inside the reactor.
        StoreThread.of(crawler).is_stopping = lambda: not crawler.crawling
    crawl = process.crawl(crawler, **arguments)
    process.start()
    if not crawl.done():  # a second Ctrl-C
        print_error("stopped at once; lists may be missing from the output")
        return STOPPED
    crawl.result()
    if error := Tally(crawler.stats).error:
        print_error(error)
        return 1
    return STOPPED if crawler.stats.get_value("finish_reason") == INTERRUPTED else 0


def _fail_on_full_disk(crawler: Crawler) -> None:
    """Where a command writes the lists itself, Scrapy would log a traceback for each, and go on."""

    def is_other_fault(record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if not isinstance(error, OSError) or error.errno not in NO_ROOM:
            return True
        Tally(crawler.stats).fail(f"could not write the lists: {cause(error)}")
        stop_for_fault(crawler)
        return False

    logging.getLogger("scrapy.utils.signal").addFilter(is_other_fault)
    logging.raiseExceptions = False  # the log file may be on that disk too
