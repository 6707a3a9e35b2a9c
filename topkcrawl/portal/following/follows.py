"""What a member follows, and the updates to it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db.models import BigIntegerField, F, Q, QuerySet, Value
from django.db.models.functions import Coalesce

from topkcrawl.local.clients.changes import describe_changes, entry_changes
from topkcrawl.local.clients.claims import active
from topkcrawl.local.clients.models import Client, EntryChange
from topkcrawl.portal.following.updates import client_update, list_update
from topkcrawl.portal.models import FollowedClient, FollowedItem, FollowedList
from topkcrawl.portal.responses import Data
from topkcrawl.store.entities.aliases import spelling_of
from topkcrawl.store.entities.lookup import Entities
from topkcrawl.store.history import by_version, is_about
from topkcrawl.store.models import Change, StoredList

# When the store saved an update, and the id of its list's version or its client. The other is 0.
UpdateKey = tuple[datetime, int, int]


class Follows:
    """The lists, items and active clients that a member follows. Make one for each page."""

    def __init__(self, user_id: int | None) -> None:
        self.entities = Entities()
        self.items = item_follows(user_id, self.entities)
        lists = FollowedList.objects.filter(user__pk=user_id)
        clients = FollowedClient.objects.filter(user__pk=user_id, client__in=active())
        # By id: since when each is followed.
        self.lists: dict[int, datetime] = dict(lists.values_list("list", "since"))
        self.clients: dict[int, datetime] = dict(clients.values_list("client", "since"))

    def list_changes(self) -> QuerySet[Change]:
        about_items = is_about(self.entities.mentions(self.items)) if self.items else Q()
        shown = StoredList.objects.filter(pk__in=list(self.lists))
        return Change.objects.filter(Q(list__in=shown) | about_items)

    def entry_changes(self) -> QuerySet[EntryChange]:
        """The clients' changes, except headlines that only made way for newer ones."""
        found = entry_changes(Client.objects.filter(pk__in=list(self.clients)))
        return found.exclude(kind="retired", entry__kind="headline")

    def updates(
        self, found: Iterable[UpdateKey], *, since_followed: bool = False
    ) -> Iterator[Data]:
        """The update for each key. `since_followed` leaves out what is older than its follow."""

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
        """Since when each item is followed, by list and then by a change's name and mention."""
        found: defaultdict[int, dict[tuple[str, int | None], datetime]] = defaultdict(dict)
        for entity, follows in self.items.items():
            mentions = self.entities.mentions([entity])
            for list_id, name, pk in mentions.values_list("list", "name", "pk"):
                found[list_id][name, pk] = found[list_id][name, None] = follows[0].since
        return found


def update_keys(of_lists: QuerySet[Change], of_entries: QuerySet[EntryChange]) -> QuerySet[Any]:
    """The `UpdateKey` of each update that has some of these changes, the newest first."""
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


def item_follows(user_id: int | None, entities: Entities) -> dict[str, list[FollowedItem]]:
    """A member's follows of items, oldest first, by the item's present id.

    A follow keeps the name that the item had. When items merge it leads to the merged one, which
    may so have several, and when an item splits, to the part that has the name.
    """
    found: dict[str, list[FollowedItem]] = {}
    for follow in FollowedItem.objects.filter(user__pk=user_id).order_by("since", "pk"):
        entity = entities.split.get(spelling_of(follow.name)) or entities.with_id(follow.entity)
        found.setdefault(entity or follow.entity, []).append(follow)
    return found


def new_item_follow(user_id: int | None, entity: str, entities: Entities) -> FollowedItem | None:
    """An unsaved follow of the item under its usual name. None if no list has or had it."""
    mentions = list(entities.mentions([entity]).select_related("known").order_by("pk"))
    if not (mentions := [m for m in mentions if not m.left_at] or mentions):
        return None
    uses = Counter(mention.name for mention in mentions)
    usual = min(mentions, key=lambda mention: (-uses[mention.name], len(mention.name)))
    return FollowedItem(user_id=user_id, entity=usual.known.issued, name=usual.name)
