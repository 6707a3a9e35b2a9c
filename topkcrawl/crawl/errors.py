"""The error that a user can mend."""

import sys


class BadInput(Exception):
    """A missing file, a bad URL or a bad setting. The message is shown as one line."""


def print_error(message: object) -> None:
    print(f"topkcrawl: error: {printable(str(message))}", file=sys.stderr)


def printable(text: str) -> str:
    """One line without control characters, so that foreign text cannot steer a terminal."""
    return "".join(char for char in " ".join(text.split()) if char.isprintable())
