"""Writes a file beside its place, and moves it there once it is whole."""

import glob
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BufferedWriter, FileIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from topkcrawl.errors import BadInput
from topkcrawl.files.locks import try_lock

DRAFT_PREFIX = ".topkcrawl-"


class Draft:
    """A path to write to. It has a folder of its own, and so the target's name and usual mode."""

    def __init__(self, target: Path) -> None:
        self._folder: TemporaryDirectory[str] | None = None
        self._target = self.path = target
        if target.is_file() or not target.exists():  # a pipe or device is written to, not replaced
            self._target = target.resolve()
            self._target.parent.mkdir(parents=True, exist_ok=True)
            self._folder = TemporaryDirectory(prefix=DRAFT_PREFIX, dir=self._target.parent)
            self.path = Path(self._folder.name, target.name)

    def commit(self, other_path: Path | None = None) -> None:
        """Move the draft to its target, or to `other_path`. It gets the old file's mode."""
        if self._folder:
            move_into_place(self.path, self._target, other_path)
        self.discard()

    def discard(self) -> None:
        if self._folder:
            self._folder.cleanup()


class AtomicFile(Draft):
    """A draft that is open as `file`. Unless it is committed, it is gone when the program ends."""

    def __init__(self, target: Path) -> None:
        _remove_abandoned_drafts(target.resolve())
        super().__init__(target)
        self._raw = _CheckedFile(self.path, "w")
        try_lock(self._raw)
        self.file: BinaryIO = BufferedWriter(self._raw)

    def close(self) -> None:
        """Close the file, and raise if any write to it has failed."""
        self.file.close()
        if self._raw.failure:
            raise self._raw.failure

    def commit(self, other_path: Path | None = None) -> None:
        self.close()
        super().commit(other_path)

    def discard(self) -> None:
        with suppress(OSError):
            self.file.close()
        super().discard()


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yield a draft's path. The draft replaces `path` unless the block raises."""
    draft = Draft(path)
    try:
        yield draft.path
        draft.commit()
    finally:
        draft.discard()


def move_into_place(draft: Path, target: Path, other_path: Path | None = None) -> None:
    """Give the draft the target's permissions, and move it there or to `other_path`."""
    if target.exists():
        shutil.copymode(target, draft)
    draft.replace(other_path or target)


def check_writable(path: Path) -> None:
    """Refuse now an output that cannot be written. Its first list may be hours away."""
    existing = next(part for part in (path, *path.absolute().parents) if part.exists())
    if path.is_dir():
        raise BadInput(f"cannot write {path}: it is a folder")
    if existing != path and not existing.is_dir():
        raise BadInput(f"cannot write {path}: {existing} is not a folder")
    if not os.access(existing, os.W_OK):
        raise BadInput(f"cannot write {path}: permission denied")


def check_replaceable(path: Path) -> None:
    if path.is_file() and path.stat().st_size and not os.access(path.resolve().parent, os.W_OK):
        raise BadInput(f"cannot replace {path}: its folder is not writable")


def _remove_abandoned_drafts(target: Path) -> None:
    """Delete the drafts of this file that a killed program left."""
    for draft in target.parent.glob(f"{DRAFT_PREFIX}*/{glob.escape(target.name)}"):
        with suppress(OSError), draft.open("rb") as file:
            if try_lock(file):
                shutil.rmtree(draft.parent)


class _CheckedFile(FileIO):
    """Remembers a failed write, since closing may well succeed after one."""

    failure: OSError | None = None

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            self.failure = error
            raise
