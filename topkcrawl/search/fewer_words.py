"""Search by words where there is no model: the query again, with fewer of its words."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from topkcrawl.search.query import Query
from topkcrawl.store.index import tables as index
from topkcrawl.store.index.vocabulary import FILLER, INSTEAD, stem, worst_stems

MAX_WORDS = 6


def keywords(query: Query) -> list[str]:
    """The stems that a title might hold: "what can I use instead of X" asks for X alternatives."""
    instead, filler = set(map(stem, INSTEAD)), set(map(stem, FILLER))
    meant = (stem("alternatives") if word in instead else word for word in query.subject)
    return [word for word in dict.fromkeys(meant) if word not in filler]


def shorter_queries(query: Query) -> Iterator[tuple[float, Query]]:
    """Longest first, each with the share of the words that it keeps, down to a half."""
    worst = [word for word in query.subject if word in worst_stems()]
    words = [word for word in keywords(query) if word not in worst]
    known = [word for word in words if index.matching("titles", f"word:{word}", 1)][:MAX_WORDS]
    for size in range(len(known), 0, -1):
        if (share := size / len(words)) >= 1 / 2:
            for kept in combinations(known, size):
                yield share, replace(query, subject=(*kept, *worst))
