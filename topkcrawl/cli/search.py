"""topkcrawl search: the stored lists that answer a query."""

import argparse
import sys
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from topkcrawl.api.store_calls import MAX_LIMIT
from topkcrawl.cli import command_parser
from topkcrawl.cli.stored import opened_store
from topkcrawl.errors import BadInput
from topkcrawl.exporters.terminal import show, write_json_line
from topkcrawl.messages import printable
from topkcrawl.records import shown_rank
from topkcrawl.store.wording import agreement_in_words


def main(argv: list[str]) -> int:
    options = _parse(argv)
    query = " ".join(options.query).strip()
    if not query:
        raise BadInput('the query is empty; try "top 5 restaurants in Pune"')
    if not 1 <= options.limit <= MAX_LIMIT:
        raise BadInput(f"--limit takes a number from 1 to {MAX_LIMIT}")
    with opened_store():
        from topkcrawl.search.consensus import merge
        from topkcrawl.search.matching import search_results
        from topkcrawl.search.query import BadQuery
        from topkcrawl.store.models import StoredList

        try:
            hits, near_misses = search_results(query, options.limit, options.near)
        except BadQuery as error:
            raise BadInput(str(error)) from None
        if not hits:
            why = "" if StoredList.objects.exists() else " The store is empty."
            print(f'No lists match "{printable(query)}".{why}', file=sys.stderr)
            if near_misses and not options.json:
                _show_near_misses([hit.record for hit in near_misses])
        elif options.consensus:
            (write_json_line if options.json else show_consensus)({"query": query} | merge(hits))
        else:
            for hit in hits:
                (write_json_line if options.json else _show_hit)(hit.to_dict())
    return 0


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = command_parser("search")
    add = parser.add_argument
    add("query", nargs="+", metavar="QUERY", help='"top 5 restaurants in Pune", or an item\'s name')
    add("--json", action="store_true", help="print one record a line, best first")
    add("--consensus", action="store_true", help="merge the lists into one ranking")
    add("--limit", type=int, default=20, metavar="N", help="find at most N lists (default: 20)")
    add("--near", action="append", default=[], metavar="PLACE", help="put its lists first")
    return parser.parse_intermixed_args(argv)


def _text(value: object, style: str = "") -> Text:
    return Text(printable(str(value)), style)


def show_consensus(consensus: dict[str, Any]) -> None:
    lists, console = consensus["lists"], Console()
    numbers = {each["list_id"]: number for number, each in enumerate(lists, 1)}
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    table.add_column("#", justify="right")
    table.add_column("Name", overflow="fold")
    table.add_column("Rank in each source")
    for item in consensus["items"]:
        ranks = ", ".join(f"[{numbers[s['list_id']]}] {_rank(s)}" for s in item["sources"])
        table.add_row(*map(_text, (item["rank"], item["name"], ranks)))
    if consensus["items"]:
        console.print(table)
        console.print()
    console.print(_text(agreement_in_words(consensus)), soft_wrap=True, end="\n\n")
    for number, each in enumerate(lists, 1):
        note = " (alphabetical)" if each["alphabetical"] else ""
        console.print(_text(f"[{number}] {each['title']}{note}  {each['url']}"), soft_wrap=True)


def _rank(source: dict[str, Any]) -> str:
    return "listed" if source["alphabetical"] else f"#{shown_rank(source)}"


def _show_near_misses(records: list[dict[str, Any]]) -> None:
    print("Near misses, which may not be what you asked for:", file=sys.stderr)
    for record in records:
        print(f"  {printable(record['title'])}  {printable(record['url'])}", file=sys.stderr)


def _show_hit(record: dict[str, Any]) -> None:
    console = Console(soft_wrap=True)
    if record["stale"]:
        record = record | {"title": f"{record['title']} (stale since {record['stale_since']})"}
    if match := record["match"]:
        place = f"#{shown_rank(match)}"
        if record["complete"]:
            place += f" of {max(len(record['items']), *map(shown_rank, record['items']))}"
        console.print(_text(f"{match['name']} is {place} in {record['title']}", "bold"))
        console.print(_text(record["url"], "dim"), end="\n\n")
    else:
        show(record, "tables")
