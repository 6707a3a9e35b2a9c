"""Search by words where there is no model: the query again, with fewer of its words."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from topkcrawl.store.search import index
from topkcrawl.store.search.query import Query
from topkcrawl.store.search.vocabulary import FILLER, INSTEAD, stem, worst_stems

MAX_WORDS = 6


def shorter_queries(query: Query) -> Iterator[tuple[float, Query]]:
    """Longest first, each with the share of the words that it keeps, down to a half."""
    instead, filler = set(map(stem, INSTEAD)), set(map(stem, FILLER))
    meant = (stem("alternatives") if word in instead else word for word in query.subject)
    words = [word for word in dict.fromkeys(meant) if word not in filler]
    worst = tuple(word for word in words if word in worst_stems())
    words = [word for word in words if word not in worst]
    known = [word for word in words if index.matching("titles", f"word:{word}", 1)][:MAX_WORDS]
    for size in range(len(known), 0, -1):
        if (share := size / len(words)) >= 1 / 2:
            for kept in combinations(known, size):
                yield share, replace(query, subject=(*kept, *worst))
