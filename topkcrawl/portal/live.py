"""Keeps open pages current. Server-sent events give each page a version of what it shows.

When the version changes, static/live.js fetches the page again.
"""

import asyncio
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from time import monotonic
from typing import Any

from django.db import Error, connection
from django.db.models import Q, Subquery, TextField, Value
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse

from topkcrawl.extraction.knowledge.areas import Area
from topkcrawl.local.clients.claims import active
from topkcrawl.local.clients.models import LocalList
from topkcrawl.portal.responses import wants_json
from topkcrawl.portal.visitors import CLIENT_STATE, Neighbourhood, StateRows, Visitor, checksum
from topkcrawl.store.models import StoredList, Version

Page = Callable[..., HttpResponse]
NO_LISTS, LOCAL_LISTS, ALL_LISTS = "", "local", "all"
POLL_SECONDS = 0.5
KEEP_ALIVE_SECONDS = 20
STREAM_SECONDS = 600  # the browser then connects again, and its area is worked out anew


@dataclass(frozen=True)
class Snapshot:
    """The state of the clients and lists. All rows have one shape, so one query reads them."""

    list_ids: frozenset[int] = frozenset()
    clients: StateRows = ()
    local_lists: StateRows = ()  # by their client's id
    lists: StateRows = ()  # those of `list_ids`, and the one that changed last

    @classmethod
    def read(cls, list_ids: frozenset[int]) -> "Snapshot":
        newest = Subquery(Version.objects.order_by("-pk").values("pk")[:1])
        lists = StoredList.objects.filter(Q(pk__in=list_ids) | Q(current=newest))
        local = ("client", "list__current", "list__stale_since", Value("", TextField()))
        query = active().values_list(Value("clients"), *CLIENT_STATE)
        query = query.union(
            LocalList.objects.values_list(Value("local_lists"), *local),
            lists.values_list(Value("lists"), "pk", "current", "confirmed_at", "stale_reason"),
            all=True,
        )
        rows: dict[str, list[Any]] = defaultdict(list)
        for row in sorted(query, key=lambda row: (row[1], row[2] or 0)):
            rows[row[0]].append(row[1:])
        return cls(list_ids, **{kind: tuple(found) for kind, found in rows.items()})


@dataclass(frozen=True)
class Subscription:
    """What a page shows: an area's entries with NO_LISTS, LOCAL_LISTS or ALL_LISTS, or one list."""

    area: Area | None = None
    lists: str = ""
    list_ids: frozenset[int] = frozenset()
    followed_clients: frozenset[int] = frozenset()  # these show wherever the member is

    @classmethod
    def of(cls, request: HttpRequest, lists: str) -> "Subscription | None":
        """The subscription that `lists` names. None if it is unknown, or needs a missing area."""
        if lists.isdecimal() and len(lists) < 10:
            return cls(None, lists, frozenset([int(lists)]))
        visitor = Visitor.of(request)
        if lists == LOCAL_LISTS:
            return cls(visitor.area, lists) if visitor.area else None
        is_valid = lists == ALL_LISTS or (visitor.area and lists == NO_LISTS)
        return cls(visitor.area, lists, frozenset(), visitor.followed_clients) if is_valid else None

    def version(self, now: Snapshot) -> str:
        if self.list_ids:
            return checksum([row for row in now.lists if row[0] in self.list_ids])
        home = self.area and Neighbourhood.around(self.area, now.clients)
        version, client_ids = (home.version, home.client_ids) if home else ("", ())
        if elsewhere := self.followed_clients.difference(client_ids):
            version = checksum([version, *(row for row in now.clients if row[0] in elsewhere)])
        if self.lists == LOCAL_LISTS:
            return checksum([version, *(row for row in now.local_lists if row[0] in client_ids)])
        if self.lists == ALL_LISTS:
            return checksum([version, max((row[1] or 0 for row in now.lists), default=0)])
        return version


def live_page(lists: str) -> Callable[[Page], Page]:
    """Makes a view's page update itself. `lists` is as in a Subscription, or "{list_id}"."""

    def decorate(view: Page) -> Page:
        def subscribed(request: HttpRequest, **arguments: Any) -> HttpResponse:
            is_page = request.method == "GET" and not wants_json(request)
            if is_page and (shown := Subscription.of(request, lists.format(**arguments))):
                # Before the page's data, so that a change in between is not missed.
                version = shown.version(Snapshot.read(shown.list_ids))
                vars(request)["watched"] = {"version": version, "lists": shown.lists}
            return view(request, **arguments)

        return subscribed

    return decorate


class Poller:
    """Takes one snapshot each POLL_SECONDS, on one connection, however many pages are open."""

    def __init__(self) -> None:
        self.is_ending = False
        self.open_lists: Counter[int] = Counter()  # how many pages show each
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="poller")
        self._query: Future[Snapshot | None] | None = None
        self._asked_at = 0.0
        self._last: Snapshot | None = None

    async def snapshot(self) -> Snapshot | None:
        """The latest one: the same object while nothing changes, or None if the store fails."""
        is_due = monotonic() - self._asked_at >= POLL_SECONDS
        if self._query is None or (is_due and self._query.done()):
            self._asked_at = monotonic()
            self._query = self._thread.submit(self._read, frozenset(self.open_lists))
        if self._query.done():
            return self._query.result()
        return await asyncio.shield(asyncio.wrap_future(self._query))

    def _read(self, list_ids: frozenset[int]) -> Snapshot | None:
        try:
            if (snapshot := Snapshot.read(list_ids)) != self._last:
                self._last = snapshot
        except Error:
            connection.close()
            return None
        return self._last


poller = Poller()


def events(request: HttpRequest) -> StreamingHttpResponse:
    if not (shown := Subscription.of(request, request.GET.get("lists", ""))):
        raise Http404
    headers = {"X-Accel-Buffering": "no"}
    return StreamingHttpResponse(_versions(shown), "text/event-stream", headers=headers)


async def _versions(shown: Subscription) -> AsyncIterator[str]:
    """Yields an event for each new version. It is silent while the store is, which pages notice."""
    started, sent_at, seen, version = monotonic(), 0.0, None, ""
    poller.open_lists.update(shown.list_ids)
    try:
        while monotonic() - started < STREAM_SECONDS and not poller.is_ending:
            if (now := await poller.snapshot()) and shown.list_ids <= now.list_ids:
                sent = version
                if now is not seen:
                    seen, version = now, shown.version(now)
                if version != sent or monotonic() - sent_at > KEEP_ALIVE_SECONDS:
                    sent_at = monotonic()
                    yield f"data: {version}\n\n"
            await asyncio.sleep(POLL_SECONDS)
    finally:
        poller.open_lists -= Counter(shown.list_ids)
