"""The Paginator's memory, kept in Redis so that a list is given by one worker only."""

import json
from collections.abc import Iterable
from math import inf

from topkcrawl.crawl.redis.leases import current
from topkcrawl.errors import NoList

Claim = tuple[list[str], float]


def shared_state() -> dict[str, object]:
    return {"first_pages": FirstPages(), "later_pages": LaterPages(), "claims": Claims()}


class FirstPages:
    def __contains__(self, page: str) -> bool:
        return current.get().mark(f"first:{page}") is not None

    def add(self, page: str) -> None:
        # The Paginator has just found it absent, but another worker may have been quicker.
        if current.get().mark(f"first:{page}", "") is not None:
            raise NoList("duplicate")


class LaterPages:
    def __contains__(self, page: str) -> bool:
        return current.get().mark(f"later:{page}") is not None

    def update(self, pages: Iterable[str]) -> None:
        for page in set(pages):
            current.get().mark(f"later:{page}", "")


class Claims:
    """Redis orders the claims, since clocks differ. One that is redone keeps its place."""

    def setdefault(self, page: str, claim: Claim) -> None:
        current.get().mark(f"claim:{page}", json.dumps([claim[0], self._rank()]))

    def get(self, page: str, default: Claim) -> Claim:
        if not (held := current.get().mark(f"claim:{page}")):
            return default
        parts, rank = json.loads(held)
        return parts, -inf if rank < self._rank() else inf

    def _rank(self) -> int:
        lease = current.get()
        return int(lease.run.ask("rank", lease.page) or 0)
