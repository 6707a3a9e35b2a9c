"""Links the top-k lists on a client's site to that client, for as long as they are there."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from django.db import transaction
from django.utils import timezone

from topkcrawl.extraction.provenance import Provenance
from topkcrawl.extraction.rules.rule import Rule
from topkcrawl.local.clients import claims
from topkcrawl.local.clients.models import Client, ClientPage, LocalList
from topkcrawl.local.clients.pages import PAGE_GRACE
from topkcrawl.records import Json, RankedList
from topkcrawl.store.models import Address
from topkcrawl.store.ruled_out import withdraw
from topkcrawl.store.saving import UNKNOWN, save_record

MAX_MISSES = 3


@dataclass
class MissingLists:
    """The ids of addresses that the site still links to, but that gave no list."""

    unread: set[str] = field(default_factory=set)  # failing, or past a poll's limit
    without_list: set[str] = field(default_factory=set)


def save_list(
    claimed: Client,
    record: Json,
    moved_from: Sequence[str] = (),
    canonical: str | None = None,
    provenance: Provenance = UNKNOWN,
) -> int:
    stored = save_record(RankedList.from_dict(record), moved_from, canonical, provenance)
    with transaction.atomic():
        if client := claims.locked(claimed):
            LocalList.objects.update_or_create(client=client, list=stored, defaults={"misses": 0})
    return int(stored.pk)


def withdraw_ruled_out(client: Client, rules: tuple[Rule, ...]) -> None:
    """A poll follows no link to a page that is ruled out, so it never sees that one fail."""
    if any(rule.no_list for rule in rules):
        withdraw(rules, set(LocalList.objects.filter(client=client).values_list("list", flat=True)))


def unlink_missing(claimed: Client, found: Collection[int], missing: MissingLists) -> None:
    """Unlinks the lists that a full search did not find, unless a failing page may hold them."""
    with transaction.atomic():
        client = claims.locked(claimed)
        lately = timezone.now() - PAGE_GRACE
        failing = ClientPage.objects.filter(client=claimed, failing_since__gt=lately)
        if not client or client.down_since or failing.exclude(read_at=None).exists():
            return
        links = LocalList.objects.filter(client=client, is_pinned=False)
        for link in links.exclude(list__in=found):
            addresses = set(Address.objects.filter(list=link.list).values_list("id", flat=True))
            if addresses & missing.unread:
                continue
            link.misses += 1
            if addresses & missing.without_list and link.misses < MAX_MISSES:
                link.save()
            else:
                link.delete()
