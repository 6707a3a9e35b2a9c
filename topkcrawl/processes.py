"""Ends what a process has started."""

from contextlib import suppress

import psutil


def kill_descendants(pid: int) -> None:
    """Browsers too, which start process groups of their own."""
    with suppress(psutil.Error):
        for child in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
