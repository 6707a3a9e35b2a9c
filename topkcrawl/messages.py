"""How counts, addresses and foreign text are put into a message."""

import re


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def reasons(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in counts.items())


def without_password(uri: str) -> str:
    return re.sub(r"(?<=://)[^/]*@", "", uri)


def printable(text: str) -> str:
    """One line without control characters, so that foreign text cannot steer a terminal."""
    return "".join(char for char in " ".join(text.split()) if char.isprintable())
