"""Links the top-k lists on a client's site to that client, for as long as they are there."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from django.db import transaction
from django.utils import timezone

from topkcrawl.extraction.provenance import Provenance
from topkcrawl.extraction.rules.rule import Rule
from topkcrawl.local.clients import claims
from topkcrawl.local.clients.models import MAX_MISSES, Client, ClientPage, LocalList
from topkcrawl.local.clients.pages import PAGE_GRACE
from topkcrawl.records import Json, RankedList
from topkcrawl.store import hiding
from topkcrawl.store.models import Address, Hidden, StoredList
from topkcrawl.store.saving import UNKNOWN, save_record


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
    """Saves a list and returns its id, or 0 if the client was removed or edited meanwhile."""
    with transaction.atomic():
        if not (client := claims.locked(claimed)):
            return 0
        stored = save_record(RankedList.from_dict(record), moved_from, canonical, provenance)
        LocalList.with_former.update_or_create(client=client, list=stored, defaults={"misses": 0})
        _match_clients(StoredList.with_unseen.filter(pk=stored.pk))
    return int(stored.pk)


def show_or_hide(client: Client) -> None:
    """Call this when a client may have become active, or ceased to be."""
    _match_clients(_lists_of(client))


def leave_behind(client: Client) -> None:
    """Withdraws the lists of a client that is about to be removed, unless others have them."""
    others = LocalList.with_former.exclude(client=client)
    lists, held = _lists_of(client), others.filter(client__in=claims.active()).values("list")
    hiding.hide(lists.exclude(pk__in=held), Hidden.WITH_CLIENT)
    hiding.withdraw(own := lists.exclude(pk__in=others.values("list")))
    hiding.show(own, Hidden.WITH_CLIENT)  # so that another crawl can bring them back


def _lists_of(client: Client) -> hiding.Lists:
    """All the lists that were ever read on the client's site."""
    return StoredList.with_unseen.filter(local__client=client)


def _match_clients(lists: hiding.Lists) -> None:
    """Hides those of some clients' lists that no active client has, and shows the rest."""
    held = LocalList.with_former.filter(client__in=claims.active()).values("list")
    hiding.hide(lists.exclude(pk__in=held), Hidden.WITH_CLIENT)
    hiding.show(lists.filter(pk__in=held), Hidden.WITH_CLIENT)


def withdraw_ruled_out(client: Client, rules: tuple[Rule, ...]) -> None:
    """A poll follows no link to a page that is ruled out, so it never sees that one fail."""
    if any(rule.no_list for rule in rules):
        hiding.withdraw_ruled_out(rules, set(_lists_of(client).values_list("pk", flat=True)))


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
            addresses = set(Address.objects.filter(list=link.list).values_list("page", flat=True))
            if addresses & missing.unread:
                continue
            link.misses = link.misses + 1 if addresses & missing.without_list else MAX_MISSES
            link.save()
