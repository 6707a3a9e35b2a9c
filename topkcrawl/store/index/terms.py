"""Turns a list into the terms by which it is found. A term is "field:value".

A change to the terms needs a migration that marks the "index" as due: see store/rebuild.py.
"""

import re
from dataclasses import dataclass
from itertools import pairwise

from topkcrawl.extraction.dates.years import CENTURY
from topkcrawl.extraction.knowledge.places import Place
from topkcrawl.extraction.title.parse import MAX_TITLE_CHARS, tokenise
from topkcrawl.records import RankedList
from topkcrawl.store.index import vocabulary
from topkcrawl.store.index.names import Name, read_name
from topkcrawl.store.index.places import place_spans
from topkcrawl.store.index.vocabulary import BEST, IN, MOST, TOP, WORLD, WORST, stem, title_words

BEST_OF, OTHER_RANKING, ANYWHERE, UNDATED = "ranking:", "ranking:*", "place:", "year:"
SIZES = ("continent", "region", "country", "state", "city")
MAX_ITEM_TERMS = 50_000  # a tsvector holds a megabyte
UNDATED_AGE = 2  # years, so that an undated list follows the recent ones and leads the old
HYPHENATED = re.compile(r"\b[^\W\d]+-[^\W\d]+")
SITE_NAME = re.compile(r" [-–—|] (?:(?! [-–—|] ).)*$")
YEAR_SPAN = re.compile(rf"\b({CENTURY})\d\d[-–/](\d\d)\b")
# Parts of an entry's order, each bounded by the bits that it has there.
UNPLACED_SIZE = len(SIZES) + 1
LAST_YEAR, MAX_AGE = 2100, 255
DEFAULT_BREADTH, MAX_BREADTH = 3, 15


@dataclass(frozen=True)
class Entry:
    """A list, as the index holds it."""

    title_terms: set[str]
    item_terms: set[str]
    title_words: set[str]
    item_words: set[str]
    # Of the lists that match equally, the one with the lowest comes first. It fits in 22 bits.
    order: int


def entry_of(record: RankedList) -> Entry:
    title = record.heading[:MAX_TITLE_CHARS]
    words, location = title_words(title), title_words(record.location or "")
    if record.section:  # "The 5 Best and 5 Worst" is the title of both lists
        others = (BEST | WORST) - set(title_words(f"{record.section} {record.criterion or ''}"))
        words = [word for word in words if word not in others]
    ranking, concept = ranking_of(record), concept_of(record)
    own_places, mentioned, free_words = _places(title, words, location, record.language)
    place_ids = {id_ for place in own_places for id_ in place.ids}
    is_anywhere = not own_places and WORLD.issuperset(location[-1:])
    years = _years(f"{record.heading} {record.time or ''}")

    compounds = ["".join(title_words(compound)) for compound in HYPHENATED.findall(title)]
    stems = set(map(stem, free_words + compounds)) | (concept - set(map(stem, words)))
    is_vague = concept <= vocabulary.vague_nouns()
    terms = {f"word:{word}" for word in stems}
    terms |= {f"concept:{word}" for word in (stems if is_vague else concept)}
    terms |= {f"ranking:{word}" for word in ranking} or {BEST_OF}
    terms |= {f"year:{year}" for year in years} or {UNDATED}
    place_terms = {f"place:{id_}" for id_ in place_ids | mentioned}
    terms |= place_terms | ({ANYWHERE} if is_anywhere else set())
    is_worst = any(stem(word) in ranking for word in WORST.intersection(words))
    if ranking and not is_worst:
        terms.add(OTHER_RANKING)

    item_words, item_terms = set[str](), set(place_terms)
    for item in record.items:
        if len(item_terms) < MAX_ITEM_TERMS:
            name = read_name(item.name)
            item_words.update(name.words)
            item_terms.update([f"name:{name.key}"], phrase_terms(name))
            item_terms.update(f"word:{word}" for word in name.words)

    size = max(
        (SIZES.index(place.kind) + 1 for place in own_places),
        default=UNPLACED_SIZE * (not is_anywhere),
    )
    written = record.modified or record.published
    usual = int(written[:4]) if written else int(record.fetched_at[:4]) - UNDATED_AGE
    year = max(map(int, years), default=usual)
    age = min(max(LAST_YEAR - year, 0), MAX_AGE)
    breadth = min(len(concept & stems) or DEFAULT_BREADTH, MAX_BREADTH)
    order = (bool(ranking) + is_worst) << 16 | breadth << 12 | size << 9 | age << 1 | (not years)
    place_words = {word for id_ in place_ids for word in id_.partition("|")[0].split()}
    return Entry(terms, item_terms, {*words, *stems, *place_words}, item_words, order)


def phrase_terms(name: Name) -> list[str]:
    """The terms of any item that holds these words in a row."""
    return [f"pair:{a} {b}" for a, b in pairwise(name.words)] or [f"word:{w}" for w in name.words]


def concept_of(record: RankedList) -> set[str]:
    words = set(title_words(record.concept or ""))
    return set(map(stem, words - vocabulary.function_words(record.language) - TOP - BEST))


def ranking_of(record: RankedList) -> frozenset[str]:
    """What the list is ranked by. Nothing for a plain best-of, however it praises its items."""
    criterion = record.criterion or ""
    words = set(title_words(criterion)) - TOP - BEST - MOST - vocabulary.function_words(None)
    if not words:
        return frozenset()
    stems = frozenset(map(stem, words & WORST or words))
    tags = {token.tag for token in tokenise(criterion, record.language)}
    is_ranking = words & WORST or "cheapest" in stems or tags & {"best", "most", "superlative"}
    return stems if is_ranking else frozenset()


def places_of(record: RankedList) -> list[Place]:
    """The known places in which the list is set."""
    title = record.title[:MAX_TITLE_CHARS]
    location = title_words(record.location or "")
    return _places(title, title_words(title), location, record.language)[0]


def _places(
    title: str, words: list[str], location: list[str], language: str | None
) -> tuple[list[Place], set[str], list[str]]:
    """Where the list is set, the places that its title only mentions, and the other words."""
    stated, site_name_at = list(place_spans(location)), len(title_words(SITE_NAME.sub("", title)))
    own_places, mentioned, taken = [], set(), set[int]()
    for span in place_spans(words):
        name, before = words[span.start : span.stop], words[span.start - 1] if span.start else ""
        in_site_name = span.start >= site_name_at  # "... | Pune Mirror"
        if before == "and" and span.start - 2 in taken and not in_site_name:
            is_own = True
        elif stated:
            is_own = any(location[other.start] in name for other in stated)
        else:
            is_own = not in_site_name and _is_set_in(name, before, location, language)
        if is_own:
            own_places.append(span.places[0])
        # "New Mexico" must not answer to "Mexico", so these words are no terms.
        if is_own or (in_site_name and not vocabulary.is_common(name[0])):
            taken.update(range(span.start, span.stop))
        else:
            mentioned.add(span.places[0].ids[0])
    own_places = own_places or [span.places[0] for span in stated]
    return own_places, mentioned, [word for i, word in enumerate(words) if i not in taken]


def _is_set_in(name: list[str], before: str, location: list[str], language: str | None) -> bool:
    """Whether the list is set in this place, if the title model read none that is known."""
    if len(name) == 1 and _is_plain_word(name[0], language):
        return False
    is_unspaced = len(name) > 1 and not name[0].isascii()
    return is_unspaced or before in IN - {"of"} or not WORLD.issuperset(location[-1:])


def _is_plain_word(word: str, language: str | None) -> bool:
    """Whether it is an everyday word. Nice, Best, Most and Van are towns too."""
    small_words = (BEST, MOST, TOP, vocabulary.function_words(language))
    return vocabulary.is_common(word) or any(word in words for words in small_words)


def _years(text: str) -> set[str]:
    years = set(filter(vocabulary.YEAR.fullmatch, title_words(text)))
    return years | {century + year for century, year in YEAR_SPAN.findall(text)}
