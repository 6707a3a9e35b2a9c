"""Adds, lists, removes and tests alerts. A mistake raises BadInput, whose words hold no secret."""

import secrets
from dataclasses import asdict
from typing import Any

from django.utils import timezone

from topkcrawl.alerts.delivery import news_as_json
from topkcrawl.alerts.digest import Digest
from topkcrawl.alerts.filters import Filters
from topkcrawl.alerts.mail import is_email_address
from topkcrawl.alerts.models import Alert
from topkcrawl.alerts.target import Parcel, Sending, checked_target, is_webhook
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
    filters: Filters | None = None,
    secret: str | None = None,
    is_guarded: bool = False,
) -> Alert:
    """Checks and saves an alert. Its list or item need not be in the store yet.

    A webhook that is given no `secret` gets a random one, which is the alert's `secret`.
    """
    target = checked_target(target)
    alert = Alert(
        name=checked_name(_shown_name(name)),
        target=target,
        secret=_checked_secret(target, secret),
        filters=asdict(filters) if filters else None,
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


def redirect_alert(alert: Alert, target: str, filters: Filters | None, secret: str | None) -> None:
    """Gives an alert another target. It keeps its outbox, and whatever is not given."""
    kept = alert.secret if is_webhook(target) else None
    Alert.objects.filter(pk=alert.pk).update(
        target=checked_target(target),
        secret=_checked_secret(target, secret or kept or None),
        filters=asdict(filters) if filters else alert.filters,
        error="",
    )


def list_alerts() -> list[dict[str, Any]]:
    return [describe(alert) for alert in Alert.objects.order_by("name")]


def remove_alert(name: str) -> None:
    _existing(name).delete()


def secret_of(name: str) -> str:
    if secret := _existing(name).secret:
        return secret
    raise BadInput(f"the alert {name!r} is no webhook, so it has no secret")


def send_test(name: str) -> str | None:
    """Sends a test message, and returns why that failed, or None. Unsent news stays."""
    alert = _existing(name)
    section = [
        "This is a test of a topkcrawl alert.",
        "",
        f"It watches {watched(describe(alert))}.",
    ]
    parcel = Parcel(Digest(f"{alert.name}: test", [section]), fields=news_as_json(alert, []))
    sending = Sending(alert.target, parcel, is_guarded=alert.is_guarded, secret=alert.secret)
    sending.wait()
    return sending.error or None


def describe(alert: Alert) -> dict[str, Any]:
    return {
        "name": alert.name,
        "to": alert.target if is_email_address(alert.target) else masked_target(alert.target),
        "url": masked(alert.url) or None,
        "item": alert.item or None,
        "query": alert.query or None,
        "filters": alert.filters or asdict(Filters()),
        "added_at": timestamp(alert.added_at),
        "delivered_at": timestamp(alert.delivered_at) if alert.delivered_at else None,
        "error": alert.error or None,
    }


def watched(shown: dict[str, Any]) -> str:
    """What an alert watches, in words. Takes what `describe` gives."""
    lists = f"the list at {shown['url']}" if shown["url"] else "every list"
    if shown["query"]:
        lists += f'{" if" if shown["url"] else " that is"} found by "{shown["query"]}"'
    subject = f"{shown['item']} in {lists}" if shown["item"] else lists
    filters = Filters(**shown["filters"]).in_words()
    return f"{subject} ({filters})" if filters else subject


def _checked_secret(target: str, secret: str | None) -> str:
    if not is_webhook(target):
        if secret is not None:
            raise BadInput("only a webhook, at a plain http or https address, takes a secret")
        return ""
    if secret is not None and not (secret.strip() and secret.isprintable()):
        raise BadInput("a secret is one line of text, and cannot be empty")
    return secret or secrets.token_hex(32)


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
