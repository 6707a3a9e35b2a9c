"""Writes a file beside its place, and moves it there once it is whole."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO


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
        self.file: BinaryIO = self._draft.open("wb")

    def commit(self) -> None:
        self.file.close()
        if self._folder:
            if self._target.exists():
                shutil.copymode(self._target, self._draft)
            self._draft.replace(self._target)
            self._folder.cleanup()
