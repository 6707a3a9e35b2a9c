"""Finds what a query asked for that its answers do not give, such as "vegan" or "cheapest"."""

from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from topkcrawl.extraction.knowledge.english import parts_of_speech
from topkcrawl.records import heading_of
from topkcrawl.search.fewer_words import keywords
from topkcrawl.search.matching import Hit
from topkcrawl.search.query import Query
from topkcrawl.search.spelling import edits_forgiven
from topkcrawl.store.index.vocabulary import is_english, stem, title_words, vague_nouns


def unmet_wishes(query: Query, hits: Sequence[Hit]) -> list[str]:
    """The query's words that are in no hit's title, except those that name the kind of thing."""
    if not hits or hits[0].item:
        return []
    titles = " ".join(f"{heading_of(hit.record)} {hit.record['concept'] or ''}" for hit in hits)
    place = query.where if query.names_a_place else ""
    said, wanted = set(title_words(f"{titles} {place or ''}")), set(keywords(query)) - vague_nouns()
    words = [word for word in dict.fromkeys(query.words) if stem(word) in wanted]
    words = [word for word in words if parts_of_speech(word)[:1] not in (["verb"], ["adv"])]
    unmet = [word for word in words if not _is_among(word, said)]
    if unmet and unmet == words and _can_name_a_kind(unmet[-1]):
        unmet.pop()  # "vegan food" found restaurants by its meaning
    return unmet


def wishes_in_words(unmet: Sequence[str]) -> str:
    quoted = " or ".join(f"“{word}”" for word in unmet)
    return f"No list’s title says {quoted}, so these may not be what you asked for."


def _can_name_a_kind(word: str) -> bool:
    return parts_of_speech(word)[:1] not in (["adj"], ["superlative"])


def _is_among(word: str, said: set[str]) -> bool:
    if stem(word) in map(stem, said):
        return True
    edits = 0 if is_english(word) else edits_forgiven(word)
    return bool(process.extractOne(word, list(said), scorer=OSA.distance, score_cutoff=edits))
