"""The ranks of a list's leading items over time."""

from collections import Counter
from typing import NamedTuple

from django.db.models import Max, Q

from topkcrawl.portal.responses import Data
from topkcrawl.records import timestamp
from topkcrawl.store.diff import STATED_RANK, Key
from topkcrawl.store.entities.lookup import Entities, ListEntities
from topkcrawl.store.models import Change, StoredList, Version
from topkcrawl.store.order import has_stated_order

LEADERS = 10
FORMER_LEADERS = 10
POINTS = 12
SEARCHED_VERSIONS = 60  # for those in which the leaders moved


class Ranking(NamedTuple):
    """One version's items, each known by its entity (which outlasts a name) and its occurrence."""

    at: str
    ranks: dict[Key, int]
    names: dict[Key, str]

    @property
    def leaders(self) -> dict[Key, int]:
        return dict(list(self.ranks.items())[:LEADERS])


def leaders_over_time(stored: StoredList) -> Data:
    """The ranks of present and former leaders, each time that the leaders moved. None is absent."""
    entities = Entities().of_list(stored.pk)
    found = [_ranking(version, entities) for version in _reordering_versions(stored)]
    points = [r for at, r in enumerate(found) if not at or r.leaders != found[at - 1].leaders]
    points, now = points[-POINTS:], found[-1]
    best: dict[Key, int] = {}
    for point in reversed(points):
        best |= {key: min(rank, best.get(key, rank)) for key, rank in point.leaders.items()}
    former = sorted((key for key in best if key not in now.leaders), key=best.__getitem__)
    keys = [*now.leaders, *former[:FORMER_LEADERS]]
    if any(now.ranks.get(key) != points[-1].ranks.get(key) for key in keys):
        points.append(now)  # a former leader has moved since
    names = {key: name for point in [*points, now] for key, name in point.names.items()}
    items = [{"name": names[key], "ranks": [p.ranks.get(key) for p in points]} for key in keys]
    return {"times": [point.at for point in points], "items": items}


def _reordering_versions(stored: StoredList) -> list[Version]:
    """The versions that changed the order, with the first and the current one, oldest first."""
    moves = Change.objects.filter(~Q(kind="changed") | Q(attribute=STATED_RANK), list=stored)
    # Versions from before a mend or an upgrade that gave another list do not compare.
    start = stored.versions.filter(starts_anew=True).aggregate(last=Max("pk"))["last"]
    versions = stored.versions.filter(pk__gte=start or 0)
    first = versions.order_by("pk").values("pk")[:1]
    wanted = Q(pk__in=moves.values("version")) | Q(pk__in=first) | Q(pk=stored.current_id)
    return list(versions.filter(wanted).order_by("-pk")[:SEARCHED_VERSIONS])[::-1]


def _ranking(version: Version, entities: ListEntities) -> Ranking:
    record, ranking = version.parsed(), Ranking(timestamp(version.at), {}, {})
    are_stated = has_stated_order(record)
    seen: Counter[str] = Counter()
    for item, known in zip(record.items, entities.of_items(record), strict=True):
        seen[entity := known or item.name] += 1
        ranking.ranks[entity, seen[entity]] = item.shown_rank if are_stated else item.rank
        ranking.names[entity, seen[entity]] = item.name
    return ranking
