"""The base of the formats that must see every list before they can write the first."""

import json
from abc import abstractmethod
from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import Any, BinaryIO, ClassVar

from scrapy.exporters import BaseItemExporter

Record = dict[str, Any]


class ListExporter(BaseItemExporter):
    """Keeps the records in a temporary file, so that memory does not grow with their number."""

    extra: ClassVar[str | None] = None
    can_append: ClassVar[bool] = False

    def __init__(self, file: BinaryIO, **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        self.file = file
        self.count = 0
        self._records = TemporaryFile()  # noqa: SIM115 (closed when the export ends)
        self.failure: OSError | None = None

    @abstractmethod
    def write(self) -> None:
        """Write `records()` to `file`, and leave it open."""

    def write_whole(self, text: bytes) -> None:
        """Write one list in one call, so that a kill leaves no half list in an appended file."""
        self.file.write(text)
        self.file.flush()

    def records(self) -> Iterator[Record]:
        self._records.seek(0)
        for line in self._records:
            yield json.loads(line)

    def export_item(self, item: Record) -> None:
        try:
            line = json.dumps(item, ensure_ascii=False).encode(errors="replace")
            self._records.write(line + b"\n")
        except OSError as error:
            self.failure = error  # Scrapy would only log it, and store a file that lacks this list
            raise
        self.count += 1

    def finish_exporting(self) -> None:
        with self._records:
            if self.failure:
                raise self.failure
            self.write()
            self.file.flush()
