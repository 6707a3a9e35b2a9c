"""Reads standard input as if it were a saved file."""

import sys
from functools import cache
from hashlib import sha256
from pathlib import Path

from topkcrawl.errors import BadInput

STDIN = Path("/dev/stdin")  # stands for "-" among paths, and is never opened
STDIN_URL = "file:///dev/stdin?"


@cache
def stdin_bytes() -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise BadInput("- reads standard input; pipe something into the command")
    if not (content := sys.stdin.buffer.read()).strip():
        raise BadInput("standard input is empty")
    return content


def stdin_url() -> str:
    """A URL for the piped page, with its hash so that the store keeps piped pages apart."""
    return STDIN_URL + sha256(stdin_bytes()).hexdigest()[:16]
