"""Following lists and clients, and the page on which their changes gather."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from topkcrawl.portal import shown
from topkcrawl.portal.access import for_members, home_of
from topkcrawl.portal.models import FollowedClient, FollowedList
from topkcrawl.portal.responses import Data, answer
from topkcrawl.portal.visitors import Visitor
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
    client = get_object_or_404(home_of(request).clients(), pk=client_id)
    follow, _ = FollowedClient.objects.get_or_create(user=request.user, client=client)
    if "stop" in request.POST:
        follow.delete()
    return redirect("client", client_id)


@require_POST
@for_members
def follow_list(request: HttpRequest, list_id: int) -> HttpResponse:
    stored = get_object_or_404(StoredList, pk=list_id)
    follow, _ = FollowedList.objects.get_or_create(user=request.user, list=stored)
    if "stop" in request.POST:
        follow.delete()
    return redirect("list", list_id)
