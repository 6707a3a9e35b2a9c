"""Runs one crawl to its end, for `scrapy crawl` and for the topkcrawl commands."""

import os
from pathlib import Path
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import Settings
from w3lib.url import file_uri_to_path

from topkcrawl.crawl.config import check_settings
from topkcrawl.crawl.errors import BadInput, print_error
from topkcrawl.crawl.failures import hide_fetch_tracebacks
from topkcrawl.crawl.tally import Tally

SETTINGS_MODULE = "topkcrawl.settings"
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
    for uri in map(str, settings.getdict("FEEDS")):
        if uri.startswith("file:") or ":" not in uri:
            check_writable(Path(file_uri_to_path(uri) if uri.startswith("file:") else uri))


def check_writable(path: Path) -> None:
    """Scrapy opens an output only at the first list, which may be hours into the crawl."""
    existing = next(part for part in (path, *path.absolute().parents) if part.exists())
    if path.is_dir():
        raise BadInput(f"cannot write {path}: it is a folder")
    if existing != path and not existing.is_dir():
        raise BadInput(f"cannot write {path}: {existing} is not a folder")
    if not os.access(existing, os.W_OK):
        raise BadInput(f"cannot write {path}: permission denied")


def run(process: AsyncCrawlerProcess, crawler: Crawler, arguments: dict[str, Any]) -> int:
    """Returns the exit status."""
    hide_fetch_tracebacks()
    crawl = process.crawl(crawler, **arguments)
    process.start()
    if not crawl.done():  # a second Ctrl-C
        return 130
    crawl.result()
    if error := Tally(crawler.stats).error:
        print_error(error)
        return 1
    return 0
