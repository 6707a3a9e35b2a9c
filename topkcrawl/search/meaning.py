"""The lists that are nearest to a query in meaning, and whether they are near enough."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from topkcrawl.extraction.models.encoder import Vectors
from topkcrawl.search import relevance
from topkcrawl.search.model import sentence_model
from topkcrawl.search.query import Query
from topkcrawl.store.index import tables as index
from topkcrawl.store.index import vocabulary
from topkcrawl.store.index.tables import Condition
from topkcrawl.store.index.terms import BEST_OF, OTHER_RANKING, UNDATED

LIKELY = 0.27  # the least chance of an answer
SHARE_OF_THE_BEST = 0.5  # of its chance, which a further answer needs
# Closeness in meaning, from 0 to 1.
NEAR_MISS = 0.4
OTHER_KIND = 0.1  # less, where a place's hotels are asked for and a title does not say "hotels"
CANDIDATES = 200
LISTS_OF_A_PLACE = 20_000


class Nearest(NamedTuple):
    answers: list[int]
    misses: list[int]  # too far in meaning, or of another place, year or ranking


class Candidates(NamedTuple):
    tokens: dict[int, set[str]]  # of each list's title, nearest first
    features: dict[str, Vectors]  # in that order
    fitting: set[int]  # of the right place, year and ranking


def nearest(
    text: str, query: Query, found: Sequence[int], local: list[Condition], limit: int
) -> Nearest | None:
    """Ids of lists besides those `found` by words, best first. None where there is no model."""
    if not (near := candidates(text, query, limit)):
        return None
    chances = dict(zip(near.tokens, relevance.chances(near.features), strict=True))
    ranked = sorted(chances, key=lambda id_: (-chances[id_], id_))
    fitting = [id_ for id_ in ranked if id_ in near.fitting]
    least = max(LIKELY, chances[fitting[0]] * SHARE_OF_THE_BEST if fitting else 0)
    answers = [id_ for id_ in fitting if chances[id_] >= least and id_ not in found]
    answers.sort(key=lambda id_: not index.meets(near.tokens[id_], local))
    return Nearest(answers, ranked)


def candidates(text: str, query: Query, limit: int) -> Candidates | None:
    """The lists that are near in meaning, described for `relevance`. None without a model."""
    if not (loaded := sentence_model().ready()):
        return None
    encoder, table = loaded
    # A place in common must not make hotels pass for restaurants, so it counts by half.
    texts = [text, without_places(text, query)] if query.unplaced != query.words else [text]
    with encoder.on_one_thread():
        # With "best", a bare "kettles" reads more like a title.
        encoded = encoder.encode([*texts, *(f"best {each}" for each in texts)])
        both = encoder.closeness(table.cosines(encoded.reshape(2, len(texts), -1).mean(1).T))
        tokens = _nearest_titles(both.max(1), query, limit)
        if not tokens:
            return Candidates({}, {"closeness": both[:0, 0]}, set())
        features = relevance.word_features(query, tokens, encoder, table)
    kinds: list[Condition] = [f"word:{w}" for w in query.subject if w in vocabulary.sited_nouns()]
    is_other_kind = [
        bool(query.firm_places and kinds) and not index.meets(own, kinds) for own in tokens.values()
    ]
    plain, praised = both[list(tokens)].T - OTHER_KIND * numpy.array(is_other_kind)
    needed, excluded = _filters(query)
    fitting = {id_ for id_, own in tokens.items() if index.meets(own, needed)}
    fitting = {id_ for id_ in fitting if not index.meets(tokens[id_], excluded)}
    is_placed = numpy.full_like(plain, bool(query.firm_places))
    features |= {"closeness": plain, "with_best": praised, "placed": is_placed}
    return Candidates(tokens, features, fitting)


def _nearest_titles(scores: Vectors, query: Query, limit: int) -> dict[int, set[str]]:
    near = numpy.flatnonzero(scores >= NEAR_MISS)
    ids = _best(scores, near, CANDIDATES + limit)
    if query.firm_places:  # a small town's lists need not be among the nearest of all
        placed = index.matching("titles", query.firm_places, LISTS_OF_A_PLACE)
        ids += _best(scores, near[numpy.isin(near, placed)], CANDIDATES)
    tokens = index.title_tokens(ids)
    return {id_: tokens[id_] for id_ in ids if id_ in tokens}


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
