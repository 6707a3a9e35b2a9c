"""Cleans text, and folds it into keys for comparison."""


def well_formed(text: str) -> str:
    """The text without NUL, which PostgreSQL refuses, and with "?" for each lone surrogate."""
    return text.encode(errors="replace").replace(b"\0", b"").decode()


def one_line(text: str) -> str:
    """Well-formed text with single spaces between its words."""
    return " ".join(well_formed(text).split())
