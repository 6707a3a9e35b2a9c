"""topkcrawl item: where one item stands in the stored lists."""

import sys
from collections.abc import Iterator
from typing import Any

from topkcrawl.cli import command_parser
from topkcrawl.cli.stored import if_store_is_empty, opened_store
from topkcrawl.errors import BadInput
from topkcrawl.exporters.terminal import write_json_line
from topkcrawl.messages import counted, printable
from topkcrawl.records import heading_of, shown_rank
from topkcrawl.store.wording import place_in_words

Row = dict[str, Any]
MAX_LINES = 20  # under one heading


def main(argv: list[str]) -> int:
    parser = command_parser("item")
    parser.add_argument(
        "name", nargs="+", metavar="NAME", help="any of its names, its id, or a brand"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON line")
    options = parser.parse_intermixed_args(argv)
    if not (name := " ".join(options.name).strip()):
        raise BadInput("the name is empty")
    with opened_store():
        from topkcrawl.store.entities.aliases import current_aliases
        from topkcrawl.store.entities.standing import standing

        current_aliases()
        if not (found := standing(name)):
            print(
                f'No stored list has or had "{printable(name)}".{if_store_is_empty()}',
                file=sys.stderr,
            )
        elif options.json:
            write_json_line(found)
        else:
            print(*_in_words(found), sep="\n")
    return 0


def _in_words(found: Row) -> Iterator[str]:
    if found["entity"]:
        count = len(found["lists"])
        where = f"is on {counted(count, 'list') if count else 'no list now'}"
    else:
        lists = {row["list_id"] for item in found["items"] for row in item["lists"]}
        where = f"has {counted(len(found['items']), 'item')} on {counted(len(lists), 'list')}"
    yield printable(f"{found['name']} {where}")
    if others := [name for name in found["names"] if name != found["name"]]:
        yield printable(f"Also named {'; '.join(others[:MAX_LINES])}")
    sections = {
        "Lists": list(map(_place, found["lists"])),
        "Items of this brand": [
            f"{item['name']}{_price(row)}, {_place(row)}"
            for item in found["items"]
            for row in item["lists"]
        ],
        "Dropped from": [
            f"{row['at'][:10]}: {_source(row)}, from #{row['last_rank']}"
            for row in found["dropped"]
        ],
        "Share": [
            f"{row['share']:.0%}, {row['holding']} of {row['lists']}: {row['topic']}"
            for row in found["topics"]
        ],
        "Missing from": [_source(row) for topic in found["topics"] for row in topic["missing"]],
        "Rivals": [
            f"{row['name']}: on {row['lists']} of its lists, ahead on {row['ahead']}"
            for row in found["rivals"]
        ],
        "Prices": [f"{row['text']}: {_source(row)}" for row in found["prices"]],
        "Awards": [f"{row['text']}: {_source(row)}" for row in found["awards"]],
        "History, newest first": list(map(_point, found["history"][::-1])),
        "Others of this name": [
            f"{row['entity']}: {row['name']}, in {heading_of(row)}" for row in found["namesakes"]
        ],
    }
    for heading, lines in sections.items():
        if lines:
            yield from ("", heading, *(f"  {printable(line)}" for line in lines[:MAX_LINES]))
        if len(lines) > MAX_LINES:
            yield f"  … {len(lines) - MAX_LINES} more, which --json gives"


def _source(row: Row) -> str:
    return f"{heading_of(row)} <{row['url']}>"


def _place(row: Row) -> str:
    return f"{place_in_words(row)}: {_source(row)}{' (stale)' if row['stale'] else ''}"


def _point(row: Row) -> str:
    place = f"#{shown_rank(row)} {row['name']}" if row["rank"] else "left"
    return f"{row['at'][:10]}: {place}{_price(row)}: {_source(row)}"


def _price(row: Row) -> str:
    return f", {row['price']}" if row["price"] else ""
