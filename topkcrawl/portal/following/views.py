"""Following lists, items and clients, and the page on which their changes gather."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST

from topkcrawl.local.clients.models import Client, Entry
from topkcrawl.portal import serializers
from topkcrawl.portal.access import for_members
from topkcrawl.portal.actions import done
from topkcrawl.portal.following.digest_views import digest_state
from topkcrawl.portal.following.follows import Followed, readings
from topkcrawl.portal.following.item_follows import item_follows, new_follow
from topkcrawl.portal.freshness import ALL, watches
from topkcrawl.portal.models import FollowedClient, FollowedItem, FollowedList
from topkcrawl.portal.pagination import page_of
from topkcrawl.portal.responses import Data, answer, wants_json
from topkcrawl.portal.visitors import Neighbourhood, Visitor
from topkcrawl.store.entities.lookup import Entities
from topkcrawl.store.history import change_as_json, for_showing
from topkcrawl.store.models import Change, StoredList

SHOWN = 48
UPDATES_ON_A_PAGE = 15
KINDS = {"mall": "A mall", "news": "A news site", "hospital": "A hospital"}
ELSEWHERE = "Outside your present area, or paused. Its news does not show here."


@for_members
@watches(ALL)
def following(request: HttpRequest) -> HttpResponse:
    home = Visitor.of(request).home
    followed = Followed(request.user.pk, home)
    found = readings(followed.list_changes(), followed.entry_changes())
    on_page, pages = page_of(request, found, UPDATES_ON_A_PAGE)
    data = _follows(request, followed) | {
        "updates": list(followed.updates(on_page)),
        "pages": pages,
        "digest": digest_state(request),
    }
    if wants_json(request):
        data |= _unfolded(followed, home)
    return answer(request, "following/following.html", data, rows=_rows(data))


def _follows(request: HttpRequest, followed: Followed) -> Data:
    lists = StoredList.objects.filter(pk__in=list(followed.lists)).order_by("pk")
    clients = Client.objects.filter(followers__user__pk=request.user.pk).order_by("pk")
    return {
        "lists": list(lists.values("id", "title")),
        "items": [{"entity": e, "name": own[0].name} for e, own in followed.items.items()],
        "clients": [_client(client) for client in clients if client.pk in followed.clients],
        # No page names a client of another area, or one that is paused.
        "clients_elsewhere": [
            {"id": client.pk, "kind": client.kind, "area": client.area_name}
            for client in clients
            if client.pk not in followed.clients
        ],
    }


def _client(client: Client) -> Data:
    live = serializers.newest(Entry.objects.filter(client=client, hidden=False, retired_at=None))
    return serializers.client(client) | {"newest": live.values_list("title", flat=True).first()}


def _unfolded(followed: Followed, home: Neighbourhood | None) -> Data:
    """For programs: the followed lists' last changes one by one, and the clients' entries."""
    changes = for_showing(Change.objects.filter(list__in=list(followed.lists)))
    entries = home.entries() if home else Entry.objects.none()
    entries = entries.filter(client__in=list(followed.clients)).order_by("-changed_at", "pk")
    return {
        "changes": [
            change_as_json(change) | {"list_id": change.list_id}
            for change in changes.order_by("-at", "pk")[:SHOWN]
        ],
        "entries": serializers.entries(entries, SHOWN),
    }


def _rows(data: Data) -> list[Data]:
    """All that is followed, as one listing."""

    def row(kind: str, key: int | str, name: str, note: str) -> Data:
        return {"name": name, "note": note, "page": f"/{kind}s/{key}"}

    return [
        *(
            row("client", c["id"], c["name"], c["newest"] and f"Newest: {c['newest']}")
            for c in data["clients"]
        ),
        *(row("list", each["id"], each["title"], "List") for each in data["lists"]),
        *(row("item", each["entity"], each["name"], "Item") for each in data["items"]),
        *(
            row("client", c["id"], _unnamed(c["kind"], c["area"]), ELSEWHERE) | {"is_away": True}
            for c in data["clients_elsewhere"]
        ),
    ]


def _unnamed(kind: str, area: str) -> str:
    return f"{KINDS.get(kind, 'An organisation')} in {area}"


@require_POST
@for_members
def follow_client(request: HttpRequest, client_id: int) -> HttpResponse:
    own = FollowedClient.objects.filter(user__pk=request.user.pk, client=client_id)
    home = Visitor.of(request).home
    if not (client := home and home.clients().filter(pk=client_id).first()):
        if "stop" not in request.POST:
            raise Http404
        away = get_object_or_404(Client, pk__in=own.values("client"))
        own.delete()
        name = _unnamed(away.kind, away.area_name)
        return done(request, f"You no longer follow “{name}”.", reverse("following"))
    if "stop" in request.POST:
        own.delete()
    else:
        FollowedClient.objects.get_or_create(user=request.user, client=client)
    return _done(request, client.name, reverse("client", args=[client_id]))


@require_POST
@for_members
def follow_list(request: HttpRequest, list_id: int) -> HttpResponse:
    stored = get_object_or_404(StoredList, pk=list_id)
    follow, _ = FollowedList.objects.get_or_create(user=request.user, list=stored)
    if "stop" in request.POST:
        follow.delete()
    return _done(request, stored.title, reverse("list", args=[list_id]))


@require_POST
@for_members
def follow_item(request: HttpRequest, entity: str) -> HttpResponse:
    entities = Entities.of_whole_store()
    entity = entities.with_id(entity) or entity
    own = item_follows(request.user.pk, entities).get(entity, [])
    if not (follow := own[0] if own else new_follow(request.user.pk, entity, entities)):
        raise Http404
    if "stop" in request.POST:
        FollowedItem.objects.filter(pk__in=[each.pk for each in own]).delete()
    elif not own:
        FollowedItem.objects.bulk_create([follow], ignore_conflicts=True)
    return _done(request, follow.name, f"/items/{entity}")


def _done(request: HttpRequest, name: str, page: str) -> HttpResponse:
    if "stop" in request.POST:
        return done(request, f"You no longer follow “{name}”.", page, undo=request.path)
    return done(request, f"You now follow “{name}”.", page)
