"""The error that a user can mend."""

import re
import sys


class BadInput(Exception):
    """A missing file, a bad URL or a bad setting. The message is shown as one line."""


def print_error(message: object) -> None:
    print(f"topkcrawl: error: {printable(str(message))}", file=sys.stderr)


def cause(error: Exception) -> str:
    """The system's own words, without "[Errno 28]"."""
    return (isinstance(error, OSError) and error.strerror) or str(error) or type(error).__name__


def without_password(uri: str) -> str:
    return re.sub(r"(?<=://)[^/]*@", "", uri)


def printable(text: str) -> str:
    """One line without control characters, so that foreign text cannot steer a terminal."""
    return "".join(char for char in " ".join(text.split()) if char.isprintable())
