"""Writes one JSON-lines file, a shard, for each archive. A shard that exists is whole."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from topkcrawl.crawl.archives.batch import BatchReader
from topkcrawl.crawl.archives.streams import scheme_of, shown
from topkcrawl.errors import cause
from topkcrawl.files.atomic import AtomicFile
from topkcrawl.settings import DOWNLOAD_MAXSIZE


def settings_mark(reader: BatchReader) -> str:
    """The end of a shard's name: a hash of the settings that are not at their defaults, if any."""
    changed = reader.options.digests()
    if reader.max_size != DOWNLOAD_MAXSIZE:
        changed["DOWNLOAD_MAXSIZE"] = str(reader.max_size)
    digest = hashlib.sha256(json.dumps(changed, sort_keys=True).encode()).hexdigest()[:8]
    return f"+{digest}" if changed else ""


def has_other_settings(folder: Path, mark: str) -> bool:
    """Whether any shard in the folder has another mark."""
    marks = {path.stem.partition("+")[2] for path in folder.glob("*.jsonl")}
    return bool(marks - {mark.removeprefix("+")})


class Shard:
    def __init__(self, folder: Path, address: str, mark: str = "") -> None:
        """Its name follows from the address and the settings, so that a later run finds it."""
        name = re.sub(r"(?i)(\.warc)?(\.gz)?$", "", Path(shown(address)).name)
        stem = re.sub(r"[^\w.-]", "_", name, flags=re.ASCII).lstrip("._")[:150]
        digest = hashlib.sha256(os.fsencode(address)).hexdigest()[:16]
        self.address = address
        self._stem = f"{stem or 'archive'}-{digest}"
        self.path = folder / f"{self._stem}{mark}.jsonl"
        self.partial = folder / f"{self._stem}.partial"
        self._draft: AtomicFile | None = None

    def is_finished(self) -> bool:
        if not self.path.is_file():
            return False
        archive = Path(self.address)
        if scheme_of(self.address) or not archive.is_file():
            return True
        return archive.stat().st_mtime <= self.path.stat().st_mtime

    def write(self, record: dict[str, Any]) -> None:
        line = json.dumps(record, ensure_ascii=False).encode(errors="replace") + b"\n"
        with self._writing() as draft:
            draft.file.write(line)

    def close(self, *, is_whole: bool) -> None:
        """Finishes the shard. A damaged archive's lists are kept in a `.partial` file instead."""
        if is_whole or self._draft:
            with self._writing() as draft:
                draft.file.flush()
                os.fsync(draft.file.fileno())
                draft.commit()
                if is_whole:
                    for earlier in self.path.parent.glob(f"{self._stem}*.jsonl"):
                        earlier.unlink()
                    self.partial.replace(self.path)

    @contextmanager
    def _writing(self) -> Iterator[AtomicFile]:
        try:
            self._draft = self._draft or AtomicFile(self.partial)
            yield self._draft
        except OSError as error:
            raise OSError(f"could not write {self.path}: {cause(error)}") from None
