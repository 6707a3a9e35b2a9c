"""Shares a few places among an area's clients, so that a busy one does not take them all."""

from collections import Counter
from math import ceil
from typing import Any

from django.db.models import QuerySet

SHARES = 3


def fair_ids(ordered: QuerySet[Any], places: int) -> list[int]:
    """The first rows, in order. A client gets over a third only if the others have no more.

    It asks again only when a client has had its share: ranking every row would be far slower.
    """
    share = ceil(places / SHARES)
    counts: Counter[int] = Counter()
    excess: dict[int, int] = {}  # by id: how far past its client's share a row is
    while sum(min(count, share) for count in counts.values()) < places:
        served = [client for client, count in counts.items() if count >= share]
        rows = list(ordered.exclude(client__in=served).values_list("pk", "client")[:places])
        for pk, client in rows:
            if pk not in excess:
                counts[client] += 1
                excess[pk] = max(counts[client] - share, 0)
        if len(rows) < places:
            break
    chosen = set(sorted(excess, key=excess.__getitem__)[:places])
    return [pk for pk in excess if pk in chosen]
