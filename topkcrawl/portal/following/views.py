"""The Following page, following and unfollowing, and switching the daily digest."""

from collections.abc import Sequence
from datetime import datetime
from urllib.parse import urlencode

from django.contrib import messages
from django.core.signing import BadSignature, Signer
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.csrf import csrf_exempt

from topkcrawl.local.clients.claims import active
from topkcrawl.local.clients.models import Client
from topkcrawl.local.clients.overview import live_entries
from topkcrawl.portal.accounts.addresses import verified_address
from topkcrawl.portal.area.entries import NEWEST_FIRST
from topkcrawl.portal.following import digest
from topkcrawl.portal.following.follows import Follows, item_follows, new_item_follow, update_keys
from topkcrawl.portal.live import ALL_LISTS, live_page
from topkcrawl.portal.models import Follow, FollowedClient, FollowedList, Member
from topkcrawl.portal.pagination import paginate
from topkcrawl.portal.responses import Data, error_page, go_back, respond
from topkcrawl.portal.serializers import area_data, client_data
from topkcrawl.portal.visitors import Visitor
from topkcrawl.store.entities.lookup import Entities
from topkcrawl.store.models import StoredList

UPDATES_ON_A_PAGE = 15
KINDS = {"mall": "A mall", "news": "A news site", "hospital": "A hospital"}
PAUSED = "Paused. Its news will show here when it is back."


@live_page(ALL_LISTS)
def following(request: HttpRequest) -> HttpResponse:
    follows = Follows(request.user.pk)
    keys = update_keys(follows.list_changes(), follows.entry_changes())
    on_page, pages = paginate(request, keys, UPDATES_ON_A_PAGE)
    lists = StoredList.objects.filter(pk__in=list(follows.lists)).order_by("pk")
    clients = Client.objects.filter(followers__user__pk=request.user.pk).order_by("pk")
    # No page names a client that is paused.
    paused = [client for client in clients if client.pk not in follows.clients]
    data = {
        "lists": list(lists.values("id", "title")),
        "items": [{"entity": entity, "name": own[0].name} for entity, own in follows.items.items()],
        "clients": [_client(client) for client in clients if client.pk in follows.clients],
        "clients_elsewhere": [{"id": c.pk, "kind": c.kind, "area": c.area_name} for c in paused],
        "updates": list(follows.updates(on_page)),
        "pages": pages,
        "digest": _digest_state(request),
    }
    return respond(request, "following/following.html", data, rows=_rows(data, paused))


def _client(client: Client) -> Data:
    entries = live_entries().filter(client=client).order_by(*NEWEST_FIRST)
    return client_data(client) | {"newest": entries.values_list("title", flat=True).first()}


def _digest_state(request: HttpRequest) -> Data:
    member = Member.objects.filter(user__pk=request.user.pk, wants_digest=True).first()
    area = digest.area_of(member) if member else Visitor.of(request).area
    address = verified_address(pk=request.user.pk)
    return {"on": member is not None, "address": address, "area": area and area_data(area)}


def _rows(data: Data, paused: list[Client]) -> list[tuple[str, str, str, bool]]:
    """All that is followed, each with its name, a note, its path and whether to link to that."""
    return [
        *(
            (c["name"], c["newest"] and f"Newest: {c['newest']}", f"/clients/{c['id']}", True)
            for c in data["clients"]
        ),
        *((each["title"], "List", f"/lists/{each['id']}", True) for each in data["lists"]),
        *((each["name"], "Item", f"/items/{each['entity']}", True) for each in data["items"]),
        *((_anonymous(client), PAUSED, f"/clients/{client.pk}", False) for client in paused),
    ]


def _anonymous(client: Client) -> str:
    return f"{KINDS.get(client.kind, 'An organisation')} in {client.area_name}"


def follow_client(request: HttpRequest, client_id: int) -> HttpResponse:
    own = FollowedClient.objects.filter(user__pk=request.user.pk, client=client_id)
    # Undo brings back a client of another area too.
    shown = active() if _followed_since(request) else Visitor.of(request).clients()
    if client := shown.filter(pk=client_id).first():
        new = FollowedClient(user_id=request.user.pk, client=client)
        return _switch(request, list(own), new, client.name, f"/clients/{client_id}")
    if "stop" not in request.POST:
        raise Http404
    name = _anonymous(get_object_or_404(Client, pk__in=own.values("client")))
    own.delete()
    return go_back(request, f"You no longer follow “{name}”.", "/following")


def follow_list(request: HttpRequest, list_id: int) -> HttpResponse:
    stored = get_object_or_404(StoredList, pk=list_id)
    own = FollowedList.objects.filter(user__pk=request.user.pk, list=stored)
    new = FollowedList(user_id=request.user.pk, list=stored)
    return _switch(request, list(own), new, stored.title, f"/lists/{list_id}")


def follow_item(request: HttpRequest, entity: str) -> HttpResponse:
    entities = Entities()
    entity = entities.with_id(entity) or entity
    own = item_follows(request.user.pk, entities).get(entity, [])
    if not (follow := own[0] if own else new_item_follow(request.user.pk, entity, entities)):
        raise Http404
    return _switch(request, own, follow, follow.name, f"/items/{entity}")


def _switch(
    request: HttpRequest, own: Sequence[Follow], new: Follow, name: str, page: str
) -> HttpResponse:
    """Ends the member's `own` follows of one thing, or saves `new` if there is none."""
    if "stop" in request.POST:
        since = min(follow.since for follow in [new, *own])
        for follow in own:
            follow.delete()
        undo = f"{request.path}?{urlencode({'since': _signer(request).sign(since.isoformat())})}"
        return go_back(request, f"You no longer follow “{name}”.", page, undo=undo)
    if not own:
        new.since = _followed_since(request) or new.since
        type(new)._default_manager.bulk_create([new], ignore_conflicts=True)
    return go_back(request, f"You now follow “{name}”.", page)


def _followed_since(request: HttpRequest) -> datetime | None:
    """When the follow began that an Undo brings back, so that its waiting news is still told."""
    try:
        return datetime.fromisoformat(_signer(request).unsign(request.GET.get("since", "")))
    except BadSignature:
        return None


def _signer(request: HttpRequest) -> Signer:
    return Signer(salt=f"{request.user.pk} {request.path}")


def switch_digest(request: HttpRequest) -> HttpResponse:
    if "stop" in request.POST:
        Member.objects.filter(user__pk=request.user.pk).update(wants_digest=False)
        return go_back(request, "Your daily digest is off.", "/following")
    if not (address := verified_address(pk=request.user.pk)):
        why = "The digest needs a verified email address. Add or verify one in your account."
        return go_back(request, why, "/following", messages.ERROR)
    area = Visitor.of(request).area
    digest.switch_on(Member.objects.get_or_create(user=request.user)[0], area)
    when = f"at 7 each morning, {area.name} time" if area else "each morning"
    return go_back(request, f"Your daily digest is on. It goes to {address} {when}.", "/following")


@csrf_exempt  # the secret is the proof, and mail programs post here without a page
def unsubscribe(request: HttpRequest, secret: str) -> HttpResponse:
    """Stops the digest on a POST. A GET only asks, since mail scanners open every link."""
    row = Member.objects.filter(digest_secret=secret)
    if request.method == "POST":
        row.update(wants_digest=False)
    if not (member := row.first()):
        return error_page(request, 404, "This link is cut short, or its account has been deleted.")
    return render(request, "following/unsubscribe.html", {"is_on": member.wants_digest})
