"""The errors that all packages share, and how errors are shown."""

import sys

from topkcrawl.messages import printable


class BadInput(Exception):
    """A missing file, a bad URL or a bad setting. The message is shown as one line."""


class FetchError(OSError):
    """The page could not be fetched or read. The message says why."""


class StoreError(OSError):
    """The store could not be opened, or failed. The message says why."""


class NoList(Exception):
    """The page gives no list. `reason` is the name under which that is counted."""

    def __init__(self, reason: str, why: str = "") -> None:
        super().__init__(reason)
        self.reason, self.why = reason, why


def print_error(message: object) -> None:
    print(f"topkcrawl: error: {printable(str(message))}", file=sys.stderr)


def cause(error: Exception) -> str:
    """The system's own words, without "[Errno 28]"."""
    return (isinstance(error, OSError) and error.strerror) or str(error) or type(error).__name__
