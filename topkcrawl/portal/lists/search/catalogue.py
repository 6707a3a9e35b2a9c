"""All lists, newest first, by topic and place."""

from django.db.models import Count, Max, Q, QuerySet
from django.http import HttpRequest
from django.utils.http import urlencode

from topkcrawl.portal.pagination import paginate
from topkcrawl.portal.responses import Data
from topkcrawl.portal.serializers import list_data
from topkcrawl.store.entities.lookup import Entities
from topkcrawl.store.lists import record_of
from topkcrawl.store.models import Label, StoredList

FACETS = ("topic", "place")
ON_A_PAGE = 24
MAX_CHOICES = 200


def catalogue(request: HttpRequest) -> Data:
    asked = {facet: request.GET.get(facet, "").replace("\0", "") for facet in FACETS}
    chosen = {facet: key for facet, key in asked.items() if key}
    ordered = _lists(chosen).select_related("current").order_by("-pk")
    rows, pages = paginate(request, ordered, ON_A_PAGE)
    entities = Entities()
    lists = [list_data(stored.pk, record_of(stored, entities)) for stored in rows]
    return {"lists": lists, "pages": pages} | {facet: _facet(facet, chosen) for facet in FACETS}


def _lists(chosen: dict[str, str]) -> QuerySet[StoredList]:
    lists = StoredList.objects.all()
    for facet, key in chosen.items():
        lists = lists.filter(labels__facet=facet, labels__key=key)
    return lists


def _facet(facet: str, chosen: dict[str, str]) -> Data:
    """A facet's choices, the fullest first, each counted within the other facet's choice."""
    others = {other: key for other, key in chosen.items() if other != facet}
    labels, key = Label.objects.filter(facet=facet), chosen.get(facet)
    counted = (
        (labels.filter(list__in=_lists(others)) if others else labels)
        .values("key")
        .annotate(
            shown=Max("name"), lists=Count("pk"), offers=Count("pk", filter=Q(is_offered=True))
        )
        .filter(offers__gt=0)
        .order_by("-lists", "key")
    )
    choices = [
        {"key": row["key"], "name": row["shown"], "lists": row["lists"]}
        | {"url": f"?{urlencode(others | {facet: row['key']})}"}
        for row in counted[:MAX_CHOICES]
    ]
    name = key and (labels.filter(key=key).aggregate(name=Max("name"))["name"] or key)
    return {"key": key, "name": name, "all": f"?{urlencode(others)}", "choices": choices}
