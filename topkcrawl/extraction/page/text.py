"""Measures how much text a page holds, without parsing it."""

import re

# Every branch consumes what it scans, so that unclosed markup costs no more than closed.
MARKUP = re.compile(
    r"<(script|style|noscript|template(?![^<>]{0,200}shadowroot)|svg|title)(?=[\s>])"
    r"[^<]*+(?:<(?!/\1[^<>]*+>)[^<]*+)*+(?:<[^>]*+>)?"
    r"|<!--.*?(?:-->|\Z)|<[^<>]*>?",
    re.IGNORECASE | re.DOTALL,
)
SCRIPT = re.compile(r"<script(?![^<>]{0,200}json[\"'\s>])", re.IGNORECASE)
SHELL_CHARS = 400  # room for a menu, a footer and "Loading"


def text_length(html: str) -> int:
    """The number of characters that a reader sees, without spaces."""
    return sum(map(len, MARKUP.sub("", html).split()))


def has_text(html: str, enough: int) -> bool:
    """Whether the page has `enough` visible characters. Stops reading once it has."""
    length = position = 0
    for markup in MARKUP.finditer(html):
        if markup.start() > position:
            length += sum(map(len, html[position : markup.start()].split()))
            if length >= enough:
                return True
        position = markup.end()
    return length + sum(map(len, html[position:].split())) >= enough


def is_shell(html: str) -> bool:
    """Whether the page has scripts and next to no text, so that they must be what builds it."""
    return not has_text(html, SHELL_CHARS) and bool(SCRIPT.search(html))


def is_same_text(html: str, other: str) -> bool:
    return MARKUP.sub(" ", html).split() == MARKUP.sub(" ", other).split()


def was_wiped(plain: str, rendered: str) -> bool:
    """Whether scripts took most of the text away, as a paywall or a failed framework does."""
    return not has_text(rendered, text_length(plain) // 2)
