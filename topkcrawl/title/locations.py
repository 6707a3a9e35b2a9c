"""The place that a title names."""

import re

from topkcrawl.knowledge import place_kind
from topkcrawl.title.phrases import CLOSING_TAGS, RANKING_TAGS, Phrase
from topkcrawl.title.tokens import Token, Tokens

MAX_PLACE_TOKENS = 4
POSSESSIVE = re.compile(r"['’]s$", re.IGNORECASE)
LARGE_PLACES = ("continent", "country", "region", "state")
SUBJECTS = frozenset({"adj", "noun", "plural", "verb", "past", "gerund", "adv"})


def read_location(tokens: Tokens, phrase: Phrase) -> str | None:
    """The first place whose position in the title makes it the list's setting."""
    position = 0
    while position < len(tokens):
        stop, kind = _place_at(tokens, position)
        if kind and _is_setting(tokens, position, stop, kind, phrase):
            if tokens.at(stop).word == "," and (wider := _place_at(tokens, stop + 1))[1]:
                stop = wider[0] if wider[1] in LARGE_PLACES else stop
            return POSSESSIVE.sub("", tokens.verbatim(position, stop) or "")
        position = max(stop, position + 1)
    return _unlisted_place(tokens, phrase)


def _place_at(tokens: Tokens, start: int) -> tuple[int, str | None]:
    first = tokens.at(start)
    if not first.word[:1].isalpha() or first.tag == "article":
        return start, None
    if POSSESSIVE.sub("", first.word) in tokens.lexicon.classes:
        if "world" in tokens.lexicon.classes[POSSESSIVE.sub("", first.word)]:
            return start + 1, "world"
    for stop in range(min(len(tokens), start + MAX_PLACE_TOKENS), start, -1):
        if not tokens[stop - 1].word[0].isalpha():
            continue
        name = POSSESSIVE.sub("", tokens.verbatim(start, stop) or "")
        kind = next(filter(None, map(place_kind, _base_forms(tokens, name))), None)
        if kind and (stop > start + 1 or not _is_plain_word(tokens, start, kind)):
            return stop, kind
    if "-" in first.word and first.text.istitle() and all(map(place_kind, first.word.split("-"))):
        return start + 1, "city"
    return start, None


def _base_forms(tokens: Tokens, name: str) -> list[str]:
    """The name, and what it may be without a case ending: "Москве" may be "Москва"."""
    changes = (change.split(">") for change in tokens.lexicon.endings.get("place", ()))
    return [name, *(name[: -len(old)] + new for old, new in changes if name.endswith(old))]


def _is_plain_word(tokens: Tokens, position: int, kind: str) -> bool:
    """ "us", "Mobile" and "Reading" are words before they are places."""
    token = tokens[position]
    if token.text.isupper() and len(token.word) <= len("usa") and not tokens.text.isupper():
        return False
    if token.text.islower() and not tokens.text[1:].islower():
        return True
    if token.word in tokens.lexicon.classes:
        return not (token.word == "us" and tokens.at(position - 1).tag == "article")
    if tokens.lexicon.code != "en" or kind in LARGE_PLACES:
        return False
    after_in = tokens.at(position - 1).tag == "in" and tokens.at(position + 1).tag in CLOSING_TAGS
    return (
        token.tag in SUBJECTS and "unknown" not in token.classes or kind == "spelling"
    ) and not (after_in and token.tag != "gerund")


def _is_setting(tokens: Tokens, start: int, stop: int, kind: str, phrase: Phrase) -> bool:
    before = start - 1 - (tokens.at(start - 1).tag == "article")
    previous, following = tokens.at(before), tokens.at(stop)
    ends = following.tag in (*CLOSING_TAGS, "year", "and") or tokens.lexicon.code != "en"
    beside_head = phrase.stop <= before + 1 and not any(
        token.tag in ("clause", "break") for token in tokens[phrase.stop : max(before, 0)]
    )
    if tokens[stop - 1].tag == "possessive":
        return following.tag in (*RANKING_TAGS, "number")
    if kind == "world":
        if tokens.lexicon.head in ("capital", "after_adjectives") or following.tag == "list":
            return beside_head
        return (
            ends
            and beside_head
            and previous.tag in ("in", "of", "preposition")
            or (start < phrase.stop and tokens.at(stop + 1).tag == "list")
        )
    if previous.tag == "in":
        return ends or following.tag not in ("noun", "plural", "name")
    if previous.tag == "of":
        return ends and (before == phrase.stop or (beside_head and tokens.lexicon.code != "en"))
    if previous.word in ("visit", "visiting", "to", "for", "from", "("):
        return ends and kind != "spelling" and previous.word != "from" or before == phrase.stop
    if (
        start == phrase.stop or following.tag in RANKING_TAGS
    ):  # "best hotels Rome", "Städte Europas"
        return ends or following.tag in RANKING_TAGS
    opens_title = start == 0 and following.word in (":", ",")
    return opens_title or (start == phrase.start < phrase.stop - 1 and kind != "spelling")


def _unlisted_place(tokens: Tokens, phrase: Phrase) -> str | None:
    """A small place, known only by its capital and by "in" after things that stand in places."""
    if phrase.head is None or "sited" not in phrase.head.classes:
        return None
    for position in range(phrase.stop, min(len(tokens), phrase.stop + 4)):
        if tokens[position].tag == "in":
            start = stop = position + 1 + (tokens.at(position + 1).tag == "article")
            while _is_name(tokens.at(stop)):
                stop += 1
            if any(
                token.tag not in SUBJECTS or "unknown" in token.classes
                for token in tokens[start:stop]
            ) or tokens.lexicon.head in ("first", "after_adjectives"):
                return tokens.verbatim(start, stop)
    return None


def _is_name(token: Token) -> bool:
    return token.text[:1].isupper() and token.tag not in (*CLOSING_TAGS, "month", "and")
