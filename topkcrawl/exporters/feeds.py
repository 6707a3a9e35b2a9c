"""Fits the formats into a crawl: checks before it starts, and files that a failure leaves whole."""

import os
from pathlib import Path
from pkgutil import resolve_name
from typing import IO, Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter
from scrapy.settings import BaseSettings
from w3lib.url import file_uri_to_path

from topkcrawl.atomic import AtomicFile
from topkcrawl.errors import BadInput
from topkcrawl.exporters.base import ListExporter
from topkcrawl.extras import require

JSON_LINES = ("jsonl", "jsonlines", "jl")
SCRAPY_DOCUMENTS = ("json", "xml")


class Feeds:
    """An add-on, so that it runs however the crawl was started."""

    def update_settings(self, settings: BaseSettings) -> None:
        for uri, options in settings.getdict("FEEDS").items():
            require_libraries(options.get("format", Path(uri).suffix[1:]), settings)
        for scheme in ("", "file"):  # where a crawl's own FEED_STORAGES has displaced the project's
            settings["FEED_STORAGES"].setdefault(scheme, FileStorage, "addon")


def require_libraries(format: str, settings: BaseSettings) -> None:
    if (exporter := _list_exporter(format, settings)) and exporter.extra:
        require(exporter.extra)


def exporter_class(format: str, settings: BaseSettings) -> type[BaseItemExporter] | None:
    entry = settings.getwithbase("FEED_EXPORTERS").get(format)
    exporter: type[BaseItemExporter] | None = (
        resolve_name(entry) if entry and isinstance(entry, str) else entry
    )
    return exporter


def _list_exporter(format: str, settings: BaseSettings) -> type[ListExporter] | None:
    exporter = exporter_class(format, settings)
    return exporter if exporter and issubclass(exporter, ListExporter) else None


class FileStorage:
    """JSON lines go straight to their file, where they outlast a crawl that is killed."""

    def __init__(self, uri: str, feed_options: dict[str, Any], settings: BaseSettings) -> None:
        self.path = path = Path(file_uri_to_path(uri) if uri.startswith("file:") else uri)
        self.overwrites = bool(feed_options.get("overwrite"))
        format = feed_options["format"]
        exporter = _list_exporter(format, settings)
        appends = not self.overwrites and path.is_file() and path.stat().st_size > 0
        if appends and (not exporter.can_append if exporter else format in SCRAPY_DOCUMENTS):
            raise BadInput(
                f"cannot append to {path}: use -O to replace it, "
                "or append to a .jsonl file and run topkcrawl export on that"
            )
        is_text = bool(exporter or format.lower() in JSON_LINES)
        self._adds_lines = appends and is_text and "postprocessing" not in feed_options
        self._replaces = bool(exporter) and not appends
        self._draft: AtomicFile | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler, uri: str, *, feed_options: dict[str, Any]) -> Self:
        return cls(uri, feed_options, crawler.settings)

    def open(self, spider: Spider) -> IO[bytes]:
        if self._replaces:
            self._draft = AtomicFile(self.path)
            return self._draft.file
        if not self._adds_lines:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            return self.path.open("wb" if self.overwrites else "ab")
        file = self.path.open("a+b")
        file.seek(-1, os.SEEK_END)
        if file.read() != b"\n":  # a cut-off last line must not swallow the next
            file.write(b"\n")
        return file

    def store(self, file: IO[bytes]) -> None:
        if self._draft and not file.closed:
            self._draft.commit()
        file.close()
