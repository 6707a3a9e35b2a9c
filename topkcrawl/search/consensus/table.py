"""Builds the consensus as JSON: the lists that voted, and a row for each item."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import mean

from topkcrawl.records import Cell, Json, RankedList, rating_scale
from topkcrawl.search.consensus import wording
from topkcrawl.search.consensus.ballots import Ballot, Vote, agreement, scores
from topkcrawl.search.consensus.publishers import publisher_of
from topkcrawl.search.consensus.voters import asks_for_worst, objections
from topkcrawl.search.matching import DEFAULT_LIMIT, Hit
from topkcrawl.search.query import read_query
from topkcrawl.search.selection import EVERY_LIST, Selection, date_of
from topkcrawl.search.wishes import unmet_wishes, wishes_in_words
from topkcrawl.store.index.names import read_name

# Lists that share no more than this give no ranking.
BARE_OVERLAP = 0.2
RATING_SCALE = 5

Votes = list[tuple[Ballot, Vote]]


def find_consensus(
    text: str,
    limit: int = DEFAULT_LIMIT,
    near: Sequence[str] = (),
    selection: Selection = EVERY_LIST,
) -> Json | None:
    """The consensus of up to `limit` lists, or None if the query finds none. Raises BadQuery."""
    # Twice as many, since some will not vote, and to learn whether the limit left any out.
    hits = selection.candidates(text, 2 * limit, near).hits
    if not hits:
        return None
    merged = merge(text, hits, selection, limit)
    voted = {each["list_id"] for each in merged["lists"]}
    if unmet := unmet_wishes(read_query(text, near), [h for h in hits if h.list_id in voted]):
        merged["notes"].insert(0, wishes_in_words(unmet))
    return merged


def merge(
    text: str, hits: Sequence[Hit], selection: Selection = EVERY_LIST, limit: int | None = None
) -> Json:
    """The consensus of the lists that this query found. docs/reference/json.md names its keys."""
    query = read_query(text)
    reasons = objections(query, hits, selection)
    voters = [hit for hit in hits if hit.list_id not in reasons]
    reasons |= {hit.list_id: "limit" for hit in voters[limit or len(voters) :]}
    ballots = [
        Ballot(hit.list_id, RankedList.from_dict(hit.record), for_worst=asks_for_worst(query))
        for hit in voters[:limit]
    ]
    named = {hit.list_id: _named(hit) for hit in hits}
    lists = {b.list_id: named[b.list_id] | {"alphabetical": b.is_alphabetical} for b in ballots}
    k, agreed = hits[0].k if hits else None, agreement(ballots)
    is_bare = agreed and agreed["overlap"] <= BARE_OVERLAP
    merged = {
        "query": text,
        "k": k,
        "lists": [lists[b.list_id] | {"own_items": _own_items(b)} for b in ballots],
        "left_out": [named[id_] | {"reason": reasons[id_]} for id_ in named if id_ in reasons],
        "items": [] if is_bare else _rows(ballots, lists, k),
        "agreement": agreed,
    }
    return merged | {"summary": wording.summary(merged), "notes": list(wording.notes(merged))}


def _named(hit: Hit) -> Json:
    fields = {name: hit.record[name] for name in ("id", "title", "section", "url")}
    facts = {"site": publisher_of(hit.record["url"]), "date": date_of(hit.record)}
    return {"list_id": hit.list_id} | fields | facts | {"stale": hit.record["stale"]}


def _own_items(ballot: Ballot) -> list[Json]:
    own = (vote.item for vote in ballot.votes.values() if vote.is_own)
    return [{"name": item.name, "rank": item.shown_rank} for item in own]


def _rows(ballots: list[Ballot], lists: dict[int, Json], k: int | None) -> list[Json]:
    by_entity: defaultdict[str, Votes] = defaultdict(list)
    for ballot in ballots:
        for entity, vote in ballot.votes.items():
            by_entity[entity].append((ballot, vote))
    score = scores(ballots)
    ranked = sorted(by_entity, key=lambda entity: -score.get(entity, 0))
    return [
        {"rank": rank, "name": _usual_spelling(by_entity[entity]), "entity": entity}
        | {"score": round(score.get(entity, 0.0), 5)}
        | _figures(by_entity[entity])
        | {"sources": [lists[b.list_id] | _source(b, vote) for b, vote in by_entity[entity]]}
        for rank, entity in enumerate(ranked[:k], 1)
    ]


def _usual_spelling(votes: Votes) -> str:
    counts: Counter[str] = Counter(vote.item.name for _, vote in votes)
    return min(counts, key=lambda name: (-counts[name], bool(read_name(name).remark)))


def _figures(votes: Votes) -> Json:
    """A publisher's praise of its own product is left out, but the price that it names is not."""
    counted = [(ballot, vote) for ballot, vote in votes if not vote.is_own]
    places = [vote.place for ballot, vote in counted if not ballot.is_alphabetical]
    ratings = _cells(counted, "rating")
    return {
        "lists": len(counted),
        "sites": len({ballot.voice for ballot, _ in counted}),
        "mean_rank": round(float(mean(places)), 2) if places else None,
        "best_rank": min(places, default=None),
        "image": next(filter(None, (vote.item.image for _, vote in votes)), None),
        "prices": _price_ranges(_cells(votes, "price")),
        "mean_rating": _mean_rating(ratings),
        "ratings": [cell.text for cell in ratings],
        "awards": list(dict.fromkeys(cell.text for cell in _cells(counted, "award"))),
    }


def _source(ballot: Ballot, vote: Vote) -> Json:
    fields = {name: getattr(vote.item, name) for name in ("rank", "stated_rank", "name", "group")}
    cells = {role: ballot.record.cell_of(vote.item, role) for role in ("price", "rating", "award")}
    return fields | {"own": vote.is_own} | {role: c and c.text for role, c in cells.items()}


def _cells(votes: Votes, role: str) -> list[Cell]:
    return list(filter(None, (ballot.record.cell_of(vote.item, role) for ballot, vote in votes)))


def _price_ranges(cells: list[Cell]) -> list[Json]:
    """A range for each currency and period, since those cannot be compared. Commonest first."""
    groups = defaultdict(list)
    for cell in cells:
        if isinstance(cell.value, int | float) and (currency := cell.currency or cell.unit):
            groups[currency, cell.period].append((cell.value, cell.value_max or cell.value))
    ranges: list[Json] = [
        {"min": min(map(min, amounts)), "max": max(map(max, amounts))}
        | {"currency": currency, "period": period, "lists": len(amounts)}
        for (currency, period), amounts in groups.items()
    ]
    return sorted(ranges, key=lambda each: (-each["lists"], not each["period"]))


def _mean_rating(cells: list[Cell]) -> float | None:
    """The mean of the ratings whose scale is known, out of five."""
    shares = [
        cell.value / scale
        for cell in cells
        if isinstance(cell.value, int | float) and (scale := rating_scale(cell.unit))
    ]
    return round(RATING_SCALE * mean(shares), 2) if shares else None
