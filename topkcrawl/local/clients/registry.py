"""Adds, edits and finds clients, and checks what was typed for them."""

from collections import defaultdict
from collections.abc import Sequence
from urllib.parse import urldefrag, urlsplit

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from topkcrawl.errors import BadInput
from topkcrawl.extraction.knowledge.areas import Area, find_areas
from topkcrawl.local.clients import claims, local_lists
from topkcrawl.local.clients.matching import text_key
from topkcrawl.local.clients.models import Client
from topkcrawl.local.clients.pages import mark_unread, move_pages
from topkcrawl.local.entries.calendars import without_webcal
from topkcrawl.local.entries.entry import CLIENT_KINDS
from topkcrawl.messages import printable
from topkcrawl.records import Json
from topkcrawl.urls import list_id, page_key, route_of, typed_url

MAX_NAME_CHARS = 100
MAX_URLS = 20
MAX_URL_CHARS = 2000


def add_client(name: str, kind: str, area: Area, urls: Sequence[str], *, trusted: bool) -> Client:
    """Add a client. An untrusted one is not polled until it is approved. Raises BadInput."""
    now = timezone.now()
    client = Client(trusted=trusted, approved=trusted, added_at=now, next_poll_at=now)
    _set_details(client, name, kind, area)
    client.urls = checked_urls(urls)
    _save(client)
    return client


def edit_client(
    client: Client,
    *,
    name: str | None = None,
    kind: str | None = None,
    area: Area | None = None,
    urls: Sequence[str] | None = None,
    by_owner: bool = False,
) -> Client:
    """Change a client, keeping its entries and their history. Raises BadInput.

    An owner's new URL or area needs approval until they undo it. Their edit resubmits a rejected
    client.
    """
    with transaction.atomic():
        client = claims.take_back(client)
        old_kind, old_urls = client.kind, client.urls
        before = {"urls": old_urls, "area": client.area_name}
        _set_details(client, name, kind, area)
        new_urls = old_urls if urls is None else checked_urls(urls)
        move_pages(client, new_urls)
        client.urls = new_urls
        if by_owner:
            _review(client, before)
        if client.kind != old_kind:
            mark_unread(client)
        if new_urls != old_urls:
            client.down_since, client.problem = None, ""
            client.polled_at, client.is_empty = None, False
        client.poll_requested = True
        # Open pages and the front page's cache go by this time.
        client.changed_at = client.changed_at and timezone.now()
        _save(client)
    local_lists.show_or_hide(client)
    return client


def _review(client: Client, before: Json) -> None:
    """Keep or restore the approval, if the owner's edit stays within what was approved."""
    approved = before if client.approved else client.last_approved
    approved = approved if client.rejection is None else None
    if approved and client.area_name == approved["area"] and {*client.urls} <= {*approved["urls"]}:
        client.approved, client.last_approved = True, None
    else:
        client.approved = client.trusted = False
        client.last_approved = approved
    client.rejection = None


def _set_details(client: Client, name: str | None, kind: str | None, area: Area | None) -> None:
    if name is not None:
        client.name, client.name_key = printable(name), text_key(printable(name))
        if not 0 < len(client.name) <= MAX_NAME_CHARS:
            raise BadInput(f"a client's name has 1 to {MAX_NAME_CHARS} characters")
    if kind is not None:
        client.kind = kind.strip().lower()
        if client.kind not in CLIENT_KINDS:
            kinds = ", ".join(CLIENT_KINDS)
            raise BadInput(f"a client's kind is one of {kinds}, not {client.kind!r}")
    if area:
        client.area, client.area_name, client.timezone = area.id, area.label, area.timezone


def _save(client: Client) -> None:
    try:
        with transaction.atomic():
            client.save()
    except IntegrityError:
        raise BadInput(f"a client named {client.name!r} exists in {client.area_name}") from None


def remove_client(client: Client) -> None:
    with transaction.atomic():  # waits for a poll that is adding entries
        Client.objects.select_for_update().filter(pk=client.pk).first()
        local_lists.leave_behind(client)
        client.delete()


def clients_in(area: str | None) -> QuerySet[Client]:
    """The clients in any area that this text names, or all clients for None."""
    if area is None:
        return Client.objects.all()
    return Client.objects.filter(area__in=[one.id for one in find_areas(area) or [one_area(area)]])


def namesakes(name: str, area: str | None = None) -> list[Client]:
    return list(clients_in(area).filter(name_key=text_key(printable(name))).order_by("area_name"))


def client_named(name: str, area: str | None = None, option: str = "--area") -> Client:
    if not (found := namesakes(name, area)):
        where = "" if area is None else f" in {area}"
        raise BadInput(f"no client is named {name!r}{where}; see `topkcrawl client list`")
    if found[1:]:
        choices = "; ".join(f"{client.area_name} (id {client.area})" for client in found)
        raise BadInput(
            f"{len(found)} clients are named {name!r}; pick one with {option}: {choices}"
        )
    return found[0]


def label(client: Client) -> str:
    """The client's name, with its area if another client has that name."""
    has_namesake = Client.objects.filter(name_key=client.name_key).exclude(pk=client.pk).exists()
    return f"{client.name} ({client.area_name})" if has_namesake else client.name


def shared_urls() -> dict[int, list[tuple[str, Client]]]:
    """For each client's id, its URLs that another client has too, each with that client."""
    holders: defaultdict[tuple[str, str], list[tuple[str, Client]]] = defaultdict(list)
    for client in Client.objects.order_by("pk"):
        for url in client.urls:
            holders[page_key(url)].append((url, client))
    shared: defaultdict[int, list[tuple[str, Client]]] = defaultdict(list)
    for sharers in holders.values():
        for url, client in sharers:
            if other := next((other for _, other in sharers if other != client), None):
                shared[client.pk].append((url, other))
    return dict(shared)


def one_area(text: str) -> Area:
    areas = find_areas(text)
    if not areas:
        raise BadInput(
            f'no town or city is known as {text!r}; give a name such as "Paris, Texas" or '
            '"Paris, FR", or a GeoNames id'
        )
    if areas[1:]:
        choices = "; ".join(f"{a.label} (id {a.id}, {a.population:,} people)" for a in areas)
        raise BadInput(f"{text!r} is ambiguous; add a state or country, or give the id: {choices}")
    return areas[0]


def checked_urls(typed: Sequence[str]) -> list[str]:
    if not 0 < len(typed) <= MAX_URLS:
        raise BadInput(f"a client has 1 to {MAX_URLS} URLs")
    urls: dict[str, str] = {}
    for text in typed:
        if len(text) > MAX_URL_CHARS:
            raise BadInput(f"a URL has at most {MAX_URL_CHARS:,} characters")
        if not (url := typed_url(without_webcal(text.strip()))):
            raise BadInput(f"{text!r} is no http or https address")
        if "@" in urlsplit(url).netloc:  # it would be shown in every entry's link
            raise BadInput("a client's URL cannot hold a user name or password")
        urls.setdefault(list_id(url), url if route_of(url) else urldefrag(url).url)
    return list(urls.values())
