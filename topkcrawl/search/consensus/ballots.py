"""Counts the lists' votes by reciprocal rank fusion, and measures how far they agree."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations
from statistics import mean
from typing import NamedTuple

from topkcrawl.records import Item, Json, RankedList
from topkcrawl.search.consensus.publishers import is_own, publisher_of
from topkcrawl.search.consensus.voters import heads_the_worst
from topkcrawl.store.entities.aliases import spelling_of
from topkcrawl.store.order import is_alphabetical

# The method's usual constant: being on more lists counts for more than leading one.
DAMPING = 60
MAX_COMPARED = 100  # of each list's items, for the agreement on their order

Places = dict[str, float]  # by entity


class Vote(NamedTuple):
    item: Item
    place: float  # in the whole ranking, of which the list may be a later part
    is_own: bool


class Ballot:
    """One list's votes. An alphabetical list gives each of its members its middle place."""

    def __init__(self, list_id: int, record: RankedList, *, for_worst: bool) -> None:
        self.list_id, self.record = list_id, record
        self.site = publisher_of(record.url)
        self.voice = self.site or record.url
        self.is_alphabetical = is_alphabetical(record)
        self.votes: dict[str, Vote] = {}  # by entity
        for item in record.items:
            if heads_the_worst(item.group) in (None, for_worst):
                vote = Vote(item, self._place_of(item), is_own(item, self.site))
                self.votes.setdefault(item.extra.get("entity") or spelling_of(item.name), vote)
        self.places: Places = {e: vote.place for e, vote in self.votes.items() if not vote.is_own}

    def _place_of(self, item: Item) -> float:
        if self.is_alphabetical:
            return (len(self.record.items) + 1) / 2
        return item.rank if self.record.complete else item.shown_rank


def scores(ballots: list[Ballot]) -> dict[str, float]:
    """Each entity's score. A site's lists are first merged into one, so that it votes once."""
    by_voice = defaultdict(list)
    for ballot in ballots:
        by_voice[ballot.voice].append(ballot.places)
    return _fused(own[0] if len(own) == 1 else _ranked(_fused(own)) for own in by_voice.values())


def _fused(rankings: Iterable[Places]) -> dict[str, float]:
    places = defaultdict(list)
    for ranking in rankings:
        for entity, place in ranking.items():
            places[entity].append(place)
    # Sorted, so that rounding cannot part two items that have the same places.
    return {e: sum(1 / (DAMPING + place) for place in sorted(own)) for e, own in places.items()}


def _ranked(fused: dict[str, float]) -> Places:
    """Places by score. Equal scores share one."""
    place_of: dict[float, int] = {}
    for place, score in enumerate(sorted(fused.values(), reverse=True), 1):
        place_of.setdefault(score, place)
    return {entity: place_of[score] for entity, score in fused.items()}


def agreement(ballots: list[Ballot]) -> Json | None:
    if len(ballots) < 2:
        return None
    holders = Counter(entity for ballot in ballots for entity in ballot.votes)
    shares = []
    for ballot in ballots:
        shared = sum(holders[entity] > 1 for entity in ballot.votes)
        elsewhere = len(holders) - len(ballot.votes) + shared
        # A top 100 that holds all of a top 10 shares as much as it can.
        shares.append(shared / max(min(len(ballot.votes), elsewhere), 1))
    return {"overlap": round(mean(shares), 3), "order": _same_order([b.places for b in ballots])}


def _same_order(rankings: list[Places]) -> float | None:
    """How often two lists that both rank two items put the same one first."""
    wins: Counter[tuple[str, str]] = Counter()
    for places in rankings:
        pairs = combinations(list(places)[:MAX_COMPARED], 2)
        wins.update((a, b) for a, b in pairs if places[a] < places[b])
    agreeing = sum(count * (count - 1) for count in wins.values())
    differing = sum(count * wins[b, a] for (a, b), count in wins.items())
    return round(agreeing / (agreeing + differing), 3) if agreeing + differing else None
