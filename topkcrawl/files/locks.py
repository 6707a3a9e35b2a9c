"""Tells a file that a running program is writing from one that a killed program left."""

import sys
from io import IOBase


def try_lock(file: IOBase) -> bool:
    """Whether the file is now locked by us. The lock ends when it is closed, or we are killed."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            return False
    return True
