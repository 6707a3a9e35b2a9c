"""topkcrawl search: the stored lists that answer a query."""

import argparse
import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.text import Text

from topkcrawl.api.store_calls import MAX_LIMIT
from topkcrawl.cli import command_parser
from topkcrawl.cli.consensus import consensus_writer, show_consensus
from topkcrawl.cli.selection import add_selection_arguments, selecting
from topkcrawl.cli.stored import if_store_is_empty, opened_store
from topkcrawl.errors import BadInput
from topkcrawl.exporters.terminal import show, write_json_line
from topkcrawl.messages import printable
from topkcrawl.records import heading_of, shown_rank


def main(argv: list[str]) -> int:
    options = _parse(argv)
    query = " ".join(options.query).strip()
    if not query:
        raise BadInput('the query is empty; try "top 5 restaurants in Pune"')
    if not 1 <= options.limit <= MAX_LIMIT:
        raise BadInput(f"--limit takes a number from 1 to {MAX_LIMIT}")
    if options.output and (options.json or not options.consensus):
        raise BadInput("-o writes the table of --consensus; for lists, use export --query")
    write = consensus_writer(options.output) if options.output else None
    with opened_store(), selecting(options) as selection, _answering_first(options):
        from topkcrawl.search.consensus import find_consensus
        from topkcrawl.search.query import read_query
        from topkcrawl.search.wishes import unmet_wishes, wishes_in_words

        asked = query, options.limit, options.near
        if options.consensus and (consensus := find_consensus(*asked, selection)):
            (write or (write_json_line if options.json else show_consensus))(consensus)
            return 0
        hits, near_misses = selection.search(*asked)
        for hit in hits:
            (write_json_line if options.json else _show_hit)(hit.to_dict())
        if unmet := unmet_wishes(read_query(query, options.near), hits):
            print(printable(wishes_in_words(unmet)), file=sys.stderr)
        if not hits:
            _say_none(query, options)
        if near_misses and not options.json:
            _show_near_misses([hit.record for hit in near_misses])
    return int(bool(write))


def _answering_first(options: argparse.Namespace) -> AbstractContextManager[None]:
    """A table for a file is worth the wait."""
    from topkcrawl.search.model import sentence_model

    return nullcontext() if options.output else sentence_model().answering_first()


def _say_none(query: str, options: argparse.Namespace) -> None:
    is_narrowed = options.site or options.exclude_site or options.since
    among = " among the chosen sites and dates" if is_narrowed else ""
    print(f'No lists match "{printable(query)}"{among}.{if_store_is_empty()}', file=sys.stderr)


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = command_parser("search")
    add = parser.add_argument
    add("query", nargs="+", metavar="QUERY", help='"top 5 restaurants in Pune", or an item\'s name')
    add("--json", action="store_true", help="print one record a line, best first")
    add("--consensus", action="store_true", help="merge the lists into one ranking")
    add("--limit", type=int, default=20, metavar="N", help="find at most N lists (default: 20)")
    add("--near", action="append", default=[], metavar="PLACE", help="put its lists first")
    formats = "with --consensus: .csv, .parquet, .xlsx, .md, .html or .jsonl"
    add("-o", "-O", "--output", type=Path, metavar="FILE", help=formats)
    add_selection_arguments(parser)
    return parser.parse_intermixed_args(argv)


def _text(value: object, style: str = "") -> Text:
    return Text(printable(str(value)), style)


def _show_near_misses(records: list[dict[str, Any]]) -> None:
    print("Near misses, which may not be what you asked for:", file=sys.stderr)
    for record in records:
        print(f"  {printable(heading_of(record))}  {printable(record['url'])}", file=sys.stderr)


def _show_hit(record: dict[str, Any]) -> None:
    console = Console(soft_wrap=True)
    record = record | {"title": heading_of(record), "section": None}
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
