"""Reads what a list is about, so that only lists of the same things are compared."""

import re
from hashlib import blake2b
from typing import NamedTuple

from topkcrawl.extraction import languages
from topkcrawl.extraction.title.lexicon import lexicon_lines
from topkcrawl.extraction.title.parse import MAX_TITLE_CHARS
from topkcrawl.records import RankedList
from topkcrawl.store.entities.words import WORKS, kind_of, stems
from topkcrawl.store.index import vocabulary
from topkcrawl.store.index.places import place_spans
from topkcrawl.store.index.terms import ranking_of
from topkcrawl.store.index.vocabulary import BEST, TOP, WORLD, WORST, stem, title_words

ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|(?: [-–—|] |[:,?!] ).*")
PURPOSE = re.compile(r"\b(?:for|about|on)\b(.+?)(?:\b(?:in|of|that|to|you)\b|$)", re.IGNORECASE)
REPLACED = re.compile(r"\b(?:alternatives?|ways|tips|steps) to\b(.+?)(?:\b(?:in|for)\b|$)", re.I)
PRICE_CAP = re.compile(rf"\b{languages.regex('entities.under')} \D{{0,4}}(\d[\d,.]*)", re.I)
NOUN_FIRST = frozenset(languages.by_language("language.noun_first"))


class Concept(NamedTuple):
    words: tuple[str, ...]  # as written, without praise
    subject: str  # the stem of its most specific noun
    kind: str
    city: str  # where the list is set in one


def read_concept(record: RankedList) -> Concept:
    words = _content_words(record.concept or "", record)
    specific = _without_containers(words)
    at = 0 if record.language in NOUN_FIRST else -1
    nouns = [word for word in specific if stem(word) not in stems("alternatives")] or specific
    kind = (kind_of(words[at]) or kind_of("".join(words[-2:]))) if words else ""
    places = [span.places[0] for span in place_spans(title_words(record.location or ""))]
    city = next((place.ids[0] for place in places if place.kind == "city"), "")
    return Concept(tuple(words), stem(nouns[at]) if nouns else "", kind, city)


def topic_of(record: RankedList) -> str:
    """A hash that is equal for lists of the same things, in the same place, by the same measure."""
    title = record.title[:MAX_TITLE_CHARS]
    heading, concept = ASIDE.sub(" ", title), read_concept(record)
    words = _without_containers(list(concept.words))
    if not words:
        words = _content_words(heading, record)
    elif len(words) == 1 and stem(words[0]) in vocabulary.listed_nouns() | stems("containers"):
        # "Books" or "tools" alone say too little.
        purpose = REPLACED.search(heading) or PURPOSE.search(heading)
        words = (
            _without_containers(words + _content_words(purpose[1], record)) if purpose else words
        )
    about = {"alternative" if stem(w) in stems("alternatives") else stem(w) for w in words}
    # As written, since "affordable" has the stem of "cheap" but is only praise.
    said = set(title_words(f"{heading} {record.criterion or ''}"))
    about |= set(map(stem, said.intersection(languages.words("entities.restrictions"))))
    if "paid" in said:  # "free and paid"
        about -= {"free", "paid"}
    # The albums of 2019 are not those of 2010, but last year's CRMs are much like this year's.
    time = re.findall(r"\d+", record.time or "") if concept.kind in WORKS else []
    caps = [re.sub(r"\D", "", cap) for cap in PRICE_CAP.findall(title)]
    return short_hash(*map(str, (sorted(about | measure_of(record)), _places(record), time, caps)))


def measure_of(record: RankedList) -> frozenset[str]:
    """What the items are ordered by. "Cheapest" is an order, but "affordable" is not."""
    words = set(title_words(record.criterion or "")) - TOP - BEST
    is_praise = words.issubset(lexicon_lines("en")["evaluative"]) and not words & WORST
    return frozenset() if is_praise else ranking_of(record)


def short_hash(*parts: str) -> str:
    return blake2b("\n".join(parts).encode(errors="replace"), digest_size=8).hexdigest()


def _content_words(text: str, record: RankedList) -> list[str]:
    empty = vocabulary.function_words(record.language) | TOP | BEST | WORLD
    empty |= {*title_words(record.location or ""), *lexicon_lines("en")["evaluative"]}
    words = [w for w in title_words(text) if w not in empty and not w.isdigit()]
    return [word for word in words if stem(word) not in vocabulary.vague_nouns()]


def _without_containers(words: list[str]) -> list[str]:
    return [word for word in words if stem(word) not in stems("containers")] or words


def _places(record: RankedList) -> list[str]:
    words = title_words(record.location or "")
    known = sorted({span.places[0].ids[0] for span in place_spans(words)})
    return known or ([] if WORLD.issuperset(words[-1:]) else words)
