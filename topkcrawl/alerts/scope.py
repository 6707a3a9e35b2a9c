"""Which lists and schedules an alert watches."""

from functools import cached_property

from django.db.models import Q, QuerySet

from topkcrawl.alerts.models import Alert
from topkcrawl.schedules.manage import named as schedule_named
from topkcrawl.schedules.models import Schedule
from topkcrawl.schedules.runs import pages_with_lists
from topkcrawl.search.matching import search
from topkcrawl.store.entities.lookup import Entities
from topkcrawl.store.history import is_about
from topkcrawl.store.lists import lists_at
from topkcrawl.store.models import Change, StoredList, Version
from topkcrawl.urls import list_id, site_of, typed_url

LAST_RUNS = 3


class Scope:
    """What an alert watches. Make one for each round, since what a query finds changes."""

    def __init__(self, alert: Alert) -> None:
        self.alert = alert

    @cached_property
    def lists(self) -> QuerySet[StoredList]:
        """The lists that its URL and query name, with its item or not: that may just have left."""
        found = lists_at(self.alert.url)
        if self.alert.is_guarded and (schedule := schedule_named(self.alert.name)):
            # "Watch" made the two together, and the schedule may be led to other pages.
            urls = [self.alert.url or "", *pages_with_lists(schedule, LAST_RUNS)]
            found = StoredList.objects.filter(addresses__page__in=map(list_id, urls))
        if self.alert.query:
            hits = search(self.alert.query, StoredList.objects.count() or 1)
            found = found.filter(pk__in=[hit.list_id for hit in hits])
        return found

    @cached_property
    def versions(self) -> QuerySet[Version]:
        """The versions of its lists, and those in which an item that its query names left a list.

        A search for that item no longer finds the list.
        """
        watched = Q(list__in=self.lists)
        if self.alert.query:
            named = Entities().mentions_named(self.alert.query)
            exits = Change.objects.filter(is_about(named), kind="removed")
            watched |= Q(pk__in=exits.values("version"), list__in=lists_at(self.alert.url))
        return Version.objects.filter(watched)

    @cached_property
    def lists_with_item(self) -> QuerySet[StoredList]:
        if not self.alert.item:
            return self.lists
        mentions = Entities().mentions_named(self.alert.item).filter(left_at=None)
        return self.lists.filter(pk__in=mentions.values("list"))

    def covers(self, schedule: Schedule) -> bool:
        """Whether it starts on the site of a watched list. A file of URLs may hold any site."""
        if not (self.alert.url or self.alert.item or self.alert.query):
            return True
        starts = [typed_url(entry) for entry in schedule.arguments["start"]]
        return any(url is None or site_of(url) in self._sites for url in starts)

    @cached_property
    def _sites(self) -> set[str]:
        urls = [*self.lists_with_item.values_list("url", flat=True), self.alert.url]
        return set(map(site_of, filter(None, urls)))
