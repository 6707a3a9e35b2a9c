"""Keeps the files and folders that can hold a secret to their owner, whatever the umask."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path


def private_folder(path: Path) -> Path:
    """Create the folder for its owner alone, or restrict the one that exists."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    restrict(path)
    return path


def private_file(path: Path) -> Path:
    """Create an empty file for its owner alone, or restrict the one that exists."""
    with suppress(FileExistsError):
        path.resolve().touch(mode=0o600, exist_ok=False)
    restrict(path)
    return path


def restrict(path: Path) -> None:
    """Take away the access of the group and of others, if the path exists and is this user's."""
    if sys.platform == "win32":  # it has no such modes
        return
    with suppress(OSError):  # no such file, or a file system that is read-only or has no modes
        status = path.stat()
        if status.st_uid == os.geteuid() and status.st_mode & 0o077 and not _is_shared(path):
            path.chmod(stat.S_IMODE(status.st_mode) & ~0o077)


def _is_shared(path: Path) -> bool:
    """Whether other programs depend on this path's mode, as with /tmp, /dev/null or the home."""
    home = Path(os.path.realpath(os.path.expanduser("~")))  # noqa: PTH111 (Path's own can raise)
    is_special = not (path.is_dir() or path.is_file()) or path.stat().st_mode & stat.S_ISVTX
    return bool(is_special) or home.is_relative_to(path.resolve())
