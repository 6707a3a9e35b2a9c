"""Finds the place that a title names."""

import re
from itertools import takewhile

from topkcrawl.extraction.knowledge import place_kind
from topkcrawl.extraction.title.lexicon import ANY
from topkcrawl.extraction.title.phrases import CLOSING_TAGS, RANKING_TAGS, Phrase
from topkcrawl.extraction.title.tokens import Token, Tokens

MAX_PLACE_TOKENS = 4
CHART_NAME_TOKENS = 4
POSSESSIVE = re.compile(r"['’]s$", re.IGNORECASE)
STATE_CODE = re.compile("[A-Z]{2}")
LARGE_PLACES = ("continent", "country", "region", "state")
WORD_TAGS = frozenset({"adj", "noun", "plural", "verb", "past", "gerund", "adv"})


def read_location(tokens: Tokens, phrase: Phrase) -> str | None:
    """The first place whose position in the title makes it the list's setting."""
    position = 0
    while position < len(tokens):
        stop, kind = _place_at(tokens, position)
        if kind and _is_location(tokens, position, stop, kind, phrase):
            return _with_wider_place(tokens, position, stop)
        position = max(stop, position + 1)
    return _unlisted_place(tokens, phrase)


def _with_wider_place(tokens: Tokens, start: int, stop: int) -> str:
    """The place, with the ", Maine" of "Portland, Maine"."""
    wider_stop, kind = _place_at(tokens, stop + 1)
    if tokens.at(stop).word == "," and kind in LARGE_PLACES:
        stop = wider_stop
    elif tokens.at(stop).word == "," and STATE_CODE.fullmatch(tokens.at(stop + 1).text):
        stop += 2
    return POSSESSIVE.sub("", tokens.verbatim(start, stop) or "")


def _place_at(tokens: Tokens, start: int) -> tuple[int, str | None]:
    first = tokens.at(start)
    if not first.word[:1].isalpha() or first.tag == "article":
        return start, None
    if "world" in tokens.lexicon.classes.get(POSSESSIVE.sub("", first.word), ()):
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
    forms = [name, *(name[: -len(old)] + new for old, new in changes if name.endswith(old))]
    # Arabic joins "in" and "for" to the name.
    return forms + [name[1:]] * name.startswith(tokens.lexicon.starts.get("place", ()))


def _is_common_word(token: Token) -> bool:
    return token.tag in WORD_TAGS and "unknown" not in token.classes


def _is_plain_word(tokens: Tokens, position: int, kind: str) -> bool:
    """Whether a place's name is only a word here, as "us", "Mobile" and "Reading" mostly are."""
    token = tokens[position]
    if token.text.isupper() and len(token.word) <= len("usa") and not tokens.text.isupper():
        return False
    # A query may be all in lower case, but a sentence with a capital gives its names one too.
    is_cased = not tokens.text[tokens.lexicon.code == "en" :].islower()
    if token.text.islower() and (tokens.lexicon.code == ANY or is_cased or kind == "spelling"):
        return True
    if tokens.lexicon.numberless and token.tag not in ("noun", "clause"):
        return True
    if token.word in tokens.lexicon.classes and token.tag != "noun":
        return not (token.word == "us" and tokens.at(position - 1).tag == "article")
    if tokens.lexicon.code != "en" or kind in LARGE_PLACES:
        return False
    if tokens.at(position - 1).tag == "in" and _ends_phrase(tokens.at(position + 1)):
        return token.tag == "gerund"
    return kind == "spelling" or _is_common_word(token)


def _ends_phrase(token: Token) -> bool:
    return token.tag in CLOSING_TAGS or token.tag in ("year", "and")


def _is_location(tokens: Tokens, start: int, stop: int, kind: str, phrase: Phrase) -> bool:
    before = start - 1 - (tokens.at(start - 1).tag == "article")
    previous, following = tokens.at(before), tokens.at(stop)
    is_english = tokens.lexicon.code == "en"
    ends = _ends_phrase(following) or not is_english
    in_head_clause = phrase.stop <= before + 1 and not any(
        token.tag in ("clause", "break") for token in tokens[phrase.stop : max(before, 0)]
    )
    if tokens.lexicon.head == "final":  # the setting comes first: "भारत के", "京都の", "서울"
        return start < max(phrase.stop, 1) or following.tag in ("in", "of")
    if tokens.lexicon.head == "run" and start >= phrase.stop and in_head_clause:
        return kind in (*LARGE_PLACES, "world") or previous.tag == "in" or stop > start + 1
    if tokens[stop - 1].tag == "possessive":  # "Japan's 10 best trains"
        opens_phrase = all(token.tag != "break" for token in tokens[stop : phrase.stop])
        return following.tag in (*RANKING_TAGS, "number") and opens_phrase
    if kind == "world":
        if tokens.at(stop + 1).tag == "list":  # "World Chess Rankings"
            return True
        is_object = previous.tag in ("in", "of") or previous.word == "on" or start == phrase.stop
        return (
            in_head_clause and (is_object or not is_english) and (ends or following.tag == "past")
        )
    is_joined = tokens[start].word.startswith(tokens.lexicon.starts.get("place", ()))
    if is_joined and start >= phrase.stop and not place_kind(tokens[start].text):
        return True
    if previous.tag == "in":
        return ends or following.tag not in ("noun", "plural", "name")
    if previous.tag == "of":
        return ends and (before == phrase.stop or (in_head_clause and not is_english))
    if previous.word in ("visit", "visiting", "to", "for", "from", "("):
        return before == phrase.stop or (ends and kind != "spelling" and previous.word != "from")
    if following.tag in RANKING_TAGS or (start == phrase.stop and ends):  # "best hotels Rome"
        return True
    opens_title = start == 0 and following.word in (":", ",")
    # "Chicago Restaurants" and "US exhibitions" are there, but "Turkey Recipes" are not in Turkey.
    is_short_form = kind == "country" and tokens[start].text.isupper() and not tokens.text.isupper()
    names_chart = start == 0 and kind in LARGE_PLACES and _names_chart(tokens)
    modifies = start == phrase.start < phrase.stop - 1
    return (
        opens_title
        or names_chart
        or (modifies and (is_short_form or _names_located_things(phrase)))
    )


def _names_chart(tokens: Tokens) -> bool:
    """Whether the title opens like "Canada Singles Top 100" or "Japan Box Office"."""
    opening = takewhile(lambda token: token.tag not in CLOSING_TAGS, tokens[:CHART_NAME_TOKENS])
    return any(token.tag in ("top", "list") for token in opening)


def _names_located_things(phrase: Phrase) -> bool:
    return phrase.head is not None and "sited" in phrase.head.classes


def _unlisted_place(tokens: Tokens, phrase: Phrase) -> str | None:
    """A place that the gazetteer lacks, known by its capital: "hotels in Smallville"."""
    if not _names_located_things(phrase) or tokens.lexicon.head == "final":
        return None
    for position in range(phrase.stop, min(len(tokens), phrase.stop + 4)):
        if tokens[position].tag == "in":
            start = stop = position + 1 + (tokens.at(position + 1).tag == "article")
            while _is_name(tokens.at(stop)):
                stop += 1
            # English titles capitalise common words too, and German ones every noun.
            capitals_tell = tokens.lexicon.head in ("first", "inflected", "run")
            if capitals_tell or not all(map(_is_common_word, tokens[start:stop])):
                return _with_wider_place(tokens, start, stop) or None
    return None


def _is_name(token: Token) -> bool:
    return token.text[:1].isupper() and not _ends_phrase(token) and token.tag != "month"
