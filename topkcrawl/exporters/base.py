"""The base of the formats that must see every list before they can write the first."""

import json
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from tempfile import TemporaryFile
from typing import Any, BinaryIO, ClassVar, Self

from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter

from topkcrawl.crawl.tally import Tally

Record = dict[str, Any]


class ListExporter(BaseItemExporter):
    """Keeps the records in a temporary file, so that memory does not grow with their number."""

    extra: ClassVar[str | None] = None
    can_append: ClassVar[bool] = False

    def __init__(self, file: BinaryIO, **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        self.file = file
        self.count = 0
        self._spool = TemporaryFile()  # noqa: SIM115 (closed when the export ends)
        self._tally: Tally | None = None
        self._failure: OSError | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: BinaryIO, **options: Any) -> Self:
        exporter = cls(file, **options)
        exporter._tally = Tally(crawler.stats)
        return exporter

    @abstractmethod
    def write(self) -> None:
        """Write `records()` to `file`, and leave it open."""

    def records(self) -> Iterator[Record]:
        self._spool.seek(0)
        for line in self._spool:
            yield json.loads(line)

    def export_item(self, item: Record) -> None:
        try:
            self._spool.write(json.dumps(item, ensure_ascii=False).encode(errors="replace") + b"\n")
        except OSError as error:  # Scrapy would log it, and store a file that lacks this list
            self._failure = error
        self.count += 1

    def finish_exporting(self) -> None:
        try:
            with self._spool:
                if self._failure:
                    raise self._failure
                self.write()
                self.file.flush()
        except Exception as error:
            if self._tally is None:
                raise
            # Scrapy would exit with 0. A closed file tells the storage to keep the old one.
            self._tally.fail(f"could not write the lists: {error}")
            with suppress(OSError):
                self.file.close()
