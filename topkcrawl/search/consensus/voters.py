"""Decides which of the lists that a query found may vote."""

from collections.abc import Sequence

from topkcrawl.extraction import languages
from topkcrawl.records import RankedList
from topkcrawl.search.matching import Hit
from topkcrawl.search.query import Query
from topkcrawl.search.selection import Selection
from topkcrawl.store.entities.topics import measure_of, topic_of
from topkcrawl.store.entities.words import stems
from topkcrawl.store.index.terms import concept_of, places_of, ranking_of
from topkcrawl.store.index.vocabulary import BEST, TOP, WORST, stem, title_words, worst_stems

Found = list[tuple[Hit, RankedList]]
BOTTOM = WORST | frozenset(languages.words("search.bottom"))


def objections(query: Query, hits: Sequence[Hit], selection: Selection) -> dict[int, str]:
    """Why each list that may not vote is left out, by its id. `wording.REASONS` explains them."""
    reasons = {hit.list_id: why for hit in hits if (why := selection.objection_to(hit.record))}
    found = [(hit, RankedList.from_dict(hit.record)) for hit in hits if hit.list_id not in reasons]
    tests = {
        "opposite": _same_way_up,
        "subject": _on_the_subject,
        "measure": _by_one_measure,
        "place": _in_one_town,
        "copy": _originals,
    }
    for reason, test in tests.items():
        kept = test(query, found) if found else []
        passed = {hit.list_id for hit, _ in kept}
        reasons |= {hit.list_id: reason for hit, _ in found if hit.list_id not in passed}
        found = kept
    return reasons


def asks_for_worst(query: Query) -> bool:
    return not worst_stems().isdisjoint(query.subject)


def heads_the_worst(heading: str | None) -> bool | None:
    """Whether a section or group holds the worst or the best. None if its heading says neither."""
    words = set(title_words(heading or ""))
    if words & BOTTOM:
        return not words & BEST or None
    return False if words & (BEST | TOP) else None


def _same_way_up(query: Query, found: Found) -> Found:
    return [(hit, record) for hit, record in found if asks_for_worst(query) in _ends_of(record)]


def _ends_of(record: RankedList) -> set[bool | None]:
    """Holds True if the list may vote for the worst, and False if for the best."""
    if (by_section := heads_the_worst(record.section)) is not None:
        return {by_section}
    ends = {heads_the_worst(item.group) for item in record.items}
    if not ranking_of(record) & worst_stems():
        return ends | {False}
    # Nothing says from which end "The Best and Worst Airlines" counts.
    return ends if BEST.intersection(title_words(record.title)) else {True}


def _on_the_subject(query: Query, found: Found) -> Found:
    """The lists whose titles have the query's words, and others on exactly their topics.

    A search by meaning also finds neighbours, such as Zoom's alternatives for Slack's. Where the
    query is an item's name or in other words than the titles, the best match's concept stands in.
    """
    best_hit, best = found[0]
    subject = set(query.subject)
    if best_hit.item or not subject <= _words_of(best):
        subject = concept_of(best)
    subject = subject - stems("containers") or subject
    named = {
        hit.list_id: topic_of(record)
        for hit, record in found
        if hit is best_hit or (subject and subject <= _words_of(record))
    }
    topics = set(named.values())
    return [(hit, record) for hit, record in found if topic_of(record) in topics]


def _words_of(record: RankedList) -> set[str]:
    text = f"{record.title} {record.section or ''} {record.concept or ''}"
    return set(map(stem, title_words(text)))


def _by_one_measure(query: Query, found: Found) -> Found:
    """The tallest buildings do not vote with the oldest, unless the query asks for both."""
    measures = [measure_of(record) - worst_stems() - {*query.subject} for _, record in found]
    wanted = measures[0] if all(measures) else frozenset()
    return [pair for pair, measure in zip(found, measures, strict=True) if measure == wanted]


def _in_one_town(query: Query, found: Found) -> Found:
    """Unless the query names a place, the lists of other towns than the best match's stay out."""
    towns = [{p.ids[0] for p in places_of(record) if p.kind == "city"} for _, record in found]
    kept = [pair for pair, own in zip(found, towns, strict=True) if own == towns[0]]
    return found if query.firm_places else kept


def _originals(query: Query, found: Found) -> Found:
    first = {hit.fingerprint: hit for hit, _ in reversed(found)}
    return [(hit, record) for hit, record in found if first[hit.fingerprint] is hit]
