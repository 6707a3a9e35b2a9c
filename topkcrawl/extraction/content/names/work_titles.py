"""Separates the title of a song, book or film from its artist and its other titles."""

import re

from topkcrawl.extraction import languages
from topkcrawl.extraction.candidates.leads import Lead
from topkcrawl.extraction.content.names.elements import runs_of
from topkcrawl.extraction.content.names.parts import (
    PATTERN_SHARE,
    Name,
    if_shared,
    most,
    tidy,
    word_count,
)
from topkcrawl.extraction.page import vocabulary
from topkcrawl.items import Title

MAX_CREDIT_WORDS = 10
# Recordings alone are by custom written with their maker first.
RECORDINGS = re.compile(
    rf"\b{languages.regex('content.recordings')}\b|{languages.regex('content.recordings_in_word')}"
)
IN_QUOTES = re.compile(
    r"《([^《》]+)》|『([^『』]+)』|「([^「」]+)」|[\"“«„]([^\"“”«»]+?),?[\"”»“]"
)
SLASH = re.compile(r"\s/\s|\s?／\s?")
LATIN = re.compile(r"[^\u0370-\u1dff\u3000-\ud7ff]*")


def are_recordings(title: Title) -> bool:
    return bool(RECORDINGS.search((title.concept or "").lower()))


def are_works(title: Title) -> bool:
    concept = (title.concept or "").lower()
    return bool(vocabulary.pattern("work").search(concept)) or are_recordings(title)


def take_title_after_artist(names: list[Name], leads: list[Lead]) -> None:
    """Takes the title as the name in "Low, *Hey What*" and "**Low** - “Days Like These”"."""
    found = [_after_artist(name, lead) for name, lead in zip(names, leads, strict=True)]
    for name, parts in if_shared(names, found):
        artist, name.text, name.rest = parts
        name.add("Detail", artist)


def _after_artist(name: Name, lead: Lead) -> tuple[str, str, str] | None:
    """The artist, the title, and the text that is left."""
    runs = runs_of(lead, name.text)
    if not runs or runs[0].node.italic or IN_QUOTES.match(name.text):
        return None
    if len(runs) > 1 and runs[1].node.italic:
        artist = " ".join(runs[0].text.split())
        if not re.search(r"(?:\bby|\()$", artist) and not tidy(runs[1].text).startswith(
            ("by ", "(")
        ):
            return tidy(artist), tidy(name.text[len(artist) :]), name.rest
    rest = name.rest.lstrip(" ,:：-–—")
    if quoted := IN_QUOTES.match(rest):
        return name.text, quoted[quoted.lastindex or 0], rest[quoted.end() :].strip()
    runs = runs_of(lead, rest)
    if runs and runs[0].node.italic and rest != name.rest and not rest.startswith("by "):
        title = " ".join(runs[0].text.split())
        return name.text, tidy(title), rest[len(title) :].strip()
    return None


def take_quoted_title(names: list[Name], is_work: bool) -> None:
    """Takes the quoted title as the name in "余华《活着》" and "“Jolene” Dolly Parton"."""
    for name, match in if_shared(names, [_quoted_title(name.text, is_work) for name in names]):
        for part in (name.text[: match.start()], name.text[match.end() :]):
            name.add_part(part)
        name.text = match[match.lastindex or 0]


def _quoted_title(text: str, is_work: bool) -> re.Match[str] | None:
    found = list(IN_QUOTES.finditer(text))
    if len(found) != 1 or word_count(text.replace(found[0][0], " ")) > MAX_CREDIT_WORDS:
        return None
    (match,) = found
    # Corner brackets also stress a word, but one that closes the line is what the line is about.
    is_title = match[0][0] == "《" or (match[0][0] in "『「" and match.end() == len(text))
    return match if is_work or is_title else None


def split_off_other_titles(names: list[Name], is_work: bool) -> None:
    """Splits off a second title, as in "Леон / Léon". "owner / project" stays one name."""
    splits = [SLASH.split(name.text) for name in names]
    if not most([len(split) > 1 for split in splits]):
        return
    translated = [
        len(split) > 1 and bool(LATIN.fullmatch(split[0])) != bool(LATIN.fullmatch(split[1]))
        for split in splits
    ]
    if most(translated) or (is_work and most([len(split) > 1 for split in splits], PATTERN_SHARE)):
        for name, (own, *others) in zip(names, splits, strict=True):
            if others and own.count("(") == own.count(")"):
                name.text = own
                name.add("Detail", " / ".join(others))
