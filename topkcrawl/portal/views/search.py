"""The search box."""

from django.http import HttpRequest, HttpResponse

from topkcrawl.clients.models import LocalList
from topkcrawl.portal import shown
from topkcrawl.portal.responses import answer, problem
from topkcrawl.portal.visitors import Visitor
from topkcrawl.store.models import StoredList
from topkcrawl.store.reading import record_of
from topkcrawl.store.search import consensus, matching
from topkcrawl.store.search.query import BadQuery
from topkcrawl.store.wording import agreement_in_words

PREVIEWED = 5
IN_CONSENSUS = 10
RECENT_LISTS = 9


def search(request: HttpRequest) -> HttpResponse:
    query, home = request.GET.get("q", "").replace("\0", "").strip(), Visitor.of(request).home
    if not query:
        recent = StoredList.objects.select_related("current").order_by("-pk")[:RECENT_LISTS]
        lists = [shown.list_summary(stored.pk, record_of(stored), PREVIEWED) for stored in recent]
        return answer(request, "search.html", {"query": "", "lists": lists, "consensus": None})
    try:
        hits = matching.search(query, near=[home.area.label] if home else [])
    except BadQuery as error:
        return problem(request, 400, f"That cannot be searched for: {error}.")
    ties = LocalList.objects.filter(client__in=home.client_ids if home else ())
    local = set(ties.filter(list__in=[h.list_id for h in hits]).values_list("list", flat=True))
    hits.sort(key=lambda hit: hit.list_id not in local)
    merged = consensus.merge(hits)
    merged["summary"] = agreement_in_words(merged)
    merged["items"] = merged["items"][: merged["k"] or IN_CONSENSUS]
    lists = [
        shown.list_summary(hit.list_id, hit.record, hit.k or PREVIEWED)
        | {"match": hit.to_dict()["match"], "local": hit.list_id in local}
        for hit in hits
    ]
    data = {"query": query, "lists": lists, "consensus": merged if merged["lists"][1:] else None}
    return answer(request, "search.html", data)
