"""Merges the lists that a search found into one ranking, by reciprocal rank fusion."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from statistics import mean
from typing import NamedTuple

from topkcrawl.records import shown_rank
from topkcrawl.search.matching import Hit
from topkcrawl.store import Record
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
    item: Record
    place: float  # in the whole ranking, of which the list may be a later part


Ballot = dict[str, Vote]  # one list's, by entity


def merge(hits: Sequence[Hit]) -> Record:
    """`lists` are those that voted. Each of the `items`, cut to k, has its `sources`."""
    voters = _voters(hits)
    lists = [
        {"list_id": hit.list_id, "title": hit.record["title"], "url": hit.record["url"]}
        | {"alphabetical": is_alphabetical(hit.record)}
        for hit in voters
    ]
    ballots = [_ballot(n, hit.record, lists[n]["alphabetical"]) for n, hit in enumerate(voters)]
    by_entity = defaultdict(list)
    for ballot in ballots:
        for entity, vote in ballot.items():
            by_entity[entity].append(vote)
    agreement = _agreement(ballots, by_entity)
    if agreement and agreement["overlap"] <= BARE_OVERLAP:
        by_entity.clear()
    k = voters[0].k if voters else None
    ranked = sorted(by_entity.items(), key=lambda pair: (-_score(pair[1]), pair[1][0].voter))
    items = [
        {
            "rank": rank,
            "name": _usual_spelling(votes),
            "entity": entity,
            "score": round(_score(votes), 5),
            "sources": [
                lists[vote.voter] | {f: vote.item.get(f) for f in ("rank", "stated_rank", "name")}
                for vote in votes
            ],
        }
        for rank, (entity, votes) in enumerate(ranked[:k], 1)
    ]
    return {"k": k, "lists": lists, "items": items, "agreement": agreement}


def _voters(hits: Sequence[Hit]) -> list[Hit]:
    """The lists on the topic of the best hit, copies once."""
    voters: dict[str, Hit] = {}
    topics = [(topic_of(hit.record), hit.item is None) for hit in hits]
    for hit, topic in zip(hits, topics, strict=True):
        if topic == topics[0]:
            voters.setdefault(hit.fingerprint, hit)
    return list(voters.values())


def _ballot(voter: int, record: Record, is_unranked: bool) -> Ballot:
    """An alphabetical list gives each of its members its middle place."""
    ballot: Ballot = {}
    for item in record["items"]:
        place = item["rank"] if record["complete"] else shown_rank(item)
        vote = Vote(voter, item, (len(record["items"]) + 1) / 2 if is_unranked else place)
        ballot.setdefault(item.get("entity") or spelling_of(item["name"]), vote)
    return ballot


def _agreement(ballots: list[Ballot], by_entity: dict[str, list[Vote]]) -> Record | None:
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
    counts: Counter[str] = Counter(vote.item["name"] for vote in votes)
    return min(counts, key=lambda name: (-counts[name], bool(read_name(name).remark)))
