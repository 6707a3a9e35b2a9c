"""A list whose page fails keeps its last good version, marked stale."""

from collections.abc import Collection, Mapping
from datetime import datetime

from django.utils import timezone

from topkcrawl.store.models import Address, StoredList
from topkcrawl.text import well_formed


def known_addresses() -> set[str]:
    return set(Address.objects.values_list("id", flat=True))


def mark_failures(
    addresses: Mapping[str, str],
    hosts: Mapping[str, str],
    confirmed: Collection[int],
    started: datetime,
) -> None:
    """Both map to the reason. A list that any crawl has read well since `started` is fresh."""
    reasons: dict[int, str] = {}
    for column, failures in (("host", hosts), ("id", addresses)):
        for value, why in failures.items():
            found = Address.objects.filter(**{column: value}).values_list("list_id", flat=True)
            reasons |= dict.fromkeys(found, why)
    for stored_id in reasons.keys() - set(confirmed):
        StoredList.objects.filter(id=stored_id, stale_since=None, confirmed_at__lte=started).update(
            stale_since=timezone.now(), stale_reason=well_formed(reasons[stored_id])
        )
