"""Template filters."""

from datetime import date, datetime
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from django import template
from django.urls import reverse
from django.utils import timezone
from django.utils.timesince import timesince

from topkcrawl.escaping import is_web_address
from topkcrawl.local.clients.problems import explained
from topkcrawl.portal.pictures import picture_path
from topkcrawl.records import heading_of, shown_rank
from topkcrawl.store.wording import place_in_words

register = template.Library()
register.filter(heading_of)
register.filter(shown_rank)
register.filter(place_in_words)
register.filter(explained)
register.filter(picture_path)

RECENT_SECONDS = 60


@register.filter
def web(url: str | None) -> str:
    """An address from a crawled page, if a browser may follow it."""
    return url if url and is_web_address(url) else ""


@register.filter
def site(url: str) -> str:
    """An address's host without "www.", which tells two lists of one title apart."""
    return (urlsplit(web(url)).hostname or "").removeprefix("www.")


@register.filter
def item_page(item: dict[str, Any]) -> str:
    """The path of the page of a stored record's item."""
    return reverse("item", args=[item["entity"]]) if item.get("entity") else ""


@register.filter
def day(iso: str) -> str:
    value = date.fromisoformat(iso[:10])
    return f"{value.day} {value:%b}" + (f" {value.year}" if value.year != date.today().year else "")


@register.filter
def clock(stamp: str, zone: str) -> str:
    moment = datetime.fromisoformat(stamp).astimezone(ZoneInfo(zone))
    return f"{day(moment.isoformat())}, {moment:%H:%M %Z}"


@register.filter
def ago(stamp: str | None) -> str:
    if not stamp:
        return "never"
    moment = datetime.fromisoformat(stamp)
    is_recent = (timezone.now() - moment).total_seconds() < RECENT_SECONDS
    return "just now" if is_recent else f"{timesince(moment, depth=1)} ago"
