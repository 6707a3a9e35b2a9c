"""Judges a page by how much text it holds, without parsing it."""

import re
import sys

# Every branch consumes what it scans, so that unclosed markup costs no more than closed.
MARKUP = re.compile(
    r"<(script|style|noscript|template|svg|title)(?=[\s>]).*?(?:</\1[^<>]*>|\Z)"
    r"|<!--.*?(?:-->|\Z)|<[^<>]*>?",
    re.IGNORECASE | re.DOTALL,
)
SCRIPT = re.compile(r"<script(?![^<>]{0,200}json[\"'\s>])", re.IGNORECASE)
SHELL_CHARS = 400  # room for a menu, a footer and "Loading"


def text_length(html: str, enough: int = sys.maxsize) -> int:
    """The characters that a reader sees, without spaces. Counting stops at `enough`."""
    length = position = 0
    for markup in MARKUP.finditer(html):
        if markup.start() > position:
            length += sum(map(len, html[position : markup.start()].split()))
            if length >= enough:
                return length
        position = markup.end()
    return length + sum(map(len, html[position:].split()))


def is_shell(html: str) -> bool:
    """Whether the page has scripts and next to no text, so that they must be what builds it."""
    return text_length(html, SHELL_CHARS) < SHELL_CHARS and bool(SCRIPT.search(html))


def is_same_text(html: str, other: str) -> bool:
    return MARKUP.sub(" ", html).split() == MARKUP.sub(" ", other).split()


def was_wiped(plain: str, rendered: str) -> bool:
    """Whether scripts took most of the text away, as a paywall or a failed framework does."""
    half = text_length(plain) // 2
    return text_length(rendered, half) < half
