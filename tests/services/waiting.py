"""For tests that start a server, and must wait until it gets somewhere."""

import socket
import time
from contextlib import suppress

import pytest
import redis


def wait_for(condition):
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        with suppress(OSError, redis.ConnectionError):
            if found := condition():
                return found
        time.sleep(0.1)
    return pytest.fail("it did not get there in two minutes")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]
