"""Reads the list's noun phrase in languages that put the head noun last, such as Japanese."""

from topkcrawl.extraction.knowledge import place_kind
from topkcrawl.extraction.title.phrases import RANKING_TAGS, Phrase
from topkcrawl.extraction.title.tokens import Token, Tokens

MAX_NOUNS = 4
NOUN_TAGS = frozenset({"noun", "plural", "figure"})
# These may stand between a count or a ranking word and its noun.
MODIFIER_TAGS = frozenset({*RANKING_TAGS, "evaluative", "list", "counter", "number", "period", "+"})
CRITERION_TAGS = ("most", "best", "superlative", "evaluative", "top")


def read_final_phrase(tokens: Tokens, position: int) -> Phrase:
    """The phrase around the count or ranking word at `position`: "十大名山", "맛집 베스트 7"."""
    after, before = _nouns_after(tokens, position), _nouns_before(tokens, position)
    nouns = (
        before if before and (not after or _has_nouns_first(tokens, position, before)) else after
    )
    criterion = _criterion(tokens, position)
    if not nouns:
        return Phrase(None, criterion, None, position, position)
    concept = tokens.verbatim(nouns.start, nouns.stop)
    return Phrase(concept, criterion, tokens[nouns[-1]], nouns.start, nouns.stop)


def _has_nouns_first(tokens: Tokens, position: int, before: range) -> bool:
    """Whether the nouns in front are what is listed, though others follow."""
    if tokens[position].tag == "list" or "trailing_counter" in tokens.at(position + 1).classes:
        return True
    if tokens.lexicon.code not in ("zh", "ja", "ko"):
        return False
    follows_top = tokens[position].tag == "top" or tokens.at(position - 1).tag == "top"
    is_listed = tokens.lexicon.code == "ko" and "listed" in tokens[before[-1]].classes
    return follows_top or (is_listed and before.stop == position)


def _is_noun(tokens: Tokens, position: int) -> bool:
    token = tokens.at(position)
    return (
        token.tag in NOUN_TAGS
        and token.classes.isdisjoint(("world", "vague", "news"))
        and tokens.at(position - 1).tag != "most"
        # A verb's stem, before its ending in hiragana.
        and not (tokens.at(position + 1).tag == "clause" and _is_stem(tokens, position))
    )


def _is_stem(tokens: Tokens, position: int) -> bool:
    ending = tokens[position + 1]
    return (
        tokens.lexicon.code == "ja"
        and len(tokens[position].word) == 1
        and ending.word not in tokens.lexicon.classes
    )


def _is_place(token: Token) -> bool:
    return "listed" not in token.classes and place_kind(token.text) is not None


def _nouns_after(tokens: Tokens, position: int) -> range:
    start = position + 1
    while not _is_noun(tokens, start) and _may_precede(tokens, start):
        start += 1
    stop = start
    while _is_noun(tokens, stop) and stop - start < MAX_NOUNS:
        stop += 1
        is_spaced = not tokens.touches_next(stop - 1)
        if "listed" in tokens[stop - 1].classes and (
            "listed" not in tokens.at(stop).classes and (is_spaced or tokens.lexicon.code == "zh")
        ):
            break
    # In "12个读书的好习惯" the first nouns only describe the last.
    if tokens.at(stop).word == "的" and (described := _nouns_after(tokens, stop)):
        return described
    return range(start, stop)


def _may_precede(tokens: Tokens, position: int) -> bool:
    token, previous = tokens.at(position), tokens.at(position - 1)
    if token.tag == "break":
        return False
    if token.tag == "of":  # "おすすめの映画"
        return previous.tag in MODIFIER_TAGS
    return token.tag in MODIFIER_TAGS or previous.tag == "most" or "world" in token.classes


def _nouns_before(tokens: Tokens, position: int) -> range:
    stop = position
    while (tag := tokens.at(stop - 1).tag) in MODIFIER_TAGS or (
        tag == "of" and tokens.at(stop).tag in (*RANKING_TAGS, "list")
    ):
        stop -= 1
    stop -= tokens.at(stop - 1).word in ("」", "』", "》")  # "「住みたい街」ランキング"
    start = stop
    while _is_noun(tokens, start - 1) and stop - start < MAX_NOUNS:
        if _is_place(tokens[start - 1]):
            break
        start -= 1
    return range(start, stop)


def _criterion(tokens: Tokens, position: int) -> str | None:
    """The most telling ranking word between the breaks around `position`."""
    start = stop = position
    while tokens.at(start - 1).tag != "break":
        start -= 1
    while tokens.at(stop).tag != "break":
        stop += 1
    for tag in CRITERION_TAGS:
        for at in range(start, stop):
            if tokens[at].tag == tag:
                has_adjective = tag == "most" and at + 1 < stop
                has_ending = has_adjective and tokens.at(at + 2).word in ("い", "しい", "な")
                return tokens.verbatim(at, at + 1 + has_adjective + has_ending)
    return None
