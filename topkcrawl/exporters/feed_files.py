"""An output file that a failure leaves in order: the earlier file whole, and no half list."""

import os
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from scrapy import Spider
from scrapy.settings import BaseSettings

from topkcrawl.atomic import move_into_place
from topkcrawl.exporters.feeds import FileStorage

PART = ".part"


class FeedFile(FileStorage):
    def __init__(self, uri: str, feed_options: dict[str, Any], settings: BaseSettings) -> None:
        super().__init__(uri, feed_options, settings)
        self.target = self.path.resolve()
        has_earlier = self.target.is_file() and self.target.stat().st_size > 0
        self.displaces = has_earlier and self.overwrites
        self.part = self.target.with_name(self.target.name + PART)
        self.is_set_aside = False
        self._file: IO[bytes] | None = None
        self._sound_size = 0

    def open(self, spider: Spider) -> IO[bytes]:
        # In plain sight, since JSON lines are of use even if the crawl is killed.
        self._file = self.part.open("wb") if self.displaces else super().open(spider)
        self.flush()
        return self._file

    def flush(self) -> None:
        """What is in the file now outlasts a later failure."""
        assert self._file
        self._file.flush()
        self._sound_size = os.fstat(self._file.fileno()).st_size

    def store(self, file: IO[bytes]) -> None:
        super().store(file)
        if self.displaces and not self.is_set_aside:
            move_into_place(self.part, self.target)

    def abandon(self) -> None:
        if not self._file:
            return
        with suppress(OSError):
            self._file.close()
        with suppress(OSError):
            if self.displaces and not self._sound_size:
                self.part.unlink()
            elif (written := Path(self._file.name)).is_file():
                os.truncate(written, self._sound_size)
