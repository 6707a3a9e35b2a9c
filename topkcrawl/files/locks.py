"""Tells a file that a running program is writing from one that a killed program left."""

import sys
from io import IOBase


def try_lock(file: IOBase) -> bool:
    """Lock the file, and return whether that worked. Closing it or a kill ends the lock."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            return False
    return True
