"""Keeps lists on disk until they have reached their output or the store."""

import atexit
import errno
import json
import logging
import os
import shlex
from collections.abc import Callable
from contextlib import suppress
from io import FileIO
from pathlib import Path
from tempfile import mkstemp
from typing import Any

from topkcrawl.config import Config
from topkcrawl.errors import cause
from topkcrawl.files.locks import try_lock
from topkcrawl.messages import counted, printable

logger = logging.getLogger(__name__)

SUFFIX = ".spool"
MAX_NAME_BYTES = 200  # leaves room for the rest of a file's name

Recovery = Callable[[Path], str]  # gives the command that recovers a spool's lists
OTHER_OUTPUTS = "spool/outputs"  # in the data folder


class Spool:
    """A JSON-lines file with a name of its own, which only its owner can read.

    It is created at the first list. No later run changes or deletes it.
    """

    def __init__(self, folder: Path, name: str, recovery: Recovery) -> None:
        self._folder, self._recovery = folder, recovery
        self._name = os.fsencode(name)[-MAX_NAME_BYTES:].decode(errors="ignore")
        self._file: FileIO | None = None
        self._path = Path()
        self._count = 0
        self._has_warned = self._is_left = False
        atexit.register(self.leave)  # for a run that ends by an error or a second Ctrl-C

    def add(self, record: dict[str, Any]) -> int | None:
        """Append the list. Returns its offset for `read`, or None if it could not be written."""
        line = json.dumps(record, default=str).encode() + b"\n"
        try:
            file = self._file or self._create()
            offset = file.seek(0, os.SEEK_END)
            if file.write(line) != len(line):
                file.truncate(offset)
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        except OSError as error:  # the list may still reach its output
            if not self._has_warned:
                self._has_warned = True
                logger.warning("Could not spool lists in %s: %s", self._folder, cause(error))
            return None
        self._count += 1
        return offset

    def read(self, offset: int) -> dict[str, Any]:
        assert self._file
        with open(self._file.fileno(), "rb", closefd=False) as file:
            file.seek(offset)
            record: dict[str, Any] = json.loads(file.readline())
        return record

    def remove(self) -> None:
        """Delete the file, once all its lists have arrived. A further list starts a new one."""
        if self._file:
            self._file.close()
            self._path.unlink(missing_ok=True)
        self._file, self._count = None, 0

    def leave(self) -> None:
        """Keep the file if it holds any lists, and tell the user how to recover them."""
        if not self._count:
            self.remove()
        elif not self._is_left:
            self._is_left = True
            _warn("This run", self._count, self._path, self._recovery)

    def _create(self) -> FileIO:
        self._folder.mkdir(parents=True, exist_ok=True)
        descriptor, path = mkstemp(SUFFIX, f"{self._name}.", self._folder)
        self._file, self._path = FileIO(descriptor, "r+"), self._folder / Path(path).name
        try_lock(self._file)
        return self._file


def warn_of_spools(folder: Path, recovery: Recovery) -> None:
    """Warn of the spools that earlier runs left in the folder. Running ones lock theirs."""
    for path in sorted(folder.glob(f"*.*{SUFFIX}")):
        with suppress(OSError), path.open("rb") as file:  # it may be another user's
            if try_lock(file) and (count := sum(line.endswith(b"}\n") for line in file)):
                _warn("An earlier run", count, path, recovery)


def _warn(run: str, count: int, path: Path, recovery: Recovery) -> None:
    left = f"{run} left {counted(count, 'list')} in {path}"
    logger.warning(
        "%s. Delete that file after you have run: %s", printable(left), printable(recovery(path))
    )


def spool_for(output: Path | None, format: str, config: Config) -> Spool:
    """The spool of an output. `output` is None for one that is not a local file."""
    name = output.name if output else "lists"
    if not name.lower().endswith(f".{format.lower()}"):  # `export` goes by the extension
        name += f".{format}"
    return Spool(_folder(output, config), name, _export_command)


def warn_of_output_spools(outputs: list[Path | None], config: Config) -> None:
    for folder in sorted({_folder(output, config) for output in outputs}):
        warn_of_spools(folder, _export_command)


def _folder(output: Path | None, config: Config) -> Path:
    """The output's folder, or the data folder for a pipe, a device or a read-only folder."""
    if output and (not output.exists() or (output.is_file() and os.access(output.parent, os.W_OK))):
        return output.parent
    return config.data_folder() / OTHER_OUTPUTS


def _export_command(spool: Path) -> str:
    """The command that recovers a spool: a.csv.x1.spool goes to a.partial-x1.csv."""
    output, mark = spool.with_suffix("").with_suffix(""), spool.with_suffix("").suffix[1:]
    output = output.with_stem(f"{output.stem}.partial-{mark}")
    if spool.parent.match(OTHER_OUTPUTS):
        output = Path(output.name)
    return shlex.join(["topkcrawl", "export", str(spool), "-o", str(output)])
