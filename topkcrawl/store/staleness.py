"""Marks the lists whose pages failed as stale. They keep their last good version."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha256

from django.utils import timezone

from topkcrawl.extraction.rules.rule import Rule
from topkcrawl.store.database import batches
from topkcrawl.store.hiding import withdraw_ruled_out
from topkcrawl.store.models import Address, StoredList
from topkcrawl.text import well_formed


@dataclass(frozen=True)
class CrawlOutcome:
    """How a crawl or a poll went, for the lists that the store knows."""

    starts: Collection[str]  # its start pages, by which the same crawl is known next time
    started: datetime
    confirmed: Collection[int] = ()  # the lists that it read
    # Each of these maps to the reason.
    addresses: Mapping[str, str] = field(default_factory=dict)  # that gave no list, by id
    hosts: Mapping[str, str] = field(default_factory=dict)  # that gave no page at all
    rules: tuple[Rule, ...] = ()


def known_addresses() -> set[str]:
    """The `list_id` of each page that a stored list was read at."""
    return set(Address.objects.values_list("page", flat=True))


def is_known(address: str) -> bool:
    return Address.objects.filter(id=address).exists()


def mark_failures(outcome: CrawlOutcome) -> None:
    """Marks the lists that a crawl failed to read, unless another has read them since it began.

    A host that gave no page counts only for the lists that this same crawl found there before.
    """
    crawl = sha256("\n".join(sorted(outcome.starts)).encode(errors="replace")).hexdigest()[:16]
    for batch in batches(sorted(outcome.confirmed)):
        StoredList.objects.filter(id__in=batch).exclude(found_by=crawl).update(found_by=crawl)
    reasons: dict[int, str] = {}
    for host, why in outcome.hosts.items():
        found = Address.objects.filter(host=host, list__found_by=crawl)
        reasons |= dict.fromkeys(found.values_list("list_id", flat=True), why)
    for address, why in outcome.addresses.items():
        found = Address.objects.filter(page=address)
        reasons |= dict.fromkeys(found.values_list("list_id", flat=True), why)
    if failed := reasons.keys() - set(outcome.confirmed):
        withdraw_ruled_out(outcome.rules, failed)
    for stored_id in failed:
        StoredList.objects.filter(
            id=stored_id, stale_since=None, confirmed_at__lte=outcome.started
        ).update(stale_since=timezone.now(), stale_reason=well_formed(reasons[stored_id]))
