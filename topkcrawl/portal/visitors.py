"""Works out a visitor's area, and so which clients they may see."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from zlib import crc32

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest

from topkcrawl.extraction.knowledge.areas import Area, area_by_id
from topkcrawl.extraction.knowledge.nearby import distance_km
from topkcrawl.local.clients.claims import active
from topkcrawl.local.clients.models import Client, Entry
from topkcrawl.portal import geo
from topkcrawl.portal.models import FollowedClient, Member

CHOSEN_AREA = "area"
# Each shown client's id, area, when it last changed, and its problem.
CLIENT_STATE = ("pk", "area", "changed_at", "problem")
StateRows = tuple[tuple[int, int, object, object], ...]

known_area = lru_cache(maxsize=4096)(area_by_id)


def checksum(rows: object) -> str:
    return f"{crc32(repr(rows).encode()):x}"


@dataclass(frozen=True)
class Neighbourhood:
    """An area and the active clients around it, at one moment."""

    area: Area
    client_ids: tuple[int, ...]
    version: str  # differs once anything shown here has changed

    @classmethod
    def around(cls, area: Area, states: StateRows | None = None) -> "Neighbourhood":
        if states is None:
            states = tuple(active().order_by("pk").values_list(*CLIENT_STATE))
        rows = [row for row in states if _is_near(area, row[1])]
        return cls(area, tuple(row[0] for row in rows), checksum(rows))

    def clients(self) -> QuerySet[Client]:
        return Client.objects.filter(pk__in=self.client_ids)

    def entries(self) -> QuerySet[Entry]:
        """The clients' entries, retired ones included, except those that are hidden."""
        return Entry.objects.filter(client__in=self.client_ids, hidden=False)


def _is_near(area: Area, other_id: int) -> bool:
    other = known_area(other_id)
    return other is not None and distance_km(area, other) <= settings.TOPK.area_radius


class Visitor:
    """A request's network address and area. `Visitor.of` keeps one for each request."""

    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        self.address = geo.visitor_address(
            request.META.get("REMOTE_ADDR", ""),
            request.headers.get("X-Forwarded-For", ""),
            settings.TOPK.trusted_proxies,
        )

    @classmethod
    def of(cls, request: HttpRequest) -> "Visitor":
        visitor: Visitor = vars(request).setdefault("visitor", cls(request))
        return visitor

    @cached_property
    def _located(self) -> Area | None:
        return geo.area_of(self.address, settings.TOPK)

    @property
    def is_operator(self) -> bool:
        return bool(getattr(self.request.user, "is_staff", False))

    @property
    def may_choose(self) -> bool:
        return self._located is None or settings.TOPK.roaming or self.is_operator

    @property
    def is_placed_by_address(self) -> bool:
        return self._located is not None and not (self.may_choose and self._chosen())

    @cached_property
    def area(self) -> Area | None:
        chosen = self._chosen() if self.may_choose else None
        return known_area(chosen) if chosen else self._located

    @cached_property
    def home(self) -> Neighbourhood | None:
        return Neighbourhood.around(self.area) if self.area else None

    @property
    def zone(self) -> str:
        """The time zone in which pages give times."""
        return self.area.timezone if self.area else "UTC"

    @cached_property
    def followed_clients(self) -> frozenset[int]:
        if not self.request.user.is_authenticated:
            return frozenset()
        follows = FollowedClient.objects.filter(user=self.request.user)
        return frozenset(follows.values_list("client", flat=True))

    def clients(self) -> QuerySet[Client]:
        """The active clients that the visitor may open: the area's, and those they follow."""
        around = self.home.client_ids if self.home else ()
        return active().filter(pk__in=self.followed_clients.union(around))

    def choose(self, area: Area) -> None:
        self.request.session[CHOSEN_AREA] = area.id
        self.remember_choice()

    def remember_choice(self) -> None:
        """Gives the account the town that was chosen in this browser."""
        user, chosen = self.request.user, self.request.session.get(CHOSEN_AREA)
        if chosen and user.is_authenticated:
            Member.objects.update_or_create(user=user, defaults={"area": chosen})

    def remembered(self) -> int | None:
        """The id of the town that the account remembers."""
        member = getattr(self.request.user, "member", None)
        return member.area if member else None

    def _chosen(self) -> int | None:
        return self.remembered() or self.request.session.get(CHOSEN_AREA)
