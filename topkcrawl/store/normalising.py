"""Normalises text for comparison, so that its encoding and typography make no difference."""

import html
import re
import unicodedata
from contextlib import suppress

from topkcrawl.content.values.figures import plain_characters

# A site that escapes its text twice shows these. "&amp;amp;" is one of them too.
ENTITY = re.compile(r"&(?:amp;)*(#?\w+;)")
# Soft hyphens, zero-width characters, direction marks and variation selectors.
INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff]"
)
# Windows-1252 as browsers read it: its five unassigned bytes become control characters.
WINDOWS_BYTES = {
    ord(bytes([byte]).decode("cp1252", "ignore") or chr(byte)): byte for byte in range(0x80, 0xA0)
}
# Typography that a new theme or editor changes: quotes, dashes and a closing full stop.
TYPOGRAPHY = re.compile(r"""["'‘’‚ʼ“”«»„]|\.$""")
DASHES = re.compile(r"\s?[-‐‑‒–—―−]\s?")


def decoded(text: str) -> str:
    """The text without entities, invisible characters, or variant forms of a character."""
    text = ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), text)
    if not text.isascii():
        with suppress(UnicodeError):  # UTF-8 that was read as Windows-1252: "CafÃ©"
            text = text.translate(WINDOWS_BYTES).encode("latin-1").decode()
        text = plain_characters(unicodedata.normalize("NFKC", INVISIBLE.sub("", text)))
    return " ".join(text.split())


def folded(text: str) -> str:
    """The decoded text, also without letter case and typography."""
    return DASHES.sub("-", TYPOGRAPHY.sub("", decoded(text).casefold()))
