"""Keeps text from pages harmless in the programs that open an export."""

import re

# XML forbids most of these, and they steer terminals or end a CSV reader's line.
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
SIGNED_NUMBER = re.compile(r"[+-](?:[\d.,]*\d%?)?", re.ASCII)
WEB_ADDRESS = re.compile(r"https?://[^\x00-\x1f\x7f]+", re.IGNORECASE)


def without_controls(text: str) -> str:
    return CONTROL.sub("", text)


def looks_like_formula(text: str) -> bool:
    return bool(FORMULA.match(text)) and not SIGNED_NUMBER.fullmatch(text)


def is_web_address(url: str | None) -> bool:
    """Only these become links: `javascript:` and `file:` addresses stay text."""
    return bool(url and WEB_ADDRESS.fullmatch(url))
