"""What one member follows, and the updates that it has had."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db.models import BigIntegerField, F, Q, QuerySet, Value
from django.db.models.functions import Coalesce

from topkcrawl.local.clients.changes import describe_changes, entry_changes
from topkcrawl.local.clients.models import Client, EntryChange
from topkcrawl.portal.following.item_follows import item_follows
from topkcrawl.portal.following.updates import client_update, list_update
from topkcrawl.portal.models import FollowedClient, FollowedList
from topkcrawl.portal.responses import Data
from topkcrawl.portal.visitors import Neighbourhood
from topkcrawl.store.entities.lookup import Entities
from topkcrawl.store.history import by_version, is_about
from topkcrawl.store.models import Change

# When the store took it, with a list's version or else a client. The other is 0.
Reading = tuple[datetime, int, int]


class Followed:
    """Make one for each page or digest. Of the clients, it has only those around `home`."""

    def __init__(self, user_id: int | None, home: Neighbourhood | None) -> None:
        self.entities = Entities()
        self.items = item_follows(user_id, self.entities)
        lists = FollowedList.objects.filter(user__pk=user_id)
        clients = FollowedClient.objects.filter(
            user__pk=user_id, client__in=home.client_ids if home else ()
        )
        # By id: since when each is followed.
        self.lists: dict[int, datetime] = dict(lists.values_list("list", "since"))
        self.clients: dict[int, datetime] = dict(clients.values_list("client", "since"))

    def list_changes(self) -> QuerySet[Change]:
        about_items = is_about(self.entities.mentions(self.items)) if self.items else Q()
        return Change.objects.filter(Q(list__in=list(self.lists)) | about_items)

    def entry_changes(self) -> QuerySet[EntryChange]:
        """A headline that makes way for newer ones is no news."""
        found = entry_changes(Client.objects.filter(pk__in=list(self.clients)))
        return found.exclude(kind="retired", entry__kind="headline")

    def updates(self, found: Iterable[Reading], *, since_followed: bool = False) -> Iterator[Data]:
        def counts(at: datetime, since: datetime | None) -> bool:
            # A list's times have whole seconds.
            return since is not None and (not since_followed or at >= since.replace(microsecond=0))

        for at, version, client in found:
            if client and counts(at, self.clients[client]):
                poll = self.entry_changes().filter(at=at, entry__client=client)
                if rows := list(describe_changes(poll)):
                    yield client_update(client, rows)
            for stored, batch in by_version(Change.objects.filter(version=version), self.entities):
                since = self._mentions[stored.pk]
                own = [c for c in batch if counts(at, since.get((c.name, c.mention_id)))]
                if batch := batch if counts(at, self.lists.get(stored.pk)) else own:
                    yield list_update(batch, {change.name for change in own})

    @cached_property
    def _mentions(self) -> defaultdict[int, dict[tuple[str, int | None], datetime]]:
        """By list, and by a change's name and mention: since when that item is followed."""
        found: defaultdict[int, dict[tuple[str, int | None], datetime]] = defaultdict(dict)
        for entity, follows in self.items.items():
            for list_id, name, pk in self.entities.mentions([entity]).values_list(
                "list", "name", "pk"
            ):
                found[list_id][name, pk] = found[list_id][name, None] = follows[0].since
        return found


def readings(of_lists: QuerySet[Change], of_entries: QuerySet[EntryChange]) -> QuerySet[Any]:
    """Each `Reading` that brought some of these changes, the newest first."""
    none, columns = Value(0, BigIntegerField()), ("known_at", "read_version", "read_client")
    # A version that was held in doubt is dated from before anyone could know of it.
    known_at = Coalesce("version__accepted_at", "at")
    versions = of_lists.annotate(known_at=known_at, read_version=F("version_id"), read_client=none)
    polls = of_entries.annotate(
        known_at=F("at"), read_version=none, read_client=F("entry__client_id")
    )
    both = versions.order_by().values_list(*columns).distinct()
    both = both.union(polls.order_by().values_list(*columns).distinct())
    return both.order_by("-known_at", "-read_version", "read_client")
