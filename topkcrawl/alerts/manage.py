"""Adds, lists, removes and tests alerts. A mistake raises BadInput, whose words hold no secret."""

from typing import Any

from django.utils import timezone

from topkcrawl.alerts.digest import Digest
from topkcrawl.alerts.mail import is_email_address
from topkcrawl.alerts.models import Alert
from topkcrawl.alerts.target import Parcel, Sending, checked_target
from topkcrawl.errors import BadInput
from topkcrawl.messages import masked, printable
from topkcrawl.records import timestamp
from topkcrawl.schedules.definition import checked_name
from topkcrawl.search.query import MAX_QUERY_CHARS
from topkcrawl.store.database import exclusively
from topkcrawl.urls import masked_target, typed_url


def add_alert(
    name: str,
    target: str,
    *,
    url: str | None = None,
    item: str | None = None,
    query: str | None = None,
    is_guarded: bool = False,
) -> Alert:
    """Checks and saves an alert. Its list or item need not be in the store yet."""
    alert = Alert(
        name=checked_name(_shown_name(name)),
        target=checked_target(target),
        is_guarded=is_guarded,
        url=_checked_url(url),
        item=_checked_words(item, "an item's name"),
        query=_checked_words(query, "a query"),
        added_at=timezone.now(),
    )
    with exclusively("alerts"):
        if old := Alert.named(name):
            raise BadInput(f"an alert named {old.name!r} exists; remove it first")
        alert.save()
    return alert


def list_alerts() -> list[dict[str, Any]]:
    return [describe(alert) for alert in Alert.objects.order_by("name")]


def remove_alert(name: str) -> None:
    _existing(name).delete()


def send_test(name: str) -> str | None:
    """Sends a test message, and returns why that failed, or None. Unsent news stays."""
    alert = _existing(name)
    section = [
        "This is a test of a topkcrawl alert.",
        "",
        f"It watches {watched(describe(alert))}.",
    ]
    parcel = Parcel(Digest(f"{alert.name}: test", [section]))
    sending = Sending(alert.target, parcel, is_guarded=alert.is_guarded)
    sending.wait()
    return sending.error or None


def describe(alert: Alert) -> dict[str, Any]:
    return {
        "name": alert.name,
        "to": alert.target if is_email_address(alert.target) else masked_target(alert.target),
        "url": masked(alert.url) or None,
        "item": alert.item or None,
        "query": alert.query or None,
        "added_at": timestamp(alert.added_at),
        "delivered_at": timestamp(alert.delivered_at) if alert.delivered_at else None,
        "error": alert.error or None,
    }


def watched(shown: dict[str, Any]) -> str:
    """What an alert watches, in words. Takes what `describe` gives."""
    lists = f"the list at {shown['url']}" if shown["url"] else "every list"
    if shown["query"]:
        lists += f'{" if" if shown["url"] else " that is"} found by "{shown["query"]}"'
    return f"{shown['item']} in {lists}" if shown["item"] else lists


def _checked_url(url: str | None) -> str:
    if url is None:
        return ""
    if found := printable(url) if url.startswith("file:") else typed_url(url.strip()):
        return found
    raise BadInput(f"a list's address is an http or https URL, not {_shown_name(url)!r}")


def _checked_words(text: str | None, what: str) -> str:
    if text is None:
        return ""
    if len(text) > MAX_QUERY_CHARS or not any(map(str.isalnum, text)):
        raise BadInput(f"{what} needs a letter or digit, and at most {MAX_QUERY_CHARS} characters")
    return printable(text)


def _shown_name(name: str) -> str:
    """The name for a message, masked if an Apprise URL was typed in its place."""
    return masked_target(name) if ":/" in name else name


def _existing(name: str) -> Alert:
    if alert := Alert.named(name):
        return alert
    raise BadInput(f"no alert is named {_shown_name(name)!r}; see `topkcrawl alert list`")
