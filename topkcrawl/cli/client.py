"""topkcrawl client: add, list, remove and poll clients, and show their entries."""

import argparse
import signal
from datetime import datetime
from itertools import groupby
from typing import Any

from topkcrawl.cli import command_parser
from topkcrawl.cli.stored import opened_store
from topkcrawl.config import Config, check_settings, project_settings
from topkcrawl.exporters.terminal import write_json_line
from topkcrawl.messages import printable

NO_CLIENTS = "No clients. Add one: topkcrawl client add --name N --kind K --area CITY --url U"
NO_DAEMON = "No daemon is running: start `topkcrawl daemon`, or run `topkcrawl client poll`."
AGE_UNITS = {"d": 86_400, "h": 3600, "min": 60}


def main(argv: list[str]) -> int:
    options = _parser().parse_args(argv)
    with opened_store() as config:
        options.action(options, config)
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = command_parser("client")
    actions = parser.add_subparsers(required=True, metavar="{add,list,remove,poll,entries}")

    add = actions.add_parser("add", help="have the bots read an organisation's site")
    add.add_argument("--name", required=True, help="as it is shown; case does not tell two apart")
    add.add_argument("--kind", required=True, help="mall, news, hospital or other")
    add.add_argument(
        "--area", required=True, metavar="CITY", help='as in Pune, "Paris, Texas" or a GeoNames id'
    )
    add.add_argument(
        "--url", required=True, action="extend", nargs="+", help="a home page, section or news feed"
    )
    add.set_defaults(action=_add)

    show = actions.add_parser("list", help="show each client's health")
    show.add_argument("--json", action="store_true", help="print one JSON line a client")
    show.set_defaults(action=_list)

    remove = actions.add_parser("remove", help="drop a client and its entries")
    remove.add_argument("name")
    remove.set_defaults(action=_remove)

    poll = actions.add_parser("poll", help="read the clients' sites once, now")
    poll.add_argument("names", nargs="*", metavar="NAME", help="default: every active client")
    poll.set_defaults(action=_poll)

    entries = actions.add_parser("entries", help="show what is on the clients' sites")
    entries.add_argument("--json", action="store_true", help="print one JSON line an entry")
    entries.add_argument("--client", metavar="NAME", help="only this client's")
    entries.add_argument("--all", action="store_true", help="retired and hidden entries too")
    entries.set_defaults(action=_entries)
    return parser


def _add(options: argparse.Namespace, config: Config) -> None:
    from topkcrawl.clients.registry import add_client, one_area
    from topkcrawl.schedules.runs import has_daemon

    area = one_area(options.area)
    client = add_client(options.name, options.kind, area, options.url, trusted=True)
    print(f"Added {client.name} ({client.kind}) in {client.area_name}.")
    if not has_daemon():
        print(NO_DAEMON)


def _list(options: argparse.Namespace, config: Config) -> None:
    from topkcrawl.clients.overview import describe_clients
    from topkcrawl.schedules.runs import has_daemon

    clients = list(describe_clients())
    if options.json:
        for shown in clients:
            write_json_line(shown)
        return
    for shown in clients:
        rows = {
            "urls": ", ".join(shown["urls"]),
            "health": _health(shown),
            "entries": str(shown["entries"]),
            "lists": str(shown["lists"] or ""),
            "last poll": _local(shown["last_poll"]) or "none",
            "next poll": _local(shown["next_poll"]),
        }
        lines = [f"  {label:<10} {printable(text)}" for label, text in rows.items() if text]
        print(f"{shown['name']}: {shown['kind']} in {shown['area']}", *lines, "", sep="\n")
    if not clients:
        print(NO_CLIENTS)
    elif not has_daemon():
        print(NO_DAEMON)


def _remove(options: argparse.Namespace, config: Config) -> None:
    from topkcrawl.clients.registry import client_named, remove_client

    remove_client(client := client_named(options.name))
    print(f"Removed {client.name} and its entries.")


def _poll(options: argparse.Namespace, config: Config) -> None:
    from topkcrawl.clients import claims, supervisor
    from topkcrawl.clients.registry import client_named

    check_settings(project_settings())
    clients = [client_named(name) for name in options.names] or list(claims.active())
    if not clients:
        print("No active clients to poll; see `topkcrawl client list`.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    supervisor.poll_now(clients, config, lambda result: print(printable(str(result)), flush=True))


def _entries(options: argparse.Namespace, config: Config) -> None:
    from topkcrawl.clients.models import Entry
    from topkcrawl.clients.overview import describe_entries, live_entries
    from topkcrawl.clients.registry import client_named

    entries = Entry.objects.all() if options.all else live_entries()
    if options.client is not None:
        entries = entries.filter(client=client_named(options.client))
    if options.json:
        for shown in describe_entries(entries):
            write_json_line(shown)
        return
    for name, own in groupby(describe_entries(entries), key=lambda shown: shown["client"]):
        print(name, *map(_entry_lines, own), "", sep="\n")
    if not entries.exists():
        print("No entries. `topkcrawl client list` shows each client's health.")


def _entry_lines(shown: dict[str, Any]) -> str:
    notes = [
        " to ".join(filter(None, [shown["date"], shown["ends"]]))
        if shown["date"]
        else shown["ends"] and f"until {shown['ends']}",
        shown["retired_at"] and "retired",
        shown["hidden"] and "hidden",
        shown["stale"] and f"last confirmed {_age(shown['age_seconds'])} ago",
    ]
    note = ", ".join(filter(None, notes))
    title = printable(shown["title"]) + (f" ({note})" if note else "")
    return f"  {shown['kind']:<10} {title}\n  {'':<10} {printable(shown['url'])}"


def _health(shown: dict[str, Any]) -> str:
    words = {
        "new": "not polled yet",
        "down": f"down since {_local(shown['down_since'])}: {shown['problem']}",
        "partial": f"partly read; {shown['problem']}",
    }
    return words.get(shown["health"]) or str(shown["health"])


def _age(seconds: int) -> str:
    whole = (f"{seconds // size} {unit}" for unit, size in AGE_UNITS.items() if seconds >= size)
    return next(whole, f"{seconds} s")


def _local(stamp: str | None) -> str:
    moment = datetime.fromisoformat(stamp) if stamp else None
    return f"{moment.astimezone():%a %Y-%m-%d %H:%M:%S %Z}" if moment else ""
