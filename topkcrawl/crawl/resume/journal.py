"""Records every list that a job has found, and which of them each output holds."""

import json
import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from topkcrawl.files.atomic import atomic_write
from topkcrawl.records import id_of

LISTS = "job-lists.jsonl"
OUTPUTS = "job-outputs.json"
ROOM_TO_GROW = 100


class Journal:
    """Lists are numbered by their line. An output holds one unbroken range of them."""

    def __init__(self, folder: Path) -> None:
        self.path, self._outputs_path = folder / LISTS, folder / OUTPUTS
        self.earlier: set[str] = set()
        self._added: set[str] = set()
        self._file = self.path.open("a+b")
        self._read_earlier()
        saved = json.loads(self._outputs_path.read_bytes()) if self._outputs_path.exists() else {}
        self._ranges: dict[str, list[int]] = saved.get("ranges", {})
        self._sizes: dict[str, int] = saved.get("sizes", {})
        self._in_use: list[str] = []
        # A new output takes over where the last run's outputs ended.
        self._undelivered = min(
            (self._ranges[name][1] for name in saved.get("in_use", ())), default=0
        )

    def __len__(self) -> int:
        return len(self.earlier) + len(self._added)

    def add(self, record: dict[str, Any]) -> None:
        if (key := id_of(record)) not in self.earlier and key not in self._added:
            self._file.write(json.dumps(record).encode() + b"\n")
            self._file.flush()
            self._added.add(key)

    def is_new(self, record: dict[str, Any]) -> bool:
        """Whether this run added the list. Only such lists go on to the outputs."""
        return id_of(record) in self._added

    def register(self, output: str, *, is_replaced: bool = False) -> int:
        """Record that this run uses the output. Returns the number of the first list it lacks."""
        self._in_use.append(output)
        held = self._ranges.setdefault(output, [self._undelivered] * 2)
        if is_replaced:
            held[:] = 0, 0
            self._sizes.pop(output, None)
        self._save_outputs()
        return held[1]

    def register_store(self, output: str) -> int:
        """As `register`, for a store. It gets every list, since a repeat does it no harm."""
        first = self._ranges.setdefault(output, [0, 0])[1]
        self._save_outputs()
        return first

    def size_of(self, output: str) -> int | None:
        """The size in bytes that was last noted for the output's file."""
        return self._sizes.get(output)

    def note(self, output: str, end: int, size: int | None = None) -> None:
        """Record that the output holds the lists up to `end`. In place, so it needs no room."""
        self._ranges[output][1] = end
        if size is not None:
            self._sizes[output] = size
        with self._outputs_path.open("r+b") as file:
            file.write(self._outputs().ljust(self._outputs_path.stat().st_size))

    def earlier_from(self, first: int) -> Iterator[dict[str, Any]]:
        """The lists of earlier runs, from that number on."""
        with self.path.open("rb") as file:
            yield from map(json.loads, islice(file, first, max(first, len(self.earlier))))

    def close(self) -> None:
        with self._file:
            os.fsync(self._file.fileno())

    def _save_outputs(self) -> None:
        with atomic_write(self._outputs_path) as draft:
            draft.write_bytes(self._outputs() + b" " * ROOM_TO_GROW)

    def _outputs(self) -> bytes:
        outputs = {"ranges": self._ranges, "sizes": self._sizes, "in_use": self._in_use}
        return json.dumps(outputs).encode()

    def _read_earlier(self) -> None:
        self._file.seek(0)
        size = 0
        for line in self._file:
            if line.endswith(b"\n"):  # a kill or a full disk may have cut off the last
                self.earlier.add(id_of(json.loads(line)))
                size += len(line)
        self._file.truncate(size)
