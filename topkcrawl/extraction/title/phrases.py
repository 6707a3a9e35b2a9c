"""Reads the concept and criterion from the noun phrase after a count or a ranking word."""

import itertools
from dataclasses import dataclass

from topkcrawl.extraction.knowledge import place_kind
from topkcrawl.extraction.title.lexicon import ANY
from topkcrawl.extraction.title.tokens import Token, Tokens

MAX_PHRASE_TOKENS = 12
MAX_RUN_TOKENS = 5
MAX_QUOTED_TOKENS = 8
RANKING_TAGS = frozenset({"top", "best", "most", "superlative"})
CLOSING_TAGS = frozenset(
    {"break", "article", "single", "determiner", "of", "in", "preposition", "clause", "approx"}
    | {"presenter", "period", ",", "+"}
)
ADJECTIVE_TAGS = frozenset({"adj", "evaluative", "compound", "relational", "superlative"})
NOUN_CLASSES = frozenset({"noun", "mass"})
NOUN_TAGS = frozenset({"noun", "plural", "name", "compound", "unit", "list", "figure"})


@dataclass(frozen=True)
class Phrase:
    concept: str | None = None
    criterion: str | None = None
    head: Token | None = None
    # Token positions: where the concept starts, and just past the head.
    start: int = 0
    stop: int = 0

    @property
    def plural(self) -> bool:
        return self.head is not None and not self.head.classes.isdisjoint(("plural", "mass"))


def read_phrase(tokens: Tokens, start: int) -> Phrase:
    """The noun phrase that begins at `start`, such as "of the very best dog breeds"."""
    start, criterion = _leading_criterion(tokens, _skip_partitive(tokens, start))
    if tokens.lexicon.head == "run":
        return _run_phrase(tokens, start, criterion)
    find_head = _last_head if tokens.lexicon.head == "last" else _first_head
    head = find_head(tokens, start)
    if head is None:
        return Phrase(None, criterion, None, start, start)
    if tokens.lexicon.head == "first" and (criterion is None or criterion.lower() == "top"):
        criterion = _trailing_criterion(tokens, head + 1) or criterion
    for position in range(start, head):  # "Japan's best-loved films", "NFL Top Players"
        if criterion is None and tokens[position].tag in RANKING_TAGS:
            start, criterion = _leading_criterion(tokens, position)
    start = min(start, head)
    return Phrase(tokens.verbatim(start, head + 1), criterion, tokens[head], start, head + 1)


def _run_phrase(tokens: Tokens, start: int, criterion: str | None) -> Phrase:
    """The phrase in languages whose nouns take several words: all up to a criterion or place."""
    while tokens.at(start).tag in ("list", "article", "counter", "number", "+"):
        start += 1
    stop = start
    while stop - start < MAX_RUN_TOKENS and tokens.at(stop).tag in NOUN_TAGS - {"list", "unit"}:
        ends = "world" in tokens[stop].classes or "trailing_most" in tokens.at(stop + 1).classes
        if stop > start and (ends or _opens_place(tokens, stop)):
            break
        stop += 1
    if stop == start:
        head = tokens.at(start) if tokens.at(start).tag == "unit" else None
        return Phrase(None, criterion, head, start, start + bool(head))
    if criterion is None or criterion.lower() == "top":
        criterion = _trailing_criterion(tokens, stop) or criterion
    return Phrase(tokens.verbatim(start, stop), criterion, tokens[start], start, stop)


def _opens_place(tokens: Tokens, start: int) -> bool:
    names = (tokens.verbatim(start, min(stop, len(tokens))) for stop in (start + 1, start + 2))
    return any(name and name.istitle() and _is_surely_place(name) for name in names)


def _is_surely_place(name: str) -> bool:
    """Whether the name is a country, or a place of several words. One word may be a common one."""
    kind = place_kind(name)
    return kind == "country" or (kind is not None and " " in name)


def _skip_partitive(tokens: Tokens, position: int) -> int:
    while tokens.at(position).tag in ("of", "article", "determiner", "counter", "+"):
        position += 1
    if tokens.at(position - 1).tag in ("of", "article", "determiner"):
        for owner in (position, position + 1, position + 2):  # "of New York's best"
            if tokens.at(owner).tag == "possessive" and tokens.at(owner + 1).tag in RANKING_TAGS:
                return owner + 1
    return position


def _is_evaluative(tokens: Tokens, position: int) -> bool:
    token = tokens.at(position)
    if token.tag == "evaluative":
        return True
    # Most other English adjectives judge, unless they double as nouns ("Light", "Commercial").
    return (
        tokens.lexicon.code == "en"
        and token.tag == "adj"
        and token.classes.isdisjoint(("descriptive", "noun", "name", "tally"))
    )


def _leading_criterion(tokens: Tokens, position: int) -> tuple[int, str | None]:
    """The judging words at `position`, and where the concept starts after them."""
    criterion = None
    while True:
        token = tokens.at(position)
        stop = _criterion_stop(tokens, position)
        if (token.tag in ("number", "year", "+") and criterion) or (
            token.tag in ("of", "article", "break") and _continues(tokens, position, criterion)
        ):
            position += 1
        elif criterion and _joins_another_count(tokens, position):
            position += 3
        elif stop == position:
            return position, criterion
        elif criterion is None or (
            criterion.lower() in ("top", "топ") and token.tag in RANKING_TAGS
        ):
            criterion, position = tokens.verbatim(position, stop), stop
        else:
            return position, criterion
        if (aside := _bracket_stop(tokens, position)) and criterion:
            position = aside


def _joins_another_count(tokens: Tokens, position: int) -> bool:
    """Whether a second list's count and ranking word stand here: "5 Best and 5 Worst Airlines"."""
    joint, count, word = (tokens.at(position + offset).tag for offset in range(3))
    return joint == "and" and count == "number" and word in RANKING_TAGS


def _continues(tokens: Tokens, position: int, criterion: str | None) -> bool:
    """Whether the phrase runs on, as in "Top 10 des films" and "Top 10: Best films"."""
    if tokens.at(position).tag == "break":
        return tokens.at(position).word in (":", "-", "–") and tokens.at(position - 2).tag == "top"
    return criterion is not None and any(tokens.at(position - n).value for n in (1, 2))


def _bracket_stop(tokens: Tokens, position: int) -> int | None:
    """The position after a short bracket that starts here, such as "(and cheapest)"."""
    if tokens.at(position).word == "(":
        for stop in range(position + 2, position + 6):
            if tokens.at(stop - 1).word == ")":
                return stop if tokens.at(stop).tag not in CLOSING_TAGS else None
    return None


def _criterion_stop(tokens: Tokens, position: int) -> int:
    stop = position
    while tokens.at(stop).tag in ("degree", "adv"):
        stop += 1
    tag = tokens.at(stop).tag
    if tag == "most" and tokens.at(stop + 1).tag == "number" and tokens.lexicon.numberless:
        pass  # "أكثر 10 دول": the adjective comes after the noun
    elif tag == "most":
        stop += 1
        while tokens.at(stop).tag in ("degree", "adv") and tokens.at(stop + 1).tag != "plural":
            stop += 1
        if tokens.at(stop).tag in CLOSING_TAGS:
            return position
    elif not (
        tag in RANKING_TAGS
        or _is_evaluative(tokens, stop)
        or (stop > position and "adj" in tokens.at(stop).classes)
    ):
        return position
    stop += 1
    if tokens.at(stop).tag in ("and", ","):  # "Quick and Easy"
        joined = tokens.at(stop + 1)
        if joined.tag in ("most", "degree"):
            return min(stop + 3, len(tokens))
        if joined.tag in (*RANKING_TAGS, "evaluative", "adj"):
            return stop + 2
    return stop


def _english_words(tokens: Tokens, start: int) -> list[int]:
    """The positions of the words up to the phrase's end, without those in quotes or brackets."""
    words: list[int] = []
    position = start
    while position < min(len(tokens), start + MAX_PHRASE_TOKENS):
        token, following = tokens[position], tokens.at(position + 1)
        has_plural = any(tokens[p].tag == "plural" and _may_head(tokens[p]) for p in words)
        if token.tag == "quote" and not tokens.touches_next(position - 1):
            closing = range(position + 1, position + MAX_QUOTED_TOKENS)
            if has_plural:
                break
            position = next((p for p in closing if tokens.at(p).tag == "quote"), position)
        elif not has_plural and words and (aside := _bracket_stop(tokens, position)):
            position = aside - 1
        elif (
            (token.tag in CLOSING_TAGS and not _is_inner_word(tokens, position, has_plural))
            or (has_plural and token.tag in ("number", "year", *RANKING_TAGS))
            or (token.tag == "and" and following.tag in CLOSING_TAGS)
        ):
            break
        elif token.tag != "quote":
            words.append(position)
        position += 1
    return words


def _is_inner_word(tokens: Tokens, position: int, has_plural: bool) -> bool:
    """Whether a word that usually ends a phrase is inside it: "IT Tips", "Point of Sale Apps"."""
    token, previous = tokens[position], tokens.at(position - 1)
    if has_plural or token.tag == "break":
        return False
    if token.text in ("IT", "US") and not tokens.text.isupper():
        return True
    if token.tag == ",":
        return previous.tag in ADJECTIVE_TAGS or _joins_modifiers(tokens, position)
    if token.tag == "period":
        return token.word == "all-time" or previous.tag in RANKING_TAGS
    if token.tag not in ("of", "preposition", "in", "article") or "mass" in previous.classes:
        return False
    # A count needs a plural, so read on to one: "10 Game of Thrones Episodes".
    counted = any(tokens.at(position - n).tag == "number" for n in range(2, 6))
    for ahead in range(position + 1, position + 5):
        if (
            not (counted or token.word == "as")
            or token.word == "for"
            or tokens.at(ahead).tag in CLOSING_TAGS - {"article"}
        ):
            break
        if tokens[ahead].tag == "plural" and ahead > position + 1:
            return True
    return False


def _joins_modifiers(tokens: Tokens, comma: int) -> bool:
    """Whether the comma is one of those in "spy, crime, and war novels"."""
    ahead = itertools.takewhile(
        lambda token: token.tag == "," or token.tag not in CLOSING_TAGS, tokens[comma : comma + 7]
    )
    tags = [token.tag for token in ahead]
    return "and" in tags and "plural" in tags and tags.index("and") < tags.index("plural")


def _may_head(token: Token) -> bool:
    return "modifier" not in token.classes or "listed" in token.classes


def _last_head(tokens: Tokens, start: int) -> int | None:
    """The position of the head noun in languages that put it last, such as English."""
    words = _english_words(tokens, start)
    if tokens.at(start - 1).tag != "number":  # "Rankings" is what the page is, not what it lists
        words = [position for position in words if "chart" not in tokens[position].classes]
    plurals = [
        position
        for position in words
        if tokens[position].tag == "plural"
        or (tokens[position].tag in ("unit", "list") and "plural" in tokens[position].classes)
        or tokens[position].word in ("people", "women", "men", "children")
        or (tokens[position].tag == "verbs" and position == words[-1])
    ]
    if not plurals:
        nouns = [p for p in words if tokens[p].tag in NOUN_TAGS or tokens[p].classes & NOUN_CLASSES]
        named = [p for p in nouns if tokens[p].tag not in ("list", "month")]
        return max(named or nouns, default=None)
    head = plurals[0]
    for later in range(head + 1, words[-1] + 1):
        current, token = tokens[head], tokens[later]
        modifies = "modifier" in current.classes
        opens_clause = "reason" in current.classes and tokens[head + 1].tag != "and"
        if opens_clause or (token.tag in ("past", "adv", "gerund") and not modifies):
            break
        if token.tag == "verb" and "noun" not in token.classes:
            break
        if later in plurals and later == head + 2 and tokens[head + 1].tag == "and":
            head = later
        elif token.tag != "verbs" and (later in plurals or "mass" in token.classes):
            # "Google Docs Alternatives" goes on; in "Foods Doctors Avoid" a clause has begun.
            closes = later == words[-1] or tokens.at(later + 1).tag in ("past", "and")
            is_subject = "=person" in token.classes and tokens.at(later + 1).tag in (
                "clause",
                "past",
            )
            is_subject &= tokens.at(later + 1).word not in ("who", "that", "you")
            if "vague" not in token.classes and (
                not _may_head(current)
                or (closes and not is_subject and (modifies or "listed" not in current.classes))
            ):
                head = later
    return head


def _first_head(tokens: Tokens, start: int) -> int | None:
    """The position of the head noun in languages that put only adjectives before it."""
    words = []
    if tokens.at(start).tag == "preposition" and tokens.at(start - 1).tag in ADJECTIVE_TAGS:
        start += 2  # "полезных для сна привычек"
    for position in range(start, min(len(tokens), start + MAX_PHRASE_TOKENS // 2)):
        if tokens[position].tag in CLOSING_TAGS:
            break
        if tokens[position].tag in NOUN_TAGS:
            words.append(position)
    if not words:
        return None
    style = tokens.lexicon.head
    if style == "capital" and (capitals := [p for p in words if tokens[p].text[0].isupper()]):
        head = capitals[0]
        while head + 1 in capitals and tokens[head].classes.isdisjoint(("listed", "reason")):
            if place_kind(tokens[head + 1].word.removesuffix("s")):  # "Seen Bayerns"
                break
            head += 1
        return head
    if style == "inflected":
        return next((p for p in words if not tokens[p].word.isascii()), words[-1])
    if tokens.lexicon.code == ANY or tokens.lexicon.numberless:
        return words[0]
    return next((p for p in words[:2] if tokens[p].tag in ("plural", "unit")), words[0])


def _trailing_criterion(tokens: Tokens, start: int) -> str | None:
    """The criterion after the head, as in "villes les plus chères" or "ricette veloci"."""
    for position in range(start, start + 5):
        tag = tokens.at(position).tag
        if "trailing_most" in tokens.at(position).classes:  # "sâu nhất"
            return tokens.verbatim(position - 1, position + 1)
        if tag == "most" and tokens.at(position + 1).tag not in CLOSING_TAGS:
            return tokens.verbatim(position, position + 2)
        is_near = tag == "evaluative" and position <= start + 2
        if tag == "best" or is_near or (tag == "superlative" and tokens.lexicon.head == "run"):
            return tokens.verbatim(position, position + 1)
        if tag in ("break", "clause", "preposition", ","):
            break
    return None
