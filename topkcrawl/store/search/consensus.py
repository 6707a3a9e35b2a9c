"""Merges the lists that a search found into one ranking, by reciprocal rank fusion."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from topkcrawl.records import shown_rank
from topkcrawl.store import Record
from topkcrawl.store.search.matching import Hit
from topkcrawl.store.search.names import Name, is_slip, read_name
from topkcrawl.store.search.terms import concept_of, ranking_of
from topkcrawl.store.search.vocabulary import vague_nouns

# The method's usual constant: being on more lists counts for more than leading one.
DAMPING = 60


class Vote(NamedTuple):
    voter: int
    rank: int
    spelling: str
    name: Name
    stated_rank: int | None
    place: int  # in the whole ranking, of which the list may be a later part


def merge(hits: Sequence[Hit]) -> Record:
    """`lists` are those that voted. Each of the `items`, cut to k, has its `sources`."""
    voters = _voters(hits)
    lists = [
        {"list_id": hit.list_id, "title": hit.record["title"], "url": hit.record["url"]}
        for hit in voters
    ]
    votes = [
        _vote(voter, item, is_part=not hit.record["complete"])
        for voter, hit in enumerate(voters)
        for item in hit.record["items"]
    ]
    k = voters[0].k if voters else None
    ranked = sorted(_by_item(votes), key=lambda group: (-_score(group), group[0].voter))
    items = [
        {
            "rank": rank,
            "name": _usual_spelling(group),
            "score": round(_score(group), 5),
            "sources": [
                lists[v.voter] | {"rank": v.rank, "stated_rank": v.stated_rank, "name": v.spelling}
                for v in group
            ],
        }
        for rank, group in enumerate(ranked[:k], 1)
    ]
    return {"k": k, "lists": lists, "items": items}


def _vote(voter: int, item: Record, *, is_part: bool) -> Vote:
    rank, name = item["rank"], item["name"]
    place = shown_rank(item) if is_part else rank
    return Vote(voter, rank, name, read_name(name), item.get("stated_rank"), place)


def _voters(hits: Sequence[Hit]) -> list[Hit]:
    """The lists that rank the same things by the same measure as the best hit, copies once."""
    voters: dict[str, Hit] = {}
    for hit in hits:
        first = hits[0]
        ours, theirs = (concept_of(each.record) - vague_nouns() for each in (first, hit))
        if (
            (hit.item is None) == (first.item is None)
            and ranking_of(hit.record) == ranking_of(first.record)
            and (ours & theirs or not ours or not theirs)
        ):
            voters.setdefault(hit.fingerprint, hit)
    return list(voters.values())


def _by_item(votes: list[Vote]) -> list[list[Vote]]:
    by_key: dict[str, list[Vote]] = defaultdict(list)
    for vote in votes:
        by_key[vote.name.key].append(vote)
    _join_slips(by_key)
    return [_one_each(group) for same in by_key.values() for group in _namesakes(same)]


def _join_slips(by_key: dict[str, list[Vote]]) -> None:
    by_ends: dict[str, list[str]] = defaultdict(list)  # a slip leaves both ends as they are
    for key, votes in list(by_key.items()):
        earlier = by_ends[key[:1] + key[-1:]]
        for near, _, _ in process.extract(key, earlier, scorer=OSA.distance, score_cutoff=1):
            # A list that has both spellings says that they are two items.
            if is_slip(votes[0].name, by_key[near][0].name) and not _share(votes, by_key[near]):
                by_key[near] += by_key.pop(key)
                break
        else:
            earlier.append(key)


def _namesakes(votes: list[Vote]) -> list[list[Vote]]:
    """Dune (1984) is not Dune (2021), and then a bare Dune could be either."""
    by_remark: dict[str, list[Vote]] = defaultdict(list)
    for vote in votes:
        by_remark[vote.name.remark].append(vote)
    years = [remark for remark in by_remark if remark.isdigit()]
    is_repeated = len({v.voter for v in votes}) < len({(v.voter, v.name.remark) for v in votes})
    are_several = len(years) > 1 or len(by_remark.keys() - {"", *years}) > 1
    return list(by_remark.values()) if is_repeated or are_several else [votes]


def _share(one: list[Vote], other: list[Vote]) -> bool:
    return not {vote.voter for vote in one}.isdisjoint(vote.voter for vote in other)


def _one_each(votes: list[Vote]) -> list[Vote]:
    """Each list's best rank for the item."""
    return sorted({vote.voter: vote for vote in sorted(votes, reverse=True)}.values())


def _score(votes: list[Vote]) -> float:
    return sum(1 / (DAMPING + rank) for rank in sorted(vote.place for vote in votes))


def _usual_spelling(votes: list[Vote]) -> str:
    counts = Counter(vote.spelling for vote in votes)
    remarked = {vote.spelling for vote in votes if vote.name.remark}
    return min(counts, key=lambda spelling: (-counts[spelling], spelling in remarked))
