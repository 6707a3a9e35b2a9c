"""Separates a page's headline from its site's name."""

import re

from topkcrawl.extraction.title.cues import has_cue

STRONG_SEPARATOR = re.compile(r"\s+(?:\||::|»|«|›|•|·|//|--)\s+|\s*｜\s*")
DASH = re.compile(r"\s+[-–—]\s+")
WORD = re.compile(r"\w+")
MAX_SITE_WORDS = 4


def without_site_name(text: str, anchor: int) -> str:
    """The part of a <title> around the offset `anchor`, with any subtitle."""
    start, stop = 0, len(text)
    for separator in STRONG_SEPARATOR.finditer(text):
        if separator.end() <= anchor:
            start = separator.end()
        else:
            stop = min(stop, separator.start())
    if stop == len(text):
        for dash in reversed(list(DASH.finditer(text, anchor))):
            if len(text[dash.end() : stop].split()) > MAX_SITE_WORDS:
                break
            stop = dash.start()
    return text[start:stop]


def names_site(heading: str, title: str) -> bool:
    """Whether an <h1> is only the masthead: a short one, or one outer part of the <title>."""
    if len(heading.split()) <= MAX_SITE_WORDS:
        return True
    parts = [part for piece in STRONG_SEPARATOR.split(title) for part in DASH.split(piece)]
    return len(parts) > 1 and heading.startswith(min(parts[0], parts[-1], key=len))


def cues_only_in_site_name(title: str, heading: str) -> bool:
    """Whether the <title> is a headline that announces nothing, and then a site's name.

    As in "Oiling a saw - Best Saw Reviews". A count there is more likely a subtitle.
    """
    rest = title.removeprefix(heading)
    is_parted = rest != title and (STRONG_SEPARATOR.match(rest) or DASH.match(rest))
    is_name = len(WORD.findall(rest)) <= MAX_SITE_WORDS and not any(map(str.isdigit, rest))
    return bool(is_parted) and is_name and len(heading.split()) > 2 and not has_cue(heading)


def shares_words(heading: str, title: str) -> bool:
    words = {word for word in WORD.findall(heading.lower()) if len(word) > 3}
    return 2 * len(words.intersection(WORD.findall(title.lower()))) >= max(len(words), 1)
