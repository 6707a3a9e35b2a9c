"""An area's updates for a forum, behind a token: an Atom feed and a widget."""

from datetime import datetime
from html import escape

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.utils.feedgenerator import Atom1Feed

from topkcrawl.escaping import without_controls
from topkcrawl.portal.area.entries import fair_share
from topkcrawl.portal.models import AreaToken
from topkcrawl.portal.responses import CONTENT_POLICY, Data, absolute_url
from topkcrawl.portal.serializers import entries_data
from topkcrawl.portal.visitors import Neighbourhood, known_area

IN_FEED = 50
IN_WIDGET = 8


def _latest(token: str, limit: int) -> tuple[str, list[Data]]:
    """The name of the token's area, and its latest entries."""
    if not (area := known_area(get_object_or_404(AreaToken, token=token).area)):
        raise Http404
    current = Neighbourhood.around(area).entries().filter(retired_at=None)
    return area.name, entries_data(fair_share(current.order_by("-changed_at", "pk"), limit))


def feed(request: HttpRequest, token: str) -> HttpResponse:
    name, entries = _latest(token, IN_FEED)
    root = absolute_url(request, "/")
    own = absolute_url(request, request.path)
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
    name, entries = _latest(token, IN_WIDGET)
    page = render_to_string("area/widget.html", {"name": name, "entries": entries})
    return HttpResponse(page, headers={"Content-Security-Policy": CONTENT_POLICY.format("*")})
