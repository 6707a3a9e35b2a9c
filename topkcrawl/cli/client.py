"""topkcrawl client: keep clients, poll them, and show their entries and what changed."""

import argparse
from collections.abc import Callable
from pkgutil import resolve_name

from topkcrawl.cli import command_parser
from topkcrawl.cli.stored import opened_store

KIND = "mall, news, hospital or other"
AREA = 'as in Pune, "Paris, Texas" or a GeoNames id'
URL = "a home page, section, news feed or iCalendar file"
LIKE = "the title of an entry, as the page has it; best twice, for its first and last"


def main(argv: list[str]) -> int:
    options = _parser().parse_args(argv)
    with opened_store() as config:
        resolve_name(f"topkcrawl.cli.clients.{options.action}")(options, config)
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = command_parser("client")
    names = "{add,list,edit,mend,remove,poll,entries,changes}"
    actions = parser.add_subparsers(required=True, metavar=names)

    def action(name: str, function: str, summary: str) -> argparse.ArgumentParser:
        own = actions.add_parser(name, help=summary)
        own.set_defaults(action=function)
        return own

    add = action("add", "managing:add", "have the bots read an organisation's site").add_argument
    add("--name", required=True, help="as it is shown; no two in one area, whatever their case")
    add("--kind", required=True, help=KIND)
    add("--area", required=True, metavar="CITY", help=AREA)
    add("--url", required=True, action="extend", nargs="+", help=URL)
    add("--like", action="append", default=[], metavar="TITLE", help=LIKE)

    add = action("list", "showing:clients", "show each client's health").add_argument
    add("--json", action="store_true", help="print one JSON line a client")

    add = action("edit", "managing:edit", "change a client, and keep its entries").add_argument
    add("name")
    add("--in", dest="within", metavar="CITY", help="its area today, if it has a namesake")
    add("--name", dest="new_name", metavar="NAME", help="its new name")
    add("--kind", help=KIND)
    add("--area", metavar="CITY", help=f"its new area, {AREA}")
    add("--url", action="extend", nargs="+", help="in place of all its URLs")
    add("--add-url", action="extend", nargs="+", default=[], metavar="URL", help=URL)
    add("--like", action="append", default=[], metavar="TITLE", help=LIKE)

    mend = action("mend", "managing:mend", "put a misread page right with example titles")
    mend.add_argument("name")
    either = mend.add_mutually_exclusive_group(required=True).add_argument
    either("--like", action="append", metavar="TITLE", help=LIKE)
    either("--undo", action="store_true", help="forget the mend of --url, or all of them")
    mend.add_argument("--url", help="which of its pages (default: the one with those titles)")
    _add_area(mend.add_argument)

    add = action("remove", "managing:remove", "drop a client and its entries").add_argument
    add("name")
    _add_area(add)

    add = action("poll", "managing:poll", "read the clients' sites once, now").add_argument
    add("names", nargs="*", metavar="NAME", help="default: every active client")
    _add_area(add)

    add = action("entries", "showing:entries", "show what is on the clients' sites").add_argument
    add("--json", action="store_true", help="print one JSON line an entry")
    add("--client", metavar="NAME", help="only this client's")
    add("--all", action="store_true", help="retired and hidden entries too")
    _add_area(add)

    add = action("changes", "showing:changes", "show what came, changed and went").add_argument
    add("--json", action="store_true", help="print one JSON line a change")
    add("--client", metavar="NAME", help="only this client's")
    add("--since", metavar="T", help="an age (7d, 12h) or an ISO date or time")
    _add_area(add)
    return parser


def _add_area(add: Callable[..., argparse.Action]) -> None:
    add("--area", "--in", metavar="CITY", help="only in this area; it tells namesakes apart")
