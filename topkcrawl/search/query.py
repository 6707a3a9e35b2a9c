"""Parses a query into its count, subject, places and years."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from topkcrawl.extraction.knowledge.areas import Area, find_areas
from topkcrawl.extraction.knowledge.english import parts_of_speech
from topkcrawl.extraction.title import read_title
from topkcrawl.extraction.title.parse import tokenise
from topkcrawl.extraction.title.tokens import Tokens
from topkcrawl.search.where import NEAR_ME, settle
from topkcrawl.store.index import vocabulary
from topkcrawl.store.index.places import PlaceSpan, place_spans
from topkcrawl.store.index.tables import Condition
from topkcrawl.store.index.terms import ANYWHERE, UNDATED
from topkcrawl.store.index.vocabulary import BEST, IN, MOST, REQUEST, TOP, WORLD, stem, title_words

MAX_QUERY_CHARS = 300
TOP_ONE = re.compile(r"\btop one\b(?!-)", re.IGNORECASE)
TIMELESS = re.compile(r"\b(?:all[- ]time|ever)\b", re.IGNORECASE)


class BadQuery(ValueError):
    """A query that cannot be searched for. The message says why."""


@dataclass(frozen=True)
class Query:
    k: int | None
    words: tuple[str, ...]  # what is left once the count and the period are read
    subject: tuple[str, ...]  # the stems of the concept, the criterion and any other demand
    places: tuple[Condition, ...]
    years: tuple[str, ...]
    wants: str | None  # "best" or "top"
    language: str | None
    unplaced: tuple[str, ...]  # the words, less those of the firm places
    firm_places: tuple[Condition, ...]  # not those that may be plain words, as in "mobile games"
    where: str | None  # the name of the place that it asks about, known to the index or not

    @property
    def names_a_place(self) -> bool:
        """Whether it surely does. "In winter" only rules out the lists of any one place."""
        return any(ANYWHERE not in place for place in self.firm_places)

    def respelled(self, words: list[str]) -> "Query":
        return _with_words(self.k, words, self.language, timeless=UNDATED in self.years)


def read_query(text: str, near: Sequence[str] = ()) -> Query:
    """Reads a query. Of towns with one name, it takes what is meant in the first place `near`."""
    if len(text) > MAX_QUERY_CHARS:
        raise BadQuery(f"a query has at most {MAX_QUERY_CHARS} characters")
    title = read_title(text)
    tokens = tokenise(TOP_ONE.sub("top 1", NEAR_ME.sub(" ", text)), title.language)
    count_at, kept = _count_position(tokens, title.k), ""
    for position, token in enumerate(tokens):
        is_counter = "counter" in token.classes and position - 1 == count_at
        is_request = position < (count_at or 0) and token.word in REQUEST
        if position == count_at or is_counter or is_request or "period" in token.classes:
            kept += " "
        else:
            kept += token.text + " " * (not tokens.touches_next(position))
    k = None if count_at is None else tokens[count_at].value
    home = next(iter(find_areas(near[0])), None) if near else None
    return _with_words(k, title_words(kept), title.language, bool(TIMELESS.search(text)), home)


def _count_position(tokens: Tokens, k: int | None) -> int | None:
    """Where the count stands: the title model's, or a number after "top" or "recommend"."""
    for position, token in enumerate(tokens):
        if token.tag == "number" and token.value:
            if tokens.at(position - 1).tag == "top":
                return position
            is_requested = (
                tokens.at(position - 1).word in REQUEST
                and tokens.at(position + 1).tag != "unit"  # "find 24 hour pharmacies"
                and not vocabulary.YEAR.fullmatch(token.word)
            )
            if (token.value == k or is_requested) and tokens.at(position + 1).word != "star":
                return position
    return None


def _with_words(
    k: int | None, typed: list[str], language: str | None, timeless: bool, home: Area | None = None
) -> Query:
    words, where, as_words_only = settle(typed, language, home)
    ignored = vocabulary.function_words(language) | TOP | BEST | MOST
    places: list[Condition] = []
    doubtful: list[Condition] = []
    taken, unplaced = set[int](), dict(enumerate(words))
    spans = list(place_spans(words))
    for span in spans:
        name = words[span.start : span.stop]
        follows_in = span.start > 0 and words[span.start - 1] in IN
        ends = span.stop == len(words)
        if len(name) == 1 and name[0] in ignored and not (follows_in and ends):
            continue  # Best is a town, too
        if len(name) == 1 and stem(name[0]) in vocabulary.listed_nouns() and not follows_in:
            continue  # and so are Tours and Bar
        as_words = tuple(f"word:{stem(word)}" for word in name)
        meanings: list[Condition] = [*(f"place:{id_}" for id_ in span.meanings), as_words]
        if span.start - 2 in taken and words[span.start - 1] in ("or", "and"):
            meanings.append(places.pop())
        elif len(name) == 1 and not follows_in and _may_be_a_word(span, spans, words):
            doubtful.append(meanings)
        if meanings not in doubtful:
            unplaced = {i: w for i, w in unplaced.items() if not span.start <= i < span.stop}
        places.append(meanings)
        taken.update(range(span.start - follows_in, span.stop))
    rest = [word for i, word in enumerate(words) if i not in taken and word not in ignored]
    years = [f"year:{word}" for word in rest if vocabulary.YEAR.fullmatch(word)]
    rest = [word for word in rest if not vocabulary.YEAR.fullmatch(word)]
    if len(rest) > 1 and rest[-1] in WORLD:
        rest.pop()
        places += [] if places else [ANYWHERE]
    elif len(rest) > 1 and words[0] in WORLD and _ranks(words[1]):
        del rest[0]
        places += [] if places else [ANYWHERE]
    wants = "best" if (BEST | MOST) & {*words} else "top" if TOP & {*words} else None
    subject = tuple(dict.fromkeys(map(stem, rest)))
    years = years or [UNDATED] * timeless
    places += as_words_only
    firm = tuple(place for place in places if place not in doubtful)
    return Query(
        k,
        tuple(words),
        subject,
        tuple(places),
        tuple(years),
        wants,
        language,
        tuple(unplaced.values()),
        firm,
        where,
    )


def _may_be_a_word(span: PlaceSpan, spans: list[PlaceSpan], words: list[str]) -> bool:
    word = words[span.start]
    is_plain_english = parts_of_speech(word)[:1] not in ([], ["name"])
    is_city = span.places[0].kind == "city"
    is_in_a_city = any(  # "Essen in Berlin"
        other.start == span.stop + 1 and words[span.stop] in IN and other.places[0].kind == "city"
        for other in spans
    )
    is_doubtful = is_city and (is_plain_english or is_in_a_city)
    return is_doubtful or word in vocabulary.any_function_words()


def _ranks(word: str) -> bool:
    return word in TOP | BEST | MOST or word.endswith("est")
