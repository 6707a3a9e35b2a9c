"""An area's updates for a forum, behind a token: an Atom feed and a widget."""

from datetime import datetime
from html import escape

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.utils.feedgenerator import Atom1Feed

from topkcrawl.escaping import without_controls
from topkcrawl.portal import serializers
from topkcrawl.portal.area.fair_share import fair_ids
from topkcrawl.portal.models import AreaToken
from topkcrawl.portal.responses import POLICY, Data, absolute
from topkcrawl.portal.visitors import Neighbourhood, known_area

IN_FEED = 50
IN_WIDGET = 8


def _updates(token: str, limit: int) -> tuple[str, list[Data]]:
    if not (area := known_area(get_object_or_404(AreaToken, token=token).area)):
        raise Http404
    current = Neighbourhood.around(area).entries().filter(retired_at=None)
    return area.name, serializers.entries_by_id(
        fair_ids(current.order_by("-changed_at", "pk"), limit)
    )


def feed(request: HttpRequest, token: str) -> HttpResponse:
    name, entries = _updates(token, IN_FEED)
    root = absolute(request, "/")
    own = absolute(request, request.path)
    atom = Atom1Feed(f"Updates from {name}", root, "", feed_url=own, feed_guid=own)
    for entry in entries:
        details = " · ".join(f"{n.capitalize()}: {text}" for n, text in entry["details"].items())
        paragraphs = [
            escape(without_controls(text)) for text in (entry["summary"], details) if text
        ]
        atom.add_item(
            title=without_controls(entry["title"]),
            link=entry["url"],
            description="<br>".join(paragraphs),  # readers take it as HTML
            author_name=without_controls(entry["client"]),
            unique_id=f"{root}entries#{entry['id']}",
            pubdate=datetime.fromisoformat(entry["first_seen"]),
            updateddate=datetime.fromisoformat(entry["changed_at"]),
            categories=[entry["kind"]],
        )
    return HttpResponse(atom.writeString("utf-8"), atom.content_type)


def widget(request: HttpRequest, token: str) -> HttpResponse:
    name, entries = _updates(token, IN_WIDGET)
    page = render_to_string("area/widget.html", {"name": name, "entries": entries})
    return HttpResponse(page, headers={"Content-Security-Policy": POLICY.format("*")})
