"""Separates the title of a song, book or film from its artist and its other titles."""

import re
from collections.abc import Sequence

from topkcrawl.extraction import languages
from topkcrawl.extraction.candidates.leads import Lead
from topkcrawl.extraction.content.names import parts
from topkcrawl.extraction.content.names.context import MAX_WEIGHED, Context
from topkcrawl.extraction.content.names.elements import runs_of, text_of
from topkcrawl.extraction.content.names.parts import LATIN, Name, if_shared, most, tidy, word_count
from topkcrawl.extraction.knowledge.english import parts_of_speech
from topkcrawl.text import word_key

MAX_CREDIT_WORDS = 10
MIN_PEOPLE_SHARE = 0.8
USUAL_COMMON_SHARE = 0.7  # assumed in scripts for which we have no dictionary
IN_QUOTES = re.compile(
    r"《([^《》]+)》|『([^『』]+)』|「([^「」]+)」|[\"“«„]([^\"“”«»]+?),?[\"”»“]"
    r"|(?<!\S)[‘'](\S.{0,80}?),?[’'](?![\w ]*\w[’'])(?!\w)"
)
SLASH = re.compile(r"\s/\s|\s?／\s?")
FEATURING = re.compile(r"\s(?:f(?:ea)?t\.?|featuring|&|x|and the)\s", re.IGNORECASE)
FUNCTION_WORD = re.compile(languages.regex("content.function_words"))


def title_votes(text: str, at: int, context: Context) -> float:
    """Votes for the text being the title of this item, and not its artist."""
    text = parts.BRACKETED.sub("", text)
    runs = runs_of(context.leads[at], text)
    votes = 3 * bool(parts.QUOTED.fullmatch(text) or (runs and runs[0].node.italic))
    votes -= 2 * bool(FEATURING.search(text))
    for line in context.lines_below(at):
        if text in line.text:
            votes += any(f"{quote}{text}" in line.text for quote in '"“‘«„《「『')
            votes += any(node.italic and piece.strip() == text for piece, node in line.pieces)
            votes -= any(form in line.text for form in (f"{text}'s", f"{text}’s", f"by {text}"))
    return votes + (_share_of_common_words(text) if LATIN.fullmatch(text) else USUAL_COMMON_SHARE)


def _share_of_common_words(text: str) -> float:
    """Titles are made of the dictionary's words more often than the names of their makers are."""
    words = word_key(text).split()
    tags = [["word"] if FUNCTION_WORD.fullmatch(w) else parts_of_speech(w) for w in words]
    return sum(own[:1] not in ([], ["name"]) for own in tags) / max(len(words), 1)


def are_people(texts: Sequence[str]) -> bool:
    """Whether nearly all are different personal names: two or three capitalised, uncommon words."""
    people = [
        text
        for text in set(texts[:MAX_WEIGHED])
        if text.istitle() and 1 <= text.count(" ") <= 2 and not re.search(r"\d|^The ", text)
        if _share_of_common_words(text) < 1
    ]
    return len(people) >= max(3, MIN_PEOPLE_SHARE * len(texts[:MAX_WEIGHED]))


def take_title_after_artist(names: list[Name], leads: list[Lead]) -> None:
    """Takes the title as the name in "Low, *Hey What*" and "**Low** - “Days Like These”"."""
    for name, (artist, title, rest) in if_shared(names, list(map(_after_artist, names, leads))):
        name.text, name.rest = title, rest
        name.add("Detail", artist)


def _after_artist(name: Name, lead: Lead) -> tuple[str, str, str] | None:
    """The artist, the title, and the text that is left."""
    rest = name.rest.lstrip(" ,:：-–—")
    if not (runs := runs_of(lead, name.text)) or runs[0].node.italic or IN_QUOTES.match(name.text):
        return None
    if len(runs) > 1 and runs[1].node.italic:
        artist, title = text_of(runs[:1]), tidy(text_of(runs[1:2]))
        if not re.search(r"(?:\bby|\()$", artist) and not title.startswith(("by ", "(")):
            return tidy(artist), tidy(name.text[len(artist) :]), name.rest
    if quoted := IN_QUOTES.match(rest):
        return name.text, quoted[quoted.lastindex or 0], rest[quoted.end() :].strip()
    runs = runs_of(lead, rest)
    if runs and runs[0].node.italic and rest != name.rest and not rest.startswith("by "):
        return name.text, tidy(text_of(runs[:1])), rest[len(text_of(runs[:1])) :].strip()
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


def split_off_other_titles(names: list[Name], context: Context) -> None:
    """Splits off a second title, as in "Леон / Léon". "owner / project" stays one name."""
    splits = [SLASH.split(name.text) for name in names]
    if not most([len(split) > 1 for split in splits]):
        return
    translated = [
        len(split) > 1 and bool(LATIN.fullmatch(split[0])) != bool(LATIN.fullmatch(split[1]))
        for split in splits
    ]
    # In a list of songs, a plain slash parts the title from the artist, in either order.
    is_work = context.is_work and not (context.is_music and " / " in names[0].text)
    if most(translated) or (is_work and if_shared(names, [split[1:] for split in splits])):
        for name, (own, *others) in zip(names, splits, strict=True):
            if others and not parts.has_open_bracket(own):
                name.text = own
                name.add("Detail", " / ".join(others))
