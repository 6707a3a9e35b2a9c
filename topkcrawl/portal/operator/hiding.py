"""The operator hides entries, lists and whole sites' lists, and shows them again."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.text import Truncator

from topkcrawl.local.clients.models import Client, Entry
from topkcrawl.portal.area.entries import NEWEST_FIRST, page_of_entries
from topkcrawl.portal.operator.clients.views import OVERVIEW
from topkcrawl.portal.pagination import paginate
from topkcrawl.portal.responses import Data, confirm, go_back, must_confirm, respond
from topkcrawl.store import hiding
from topkcrawl.store.models import Hidden, HiddenSite, StoredList

PAGE = "/operator/hidden"
LISTS_ON_A_PAGE = 25
MAX_QUOTED_CHARS = 80
REASONS = {
    Hidden.BY_OPERATOR: "Hidden by an operator",
    Hidden.WITH_SITE: "Its site is hidden",
    Hidden.WITH_CLIENT: "Its client is paused or unapproved",
}


def hidden_lists() -> hiding.Lists:
    return StoredList.with_unseen.filter(is_ruled_out=False).exclude(hidden_for=0)


def hidden(request: HttpRequest) -> HttpResponse:
    lists, pages = paginate(request, hidden_lists().order_by("-pk"), LISTS_ON_A_PAGE, "lists")
    counts = dict(hidden_lists().values_list("site").annotate(Count("pk")))
    sites = HiddenSite.objects.order_by("site").values_list("site", flat=True)
    data = page_of_entries(request, Entry.objects.filter(hidden=True).order_by(*NEWEST_FIRST)) | {
        "sites": [{"site": site, "lists": counts.get(site, 0)} for site in sites],
        "lists": list(map(_list_data, lists)),
        "list_pages": pages,
    }
    return respond(request, "operator/hidden.html", data, client_route="change_client")


def change_entry(request: HttpRequest, entry_id: int) -> HttpResponse:
    """Hides an entry, or shows it again."""
    entry, must_hide = get_object_or_404(Entry, pk=entry_id), request.POST.get("action") == "hide"
    Entry.objects.filter(pk=entry_id).update(hidden=must_hide)
    # Open pages and the front page's cache go by this time.
    Client.objects.filter(pk=entry.client.pk).update(changed_at=timezone.now())
    name = f"{_quoted(entry.title)} of {entry.client.name}"
    if must_hide:
        undo = f"{request.path}#entry-{entry_id}"
        return go_back(request, f"{name} is hidden.", OVERVIEW, undo=undo)
    return go_back(request, f"{name} is shown again.", OVERVIEW)


def change_list(request: HttpRequest, list_id: int) -> HttpResponse:
    """Hides a list, or shows it again."""
    own = StoredList.with_unseen.filter(pk=list_id)
    name = _quoted(get_object_or_404(own).title)
    if request.POST.get("action") == "hide":
        hiding.hide(own, Hidden.BY_OPERATOR)
        return _to_all_lists(request, f"{name} is hidden.")
    hiding.show(own, Hidden.BY_OPERATOR)
    if reasons := _list_data(own.get())["reasons"]:
        return go_back(request, f"{name} stays hidden. {reasons[0]}.", PAGE, messages.WARNING)
    return go_back(request, f"{name} is shown again.", PAGE)


def change_site_lists(request: HttpRequest, site: str) -> HttpResponse:
    """Hides all the lists of a site, or shows them again."""
    if request.POST.get("action") != "hide":
        hiding.show_site(get_object_or_404(HiddenSite, site=site).site)
        return go_back(request, f"{site} is no longer hidden.", PAGE)
    get_object_or_404(StoredList.with_unseen.filter(site=site)[:1])
    if must_confirm(request):
        consequence = "Lists that are found there later are hidden too. You can undo this."
        return confirm(request, f"Hide all lists of {site}?", consequence, "Hide", PAGE)
    hiding.hide_site(site)
    return _to_all_lists(request, f"The lists of {site} are hidden.")


def _to_all_lists(request: HttpRequest, message: str) -> HttpResponse:
    """Answers a form whose own page is gone now. The message has an Undo button."""
    messages.success(request, message, extra_tags=request.path)
    return redirect("search")


def _list_data(stored: StoredList) -> Data:
    reasons = [words for reason, words in REASONS.items() if stored.hidden_for & reason]
    own = {"id": stored.pk, "title": stored.title, "url": stored.url}
    return own | {"reasons": reasons, "by_operator": bool(stored.hidden_for & Hidden.BY_OPERATOR)}


def _quoted(title: str) -> str:
    return f"“{Truncator(title).chars(MAX_QUOTED_CHARS)}”"
