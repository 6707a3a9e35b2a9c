"""A list's ranks over time."""

import json
from collections import Counter
from typing import NamedTuple

from django.db.models import Max, Q, QuerySet

from topkcrawl.portal.responses import Data
from topkcrawl.records import shown_rank, timestamp
from topkcrawl.store.diff import STATED_RANK, Key
from topkcrawl.store.entities.lookup import Entities, ListEntities
from topkcrawl.store.models import Change, StoredList, Version
from topkcrawl.store.order import has_stated_order

LEADERS = 10
FORMER_LEADERS = 10
VERSIONS = 12
SEARCHED_VERSIONS = 60  # for those in which the leaders moved


class Place(NamedTuple):
    name: str
    rank: int


class Standing(NamedTuple):
    at: str
    places: dict[Key, Place]

    @property
    def leaders(self) -> dict[Key, int]:
        return {key: place.rank for key, place in list(self.places.items())[:LEADERS]}


def latest_versions(stored: StoredList) -> Data:
    """The current leaders' positions in the latest versions, whatever changed in them."""
    versions = list(_comparable_versions(stored).order_by("-pk")[:VERSIONS])[::-1]
    entities = Entities().of_list(stored.pk)
    lists = [_by_entity(json.loads(version.record), entities) for version in versions]
    leaders = list(lists[-1].items())[:LEADERS]
    return {
        "times": [timestamp(version.at) for version in versions],
        "labels": [shown_rank(item) for _, item in leaders],
        "items": [
            {"name": item["name"], "ranks": [each.get(key, {}).get("rank") for each in lists]}
            for key, item in leaders
        ],
    }


def leaders_over_time(stored: StoredList) -> Data:
    """Present and former leaders, each time that the leaders moved. None stands for not listed."""
    entities = Entities().of_list(stored.pk)
    found = [_standing(version, entities) for version in _reordering_versions(stored)]
    turns = [s for at, s in enumerate(found) if not at or s.leaders != found[at - 1].leaders]
    turns, now = turns[-VERSIONS:], found[-1]
    best: dict[Key, int] = {}
    for turn in reversed(turns):
        best |= {key: min(rank, best.get(key, rank)) for key, rank in turn.leaders.items()}
    former = sorted((key for key in best if key not in now.leaders), key=best.__getitem__)
    keys = [*now.leaders, *former[:FORMER_LEADERS]]
    if any(_rank(now, key) != _rank(turns[-1], key) for key in keys):
        turns.append(now)  # a former leader has moved since
    names = {key: place.name for turn in [*turns, now] for key, place in turn.places.items()}
    items = [{"name": names[key], "ranks": [_rank(turn, key) for turn in turns]} for key in keys]
    return {"times": [turn.at for turn in turns], "items": items}


def _reordering_versions(stored: StoredList) -> list[Version]:
    """With the first and the current one, oldest first. An edited price reorders nothing."""
    moves = Change.objects.filter(~Q(kind="changed") | Q(attribute=STATED_RANK), list=stored)
    versions = _comparable_versions(stored)
    first = versions.order_by("pk").values("pk")[:1]
    wanted = Q(pk__in=moves.values("version")) | Q(pk__in=first) | Q(pk=stored.current_id)
    return list(versions.filter(wanted).order_by("-pk")[:SEARCHED_VERSIONS])[::-1]


def _comparable_versions(stored: StoredList) -> QuerySet[Version]:
    """Leaves out those from before a mend or an upgrade that gave another list."""
    start = stored.versions.filter(starts_anew=True).aggregate(last=Max("pk"))["last"]
    return stored.versions.filter(pk__gte=start or 0)


def _standing(version: Version, entities: ListEntities) -> Standing:
    record, places = json.loads(version.record), {}
    are_stated = has_stated_order(record)
    for key, item in _by_entity(record, entities).items():
        places[key] = Place(item["name"], shown_rank(item) if are_stated else item["rank"])
    return Standing(timestamp(version.at), places)


def _by_entity(record: Data, entities: ListEntities) -> dict[Key, Data]:
    """An item is known by its entity, which outlasts a new name. A repeat is known by its order."""
    seen: Counter[str] = Counter()
    items = {}
    for item, known in zip(record["items"], entities.of_items(record), strict=True):
        seen[entity := known or item["name"]] += 1
        items[entity, seen[entity]] = item
    return items


def _rank(standing: Standing, key: Key) -> int | None:
    return standing.places[key].rank if key in standing.places else None
