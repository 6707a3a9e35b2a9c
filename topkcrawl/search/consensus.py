"""Merges the lists that a search found into one ranking, by reciprocal rank fusion."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from statistics import mean
from typing import NamedTuple

from topkcrawl.records import Item, Json, RankedList
from topkcrawl.search.matching import Hit
from topkcrawl.store.entities.aliases import spelling_of
from topkcrawl.store.entities.topics import topic_of
from topkcrawl.store.index.names import read_name
from topkcrawl.store.order import is_alphabetical

# The method's usual constant: being on more lists counts for more than leading one.
DAMPING = 60
# Lists that share no more than this give no ranking.
BARE_OVERLAP = 0.2
MAX_COMPARED = 100  # of each list's items, for the agreement on their order


class Vote(NamedTuple):
    voter: int
    item: Item
    place: float  # in the whole ranking, of which the list may be a later part


Ballot = dict[str, Vote]  # one list's, by entity


def merge(hits: Sequence[Hit]) -> Json:
    """The consensus of the hits: the `lists` that voted, and the top `items` with their sources."""
    voters = _voters(hits)
    lists = [
        {"list_id": id_, "title": own.title, "url": own.url, "alphabetical": is_alphabetical(own)}
        for id_, own in voters.items()
    ]
    ballots = [_ballot(n, record) for n, record in enumerate(voters.values())]
    by_entity = defaultdict(list)
    for ballot in ballots:
        for entity, vote in ballot.items():
            by_entity[entity].append(vote)
    agreement = _agreement(ballots, by_entity)
    if agreement and agreement["overlap"] <= BARE_OVERLAP:
        by_entity.clear()
    k = hits[0].k if hits else None
    ranked = sorted(by_entity.items(), key=lambda pair: (-_score(pair[1]), pair[1][0].voter))
    items = [
        {
            "rank": rank,
            "name": _usual_spelling(votes),
            "entity": entity,
            "score": round(_score(votes), 5),
            "sources": [
                lists[vote.voter]
                | {f: getattr(vote.item, f) for f in ("rank", "stated_rank", "name")}
                for vote in votes
            ],
        }
        for rank, (entity, votes) in enumerate(ranked[:k], 1)
    ]
    return {"k": k, "lists": lists, "items": items, "agreement": agreement}


def _voters(hits: Sequence[Hit]) -> dict[int, RankedList]:
    """The lists on the topic of the best hit by their ids, copies once."""
    voters, best_topic = {}, None
    for hit in hits:
        record = RankedList.from_dict(hit.record)
        topic = topic_of(record), hit.item is None
        if topic == (best_topic := best_topic or topic) and hit.fingerprint not in voters:
            voters[hit.fingerprint] = hit.list_id, record
    return dict(voters.values())


def _ballot(voter: int, record: RankedList) -> Ballot:
    """One list's votes. An alphabetical list gives each of its members its middle place."""
    ballot: Ballot = {}
    is_unranked = is_alphabetical(record)
    for item in record.items:
        place = item.rank if record.complete else item.shown_rank
        vote = Vote(voter, item, (len(record.items) + 1) / 2 if is_unranked else place)
        ballot.setdefault(item.extra.get("entity") or spelling_of(item.name), vote)
    return ballot


def _agreement(ballots: list[Ballot], by_entity: dict[str, list[Vote]]) -> Json | None:
    if len(ballots) < 2:
        return None
    shares = []
    for ballot in ballots:
        shared = sum(len(by_entity[entity]) > 1 for entity in ballot)
        elsewhere = len(by_entity) - len(ballot) + shared
        # A top 100 that holds all of a top 10 shares as much as it can.
        shares.append(shared / max(min(len(ballot), elsewhere), 1))
    return {"overlap": round(mean(shares), 3), "order": _same_order(ballots)}


def _same_order(ballots: list[Ballot]) -> float | None:
    """How often two lists that both rank two items put the same one first."""
    wins: Counter[tuple[str, str]] = Counter()
    for ballot in ballots:
        pairs = combinations(list(ballot)[:MAX_COMPARED], 2)
        wins.update((a, b) for a, b in pairs if ballot[a].place < ballot[b].place)
    agreeing = sum(count * (count - 1) for count in wins.values())
    differing = sum(count * wins[b, a] for (a, b), count in wins.items())
    return round(agreeing / (agreeing + differing), 3) if agreeing + differing else None


def _score(votes: list[Vote]) -> float:
    return sum(1 / (DAMPING + place) for place in sorted(vote.place for vote in votes))


def _usual_spelling(votes: list[Vote]) -> str:
    counts: Counter[str] = Counter(vote.item.name for vote in votes)
    return min(counts, key=lambda name: (-counts[name], bool(read_name(name).remark)))
