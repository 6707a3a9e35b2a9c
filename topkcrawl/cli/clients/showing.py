"""Shows clients' health, their entries, and what changed in those."""

import argparse
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db.models import QuerySet

from topkcrawl.api.moments import read_moment
from topkcrawl.cli import print_fields
from topkcrawl.config import Config
from topkcrawl.exporters.terminal import write_json_line
from topkcrawl.local.clients import registry
from topkcrawl.local.clients.changes import describe_changes, entry_change_in_words, entry_changes
from topkcrawl.local.clients.models import Client, Entry
from topkcrawl.local.clients.overview import describe_clients, describe_entries, live_entries
from topkcrawl.local.clients.results import local_time
from topkcrawl.messages import printable
from topkcrawl.schedules.runs import has_daemon

Shown = dict[str, Any]

NO_CLIENTS = "No clients. Add one: topkcrawl client add --name N --kind K --area CITY --url U"
NO_DAEMON = "No daemon is running: start `topkcrawl daemon`, or run `topkcrawl client poll`."
WHEN_EMPTY = (
    "Give the page that lists its entries with `topkcrawl client edit NAME --url U`, "
    "or two of their titles with `topkcrawl client mend NAME --like A --like B`."
)
AGE_UNITS = {"d": 86_400, "h": 3600, "min": 60}
SIGNS = {"new": "+", "edited": "~", "retired": "-", "revived": "+"}


def clients(options: argparse.Namespace, config: Config) -> None:
    described = list(describe_clients())
    if options.json:
        for shown in described:
            write_json_line(shown)
        return
    for shown in described:
        until = shown["waiting_until"]
        rows = {
            "urls": ", ".join(shown["urls"]),
            "health": _health(shown),
            "to do": WHEN_EMPTY if shown["health"] == "empty" else "",
            "waiting": until and f"the site has asked us to wait until {local_time(until)}",
            "mended": ", ".join(mend["url"] for mend in shown["mends"]),
            "entries": str(shown["entries"]),
            "lists": str(shown["lists"] or ""),
            "last poll": _local(shown["last_poll"]) or "none",
            "next poll": _local(shown["next_poll"]),
        }
        print_fields(f"{shown['name']}: {shown['kind']} in {shown['area']}", rows)
    if not described:
        print(NO_CLIENTS)
    elif not has_daemon():
        print(NO_DAEMON)


def entries(options: argparse.Namespace, config: Config) -> None:
    found = Entry.objects.all() if options.all else live_entries()
    found = found.filter(client__in=_chosen(options))
    if options.json:
        for shown in describe_entries(found):
            write_json_line(shown)
        return
    labels = _labels()
    for client, own in groupby(describe_entries(found), key=itemgetter("client", "area_id")):
        print(labels.get(client, client[0]), *map(_entry_lines, own), "", sep="\n")
    if not found.exists():
        print("No entries. `topkcrawl client list` shows each client's health.")


def changes(options: argparse.Namespace, config: Config) -> None:
    since = None if options.since is None else read_moment(options.since, "--since")
    found = entry_changes(_chosen(options), since, first_readings=True)
    if options.json:
        for shown in describe_changes(found):
            write_json_line(shown)
        return
    labels = _labels()
    for key, own in groupby(describe_changes(found), key=itemgetter("at", "client", "area_id")):
        lines = (f"  {printable(line)}" for line in _change_lines(own))
        print(f"{local_time(key[0])} {labels.get(key[1:], key[1])}", *lines, "", sep="\n")
    if not found.exists():
        print("No changes. `topkcrawl client list` shows each client's last poll.")


def _chosen(options: argparse.Namespace) -> QuerySet[Client]:
    if options.client is None:
        return registry.clients_in(options.area)
    return Client.objects.filter(pk=registry.client_named(options.client, options.area).pk)


def _labels() -> dict[tuple[str, int], str]:
    return {(client.name, client.area): registry.label(client) for client in Client.objects.all()}


def _change_lines(rows: Iterable[Shown]) -> Iterator[str]:
    first = []
    for row in rows:
        if row["first_reading"]:
            first.append(row["kind"])
        else:
            yield f"{SIGNS[row['kind']]} {row['title']} {entry_change_in_words(row)}"
    if first:
        counts = (f"{first.count(kind)} {kind}" for kind in SIGNS if kind in first)
        yield f"… first reading: {', '.join(counts)}"


def _entry_lines(shown: Shown) -> str:
    notes = [
        " to ".join(filter(None, dict.fromkeys([shown["date"], shown["ends"]])))
        if shown["date"]
        else shown["ends"] and f"until {shown['ends']}",
        shown["retired_at"] and "retired",
        shown["hidden"] and "hidden",
        shown["stale"] and f"last confirmed {_age(shown['age_seconds'])} ago",
    ]
    note = ", ".join(filter(None, notes))
    title = printable(shown["title"]) + (f" ({note})" if note else "")
    details = ", ".join(f"{name}: {text}" for name, text in shown["details"].items())
    below = (f"\n  {'':<10} {printable(text)}" for text in (details, shown["url"]) if text)
    return f"  {shown['kind']:<10} {title}{''.join(below)}"


def _health(shown: Shown) -> str:
    words = {
        "new": "not polled yet",
        "down": f"down since {_local(shown['down_since'])}: {shown['problem']}",
        "empty": shown["problem"],
        "partial": f"partly read; {shown['problem']}",
    }
    return words.get(shown["health"]) or str(shown["health"])


def _age(seconds: int) -> str:
    whole = (f"{seconds // size} {unit}" for unit, size in AGE_UNITS.items() if seconds >= size)
    return next(whole, f"{seconds} s")


def _local(stamp: str | None) -> str:
    return local_time(stamp) if stamp else ""
