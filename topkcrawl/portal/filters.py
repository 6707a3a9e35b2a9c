"""Template filters."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

from django import template
from django.utils import timezone
from django.utils.timesince import timesince

from topkcrawl.clients.problems import explained
from topkcrawl.exporters.text import is_web_address
from topkcrawl.records import shown_rank
from topkcrawl.store.wording import as_shown

register = template.Library()
register.filter(shown_rank)
register.filter(as_shown)
register.filter(explained)

RECENT_SECONDS = 60


@register.filter
def web(url: str | None) -> str:
    """An address from a crawled page, if a browser may follow it."""
    return url if url and is_web_address(url) else ""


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
