"""Fits the formats into a crawl: checks before it starts, and files that a failure leaves whole."""

import os
from pathlib import Path
from typing import IO, Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FileFeedStorage
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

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


def _list_exporter(format: str, settings: BaseSettings) -> type[ListExporter] | None:
    name = settings.getwithbase("FEED_EXPORTERS").get(format)
    exporter = load_object(name) if name else None
    return exporter if exporter and issubclass(exporter, ListExporter) else None


class FileStorage(FileFeedStorage):
    """JSON lines go straight to their file, where they outlast a crawl that is killed."""

    def __init__(self, uri: str, feed_options: dict[str, Any], settings: BaseSettings) -> None:
        super().__init__(uri, feed_options=feed_options)
        path, format = Path(self.path), feed_options["format"]
        exporter = _list_exporter(format, settings)
        appends = self.write_mode == "ab" and path.is_file() and path.stat().st_size > 0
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
            self._draft = AtomicFile(Path(self.path))
            return self._draft.file
        if not self._adds_lines:
            return super().open(spider)
        file = Path(self.path).open("a+b")  # noqa: SIM115 (closed in store)
        file.seek(-1, os.SEEK_END)
        if file.read() != b"\n":  # a cut-off last line must not swallow the next
            file.write(b"\n")
        return file

    def store(self, file: IO[bytes]) -> None:
        if self._draft and not file.closed:
            self._draft.commit()
        file.close()
