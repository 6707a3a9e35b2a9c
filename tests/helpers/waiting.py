"""For tests that start a process or a server, and must wait until it gets somewhere."""

import socket
import time
from contextlib import suppress

import psutil
import pytest


def wait_for(condition, seconds=120, despite=()):
    """Returns the condition's first true value. It ignores OSError, and the errors in `despite`."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError, *despite):
            if found := condition():
                return found
        time.sleep(0.03)
    return pytest.fail(f"it did not get there in {seconds} seconds")


def are_gone(processes):
    def is_gone(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    return all(map(is_gone, processes))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]
