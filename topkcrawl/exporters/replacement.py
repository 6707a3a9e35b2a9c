"""Writes a file beside its place, and moves it there once it is whole."""

import shutil
from io import BufferedWriter, FileIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO


class _Draft(FileIO):
    """Remembers a failed write, since closing may well succeed after one."""

    failure: OSError | None = None

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            self.failure = error
            raise


class Replacement:
    """Unless `commit` is called, the old file stays and the draft is gone when the program ends."""

    def __init__(self, path: Path) -> None:
        self._folder: TemporaryDirectory[str] | None = None
        self._target = self._draft = path
        if path.is_file() or not path.exists():  # a pipe or a device is written to, not replaced
            self._target = path.resolve()
            self._target.parent.mkdir(parents=True, exist_ok=True)
            self._folder = TemporaryDirectory(prefix=".topkcrawl-", dir=self._target.parent)
            self._draft = Path(self._folder.name, path.name)
        self._raw = _Draft(self._draft, "w")
        self.file: BinaryIO = BufferedWriter(self._raw)

    def commit(self) -> None:
        self.file.close()
        if self._raw.failure:
            raise self._raw.failure
        if self._folder:
            if self._target.exists():
                shutil.copymode(self._target, self._draft)
            self._draft.replace(self._target)
            self._folder.cleanup()
