"""Following lists and clients, and the page on which their changes gather."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST

from topkcrawl.clients.models import Client
from topkcrawl.portal import shown
from topkcrawl.portal.access import for_members, home_of
from topkcrawl.portal.actions import done
from topkcrawl.portal.followed_items import item_follows, new_follow
from topkcrawl.portal.models import FollowedClient, FollowedItem, FollowedList
from topkcrawl.portal.responses import Data, answer
from topkcrawl.portal.visitors import Visitor
from topkcrawl.store.entities.lookup import Entities
from topkcrawl.store.history import change_as_json
from topkcrawl.store.models import Change, StoredList

SHOWN = 48


@for_members
def following(request: HttpRequest) -> HttpResponse:
    home, user = Visitor.of(request).home, request.user.pk
    followed = FollowedList.objects.filter(user__pk=user).values("list")
    changes = Change.objects.filter(list__in=followed).select_related("list").order_by("-at", "pk")
    data: Data = {
        "lists": list(StoredList.objects.filter(pk__in=followed).values("id", "title")),
        "changes": [change_as_json(c) | {"list_id": c.list.pk} for c in changes[:SHOWN]],
        "clients": [],
        "entries": [],
    }
    if home:
        ids = FollowedClient.objects.filter(user__pk=user).values("client")
        data["clients"] = list(map(shown.client, home.clients().filter(pk__in=ids)))
        changed = home.entries().filter(client__in=ids).order_by("-changed_at", "pk")
        data["entries"] = shown.entries(changed, SHOWN)
    return answer(request, "following.html", data, live=home and home.version)


@require_POST
@for_members
def follow_client(request: HttpRequest, client_id: int) -> HttpResponse:
    own = FollowedClient.objects.filter(user__pk=request.user.pk, client=client_id)
    # A follow can be ended from any area.
    is_ending = "stop" in request.POST and own.exists()
    clients = Client.objects.all() if is_ending else home_of(request).clients()
    client = get_object_or_404(clients, pk=client_id)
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
    verb = "no longer follow" if "stop" in request.POST else "now follow"
    return done(request, f"You {verb} “{name}”.", page)
