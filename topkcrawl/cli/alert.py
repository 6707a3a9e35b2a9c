"""topkcrawl alert: add, list, remove, test and send alerts."""

import argparse
import signal
from typing import TYPE_CHECKING

from topkcrawl.cli import command_parser, print_fields
from topkcrawl.cli.stored import opened_store
from topkcrawl.errors import print_error
from topkcrawl.exporters.terminal import write_json_line
from topkcrawl.extras import require
from topkcrawl.messages import printable
from topkcrawl.urls import masked_target

if TYPE_CHECKING:
    from topkcrawl.alerts.models import Alert


def main(argv: list[str]) -> int:
    # argparse quotes what it refuses, so it first tries the arguments without their secrets.
    _parser().parse_args(list(map(_masked_argument, argv)))
    options = _parser().parse_args(argv)
    require("server", "apprise")
    with opened_store():
        status: int = options.action(options)
    return status


def _masked_argument(argument: str) -> str:
    if ":/" not in argument:
        return argument
    flag, equals, value = argument.partition("=")
    is_flag = flag.startswith("--") and ":/" not in flag
    return flag + equals + masked_target(value) if is_flag else masked_target(argument)


def _parser() -> argparse.ArgumentParser:
    parser = command_parser("alert")
    actions = parser.add_subparsers(required=True, metavar="{add,list,remove,secret,test,send}")

    add = actions.add_parser("add", help="be told of changes, stale lists and failing schedules")
    where = "as in mailtos://USER:PASS@example.com, slack://A/B/C or https://example.com/hook"
    add.add_argument("--to", required=True, metavar="URL", help=where)
    add.add_argument(
        "--secret", metavar="S", help="signs a webhook's posts (default: a random one)"
    )
    add.add_argument("--url", metavar="U", help="only the list at this address")
    add.add_argument("--item", metavar="NAME", help="only what happens to this item")
    add.add_argument("--query", metavar="Q", help="only the lists that this search finds")
    kinds = "only added, removed, moved, price or changed; several may be given"
    add.add_argument("--kind", action="append", default=[], metavar="KIND", help=kinds)
    add.add_argument(
        "--top", type=int, metavar="N", help="only items that are or were in the top N"
    )
    ignore = "leave out this column's changes; may be repeated"
    add.add_argument("--ignore", action="append", default=[], metavar="COLUMN", help=ignore)
    below, drop = "a price that falls below this", "a price that falls by this much, as in 10%%"
    add.add_argument("--price-below", type=amount, metavar="AMOUNT", help=below)
    add.add_argument("--price-drop", type=percentage, metavar="PERCENT", help=drop)

    show = actions.add_parser("list", help="show each alert and its last delivery")
    show.add_argument("--json", action="store_true", help="print one JSON line an alert")
    show.set_defaults(action=_list)

    remove = actions.add_parser("remove", help="drop an alert, with what it has yet to send")
    test = actions.add_parser("test", help="send a test message now")
    secret = actions.add_parser("secret", help="print the secret that signs a webhook's posts")
    for named, action in ((add, _add), (remove, _remove), (secret, _secret), (test, _test)):
        named.add_argument("name")
        named.set_defaults(action=action)

    send = actions.add_parser("send", help="deliver one round, as from cron; 1 if any failed")
    send.set_defaults(action=_send)
    return parser


def amount(text: str) -> float:
    """A number, with or without a currency's sign. argparse names this function in its error."""
    return float(text.strip("$€£¥₹ "))


def percentage(text: str) -> float:
    if not text.endswith("%") and 0 < float(text) < 1:  # 0.1 may mean a tenth
        raise argparse.ArgumentTypeError(f"write {float(text) * 100:g}% or {text}%")
    return float(text.removesuffix("%"))


def _add(options: argparse.Namespace) -> int:
    from topkcrawl.alerts.filters import Filters
    from topkcrawl.alerts.manage import add_alert, describe, watched
    from topkcrawl.store.lists import lists_at

    narrowing = {"url": options.url, "item": options.item, "query": options.query}
    kinds = [kind for given in options.kind for kind in given.split(",")]
    prices = options.price_below, options.price_drop
    filters = Filters.checked(kinds, options.top, options.ignore, *prices)
    alert = add_alert(options.name, options.to, filters=filters, secret=options.secret, **narrowing)
    shown = describe(alert)
    print(printable(f"Added {alert.name}: tells {shown['to']} about {watched(shown)}."))
    if alert.secret and not options.secret:
        print(f"`topkcrawl alert secret {alert.name}` prints the secret that signs its posts.")
    if alert.url and not lists_at(alert.url).exists():
        print("The store has no list at that address yet.")
    print("`topkcrawl daemon` and `topkcrawl serve` deliver; so does `topkcrawl alert send`.")
    return 0


def _list(options: argparse.Namespace) -> int:
    from topkcrawl.alerts.manage import list_alerts, watched

    alerts = list_alerts()
    for shown in alerts:
        if options.json:
            write_json_line(shown)
            continue
        rows = {
            "to": shown["to"],
            "watches": watched(shown),
            "last sent": shown["delivered_at"] or "never",
            "failing": shown["error"],
        }
        print_fields(shown["name"], rows)
    if not alerts and not options.json:
        print("No alerts. Add one: topkcrawl alert add NAME --to URL")
    return 0


def _remove(options: argparse.Namespace) -> int:
    from topkcrawl.alerts.manage import remove_alert

    remove_alert(options.name)
    print(f"Removed {options.name}.")
    return 0


def _secret(options: argparse.Namespace) -> int:
    from topkcrawl.alerts.manage import secret_of

    print(secret_of(options.name))
    return 0


def _test(options: argparse.Namespace) -> int:
    from topkcrawl.alerts.manage import send_test

    if error := send_test(options.name):
        print_error(f"{options.name}: not delivered: {error}")
        return 1
    print(f"{options.name}: sent a test message")
    return 0


def _send(options: argparse.Namespace) -> int:
    """Delivers one round. With nothing to send it prints nothing, since cron would mail that."""
    from topkcrawl.alerts.delivery import send_round

    errors = []

    def report(alert: "Alert", summary: str, error: str) -> None:
        if error:
            errors.append(error)
            print_error(f"{alert.name}: not delivered, and will be tried again: {error}")
        else:
            print(f"{alert.name}: sent {summary}")

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    send_round(report)
    return 1 if errors else 0
