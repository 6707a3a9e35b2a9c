"""A crawl's output file. A failure leaves the earlier file whole, and no half list."""

import os
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings
from w3lib.url import file_uri_to_path

from topkcrawl.errors import BadInput
from topkcrawl.exporters.feeds import list_exporter
from topkcrawl.exporters.list_urls import JSON_LINES
from topkcrawl.exporters.replacing import has_content
from topkcrawl.files.atomic import AtomicFile

SCRAPY_DOCUMENTS = ("json", "xml")


class FeedFile:
    """Scrapy's feed storage for a local file.

    Lists that are appended go straight to the file, as do JSON lines that replace nothing.
    All others go to a draft.
    """

    def __init__(self, uri: str, feed_options: dict[str, Any], settings: BaseSettings) -> None:
        self.path = path = Path(file_uri_to_path(uri) if uri.startswith("file:") else uri)
        overwrites, format = bool(feed_options.get("overwrite")), feed_options["format"]
        exporter = list_exporter(format, settings)
        can_append = exporter.can_append if exporter else format not in SCRAPY_DOCUMENTS
        if has_content(path) and not (overwrites or can_append):
            raise BadInput(
                f"cannot append to {path}: use -O to replace it, "
                "or append to a .jsonl file and run topkcrawl export on that"
            )
        self.appends = can_append and not overwrites
        self.replaces = overwrites and has_content(path)
        self.is_streamed = is_json_lines(feed_options) and not self.replaces
        self.has_draft = not (self.appends or self.is_streamed)
        self.is_held = False  # if so, `store` leaves it to the caller to commit the draft
        self.draft: AtomicFile | None = None
        is_text = bool(exporter or format.lower() in JSON_LINES)
        self._has_lines = is_text and "postprocessing" not in feed_options
        self._file: IO[bytes] | None = None
        self.flushed_size = path.stat().st_size if self.appends and path.is_file() else 0

    @classmethod
    def from_crawler(cls, crawler: Crawler, uri: str, *, feed_options: dict[str, Any]) -> Self:
        return cls(uri, feed_options, crawler.settings)

    def open(self, spider: Spider) -> IO[bytes]:
        if self.has_draft:
            self.draft = AtomicFile(self.path)
            return self.draft.file
        self.path.parent.mkdir(parents=True, exist_ok=True)
        is_special = self.path.exists() and not self.path.is_file()  # a pipe or a device
        # With -O too: the file was empty at our start, so what it holds now is another worker's.
        self._file = file = self.path.open("wb" if is_special else "a+b")
        if self._has_lines and has_content(self.path):
            file.seek(-1, os.SEEK_END)
            if file.read() != b"\n":  # a cut-off last line must not swallow the next
                file.write(b"\n")
        self.flush()
        return file

    def flush(self) -> None:
        """Flush the file and note its size, which is what `abandon` goes back to."""
        if self._file:
            self._file.flush()
            self.flushed_size = os.fstat(self._file.fileno()).st_size

    def store(self, file: IO[bytes]) -> None:
        if not self.draft:
            self.flush()
            file.close()
        elif self.is_held:
            self.draft.close()
        else:
            self.draft.commit()

    def abandon(self) -> None:
        """Remove what a failed write has left."""
        if self.draft:
            self.draft.discard()
        elif self._file:
            with suppress(OSError):
                self._file.close()
            with suppress(OSError):
                os.truncate(self.path, self.flushed_size)


def is_json_lines(feed_options: dict[str, Any]) -> bool:
    """Whether each list is written as it comes, and can be read without those after it."""
    return feed_options["format"].lower() in JSON_LINES and "postprocessing" not in feed_options
