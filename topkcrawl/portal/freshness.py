"""What an open page watches, and a version of it that differs once the page is out of date."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any
from zlib import crc32

from django.db.models import Q, Subquery, TextField, Value
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from topkcrawl.extraction.knowledge.areas import Area
from topkcrawl.local.clients.claims import active
from topkcrawl.local.clients.models import LocalList
from topkcrawl.portal.responses import View, wants_json
from topkcrawl.portal.visitors import CLIENT_STATE, ClientStates, Neighbourhood, Visitor
from topkcrawl.store.models import StoredList, Version

NO_LISTS, LOCAL, ALL = "", "local", "all"


@dataclass(frozen=True)
class States:
    """Each row is an id, a number, a time and a text, so that one query reads them all."""

    list_ids: frozenset[int] = frozenset()
    clients: ClientStates = ()
    ties: ClientStates = ()  # of lists to clients, by the client's id
    lists: ClientStates = ()  # those of `list_ids`, and the one that changed last

    @classmethod
    def read(cls, list_ids: frozenset[int]) -> "States":
        newest = Subquery(Version.objects.order_by("-pk").values("pk")[:1])
        lists = StoredList.objects.filter(Q(pk__in=list_ids) | Q(current=newest))
        tie = ("client", "list__current", "list__stale_since", Value("", TextField()))
        query = active().values_list(Value("clients"), *CLIENT_STATE)
        query = query.union(
            LocalList.objects.values_list(Value("ties"), *tie),
            lists.values_list(Value("lists"), "pk", "current", "confirmed_at", "stale_reason"),
            all=True,
        )
        rows: dict[str, list[Any]] = defaultdict(list)
        for row in sorted(query, key=lambda row: (row[1], row[2] or 0)):
            rows[row[0]].append(row[1:])
        return cls(list_ids, **{kind: tuple(found) for kind, found in rows.items()})


@dataclass(frozen=True)
class Watch:
    """An area's entries, alone or with its LOCAL lists or with ALL lists; or else one list."""

    area: Area | None = None
    lists: str = ""
    list_ids: frozenset[int] = frozenset()

    @classmethod
    def of(cls, request: HttpRequest, lists: str) -> "Watch | None":
        """None where there is nothing of the kind to watch."""
        if lists.isdecimal() and len(lists) < 10:
            return cls(None, lists, frozenset([int(lists)]))
        area = Visitor.of(request).area
        return cls(area, lists) if lists == ALL or (area and lists in (NO_LISTS, LOCAL)) else None

    def version(self, states: States) -> str:
        if self.list_ids:
            return _digest([row for row in states.lists if row[0] in self.list_ids])
        home = self.area and Neighbourhood.around(self.area, states.clients)
        version, client_ids = (home.version, home.client_ids) if home else ("", ())
        if self.lists == LOCAL:
            return _digest([version, *(row for row in states.ties if row[0] in client_ids)])
        if self.lists == ALL:
            return _digest([version, max((row[1] or 0 for row in states.lists), default=0)])
        return version


def _digest(rows: list[Any]) -> str:
    return f"{crc32(repr(rows).encode()):x}"


def watches(lists: str) -> Callable[[View], View]:
    """Keeps a page current with its area and NO_LISTS, LOCAL or ALL; or with one, "{list_id}"."""

    def decorate(view: View) -> View:
        @wraps(view)
        def watching(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            is_page = request.method == "GET" and not wants_json(request)
            if is_page and (watch := Watch.of(request, lists.format(**arguments))):
                # Before the page's data, so that a change in between is not missed.
                version = watch.version(States.read(watch.list_ids))
                vars(request)["watched"] = {"version": version, "lists": watch.lists}
            return view(request, **arguments)

        return watching

    return decorate
