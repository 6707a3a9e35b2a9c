"""Stores the example titles that mend a misread page, and the pattern that a poll learns."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from topkcrawl.errors import BadInput
from topkcrawl.local.clients import claims
from topkcrawl.local.clients.models import Client
from topkcrawl.local.clients.pages import mark_unread
from topkcrawl.local.clients.registry import checked_urls
from topkcrawl.messages import printable
from topkcrawl.urls import page_key


def checked_examples(like: Sequence[str]) -> list[str]:
    titles = list(dict.fromkeys(map(printable, like)))
    if not all(titles):
        raise BadInput("--like needs a title")
    return titles


def give_examples(client: Client, like: Sequence[str], url: str | None = None) -> None:
    """Leave example titles for the next poll, to seek on `url` or on all the client's pages."""
    page = None if url is None else checked_urls([url])[0]
    examples = {"like": checked_examples(like), "url": page}
    Client.objects.filter(pk=client.pk).update(examples=examples)


def save_mend(claimed: Client, url: str, pattern: str, entries: int) -> None:
    with transaction.atomic():
        if client := claims.locked(claimed):
            client.mends[url] = {"like": claimed.examples["like"], "pattern": pattern}
            client.save(update_fields=["mends"])
            mark_unread(client, [url])
            save_answer(claimed, {"page": url, "entries": entries})


def save_answer(claimed: Client, answer: dict[str, Any]) -> None:
    claims.held(claimed).update(examples={"answer": answer, "given": claimed.examples})


def take_answer(client: Client) -> dict[str, Any]:
    """Return and clear the poll's answer: the `page` and its count of `entries`, or a `problem`."""
    own = Client.objects.filter(pk=client.pk)
    examples = own.values_list("examples", flat=True).first() or {}
    own.update(examples={})
    return dict(examples.get("answer") or {"problem": "its site could not be read just now"})


def undo_mends(client: Client, url: str | None = None) -> list[str]:
    """Remove the mend of one page, or of all. Returns the pages' URLs."""
    key = None if url is None else page_key(checked_urls([url])[0])
    with transaction.atomic():
        client = claims.take_back(client)
        if not (undone := [page for page in client.mends if key in (None, page_key(page))]):
            mended = f"; its mended pages are {', '.join(client.mends)}" if client.mends else ""
            raise BadInput(f"{client.name} has no mend{f' of {url}' if url else ''}{mended}")
        client.mends = {page: mend for page, mend in client.mends.items() if page not in undone}
        client.examples = {}
        client.save(update_fields=["mends", "examples"])
        mark_unread(client, undone, may_be_empty=True)
    return undone
