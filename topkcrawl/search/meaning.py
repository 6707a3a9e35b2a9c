"""The lists that are nearest to a query in meaning, and whether they are near enough."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from topkcrawl.extraction.models.encoder import Vectors
from topkcrawl.search.fewer_words import keywords
from topkcrawl.search.model import sentence_model
from topkcrawl.search.query import Query
from topkcrawl.store.index import tables as index
from topkcrawl.store.index import vocabulary
from topkcrawl.store.index.tables import Condition
from topkcrawl.store.index.terms import BEST_OF, OTHER_RANKING, UNDATED

# Scores: a closeness in meaning, from 0 to 1, and a little more for the words that a title has.
ANSWER = 0.56
NEAR_MISS = 0.4
BEHIND_THE_BEST = 0.08
ALL_WORDS = 0.1
OTHER_KIND = 0.1  # less, where a place's hotels are asked for and a title does not say "hotels"
CANDIDATES = 200
LISTS_OF_A_PLACE = 20_000


class Nearest(NamedTuple):
    answers: list[int]
    misses: list[int]  # too far in meaning, or of another place, year or ranking


def nearest(
    text: str, query: Query, found: Sequence[int], local: list[Condition], limit: int
) -> Nearest | None:
    """Ids of lists besides those `found` by words, best first. None where there is no model."""
    if not (loaded := sentence_model().ready()):
        return None
    encoder, table = loaded
    # A place in common must not make hotels pass for restaurants, so it counts by half.
    texts = [text, without_places(text, query)] if query.unplaced != query.words else [text]
    with encoder.on_one_thread():
        scores = encoder.closeness(table.cosines(encoder.encode(texts).mean(0)))
    near = numpy.flatnonzero(scores >= NEAR_MISS)
    candidates = _best(scores, near, CANDIDATES + limit)
    if query.firm_places:  # a small town's lists need not be among the nearest of all
        placed = index.matching("titles", query.firm_places, LISTS_OF_A_PLACE)
        candidates += _best(scores, near[numpy.isin(near, placed)], CANDIDATES)
    tokens = index.title_tokens(candidates)
    words = [f"word:{word}" for word in keywords(query)]
    kinds: list[Condition] = [f"word:{w}" for w in query.subject if w in vocabulary.sited_nouns()]
    for id_, own in tokens.items():
        if query.firm_places and kinds and not index.meets(own, kinds):
            scores[id_] -= OTHER_KIND
        scores[id_] += sum(ALL_WORDS / len(words) for word in words if index.meets(own, word))
    ranked = sorted(tokens, key=lambda id_: (-scores[id_], id_))
    needed, excluded = _filters(query)
    fitting = [
        id_
        for id_ in ranked
        if index.meets(tokens[id_], needed) and not index.meets(tokens[id_], excluded)
    ]
    least = max(ANSWER, scores[fitting[0]] - BEHIND_THE_BEST) if fitting else ANSWER
    answers = [id_ for id_ in fitting if scores[id_] >= least and id_ not in found]
    answers.sort(key=lambda id_: not index.meets(tokens[id_], local))
    return Nearest(answers, ranked)


def without_places(text: str, query: Query) -> str:
    """The query less its places, in the spelling typed: to a model, "où" is not "ou"."""
    kept = []
    for typed in text.split():
        words = vocabulary.title_words(typed)
        left = [word for word in words if word in query.unplaced]
        kept += [typed] if left and left == words else left
    return " ".join(kept)


def _best(scores: Vectors, ids: NDArray[numpy.intp], count: int) -> list[int]:
    return list(map(int, ids[numpy.argsort(-scores[ids])[:count]]))


def _filters(query: Query) -> tuple[Condition, Condition]:
    """What a list must meet, and what it must not: a model is vague on places, years and order."""
    needed: list[Condition] = [*query.firm_places]
    if query.years:
        needed.append([*query.years, UNDATED])
    excluded: list[Condition] = [f"word:{w}" for w in vocabulary.opposites_of(query.subject)]
    not_worst: list[Condition] = [BEST_OF, OTHER_RANKING]
    if vocabulary.worst_stems().isdisjoint(query.subject):
        needed.append(not_worst)
    else:
        excluded += not_worst
    return tuple(needed), excluded
