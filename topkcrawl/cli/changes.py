"""topkcrawl changes: what moved in the stored lists."""

import sys

from topkcrawl.api.moments import read_moment
from topkcrawl.cli import command_parser
from topkcrawl.cli.stored import if_store_is_empty, opened_store
from topkcrawl.errors import BadInput
from topkcrawl.exporters.terminal import write_json_line
from topkcrawl.messages import counted, printable
from topkcrawl.records import heading_of
from topkcrawl.sources.inputs import typed_url_or_error
from topkcrawl.store.wording import READ_DIFFERENTLY, in_words


def main(argv: list[str]) -> int:
    parser = command_parser("changes")
    add = parser.add_argument
    add("--json", action="store_true", help="one JSON line a change")
    add("--since", metavar="T", help="an age (7d, 12h) or an ISO date or time")
    add("--url", metavar="U", help="only the lists at this address")
    add("--item", metavar="NAME", help="only this item, under any of its names")
    options = parser.parse_args(argv)
    since = read_moment(options.since, "--since") if options.since else None
    url = options.url
    if url and not url.startswith("file:"):
        url = typed_url_or_error(url)
    with opened_store():
        from topkcrawl.store.entities.aliases import current_aliases
        from topkcrawl.store.entities.lookup import Entities
        from topkcrawl.store.history import change_as_json, changes, read_differently
        from topkcrawl.store.lists import lists_at

        if url and not lists_at(url).exists():
            raise BadInput(f"the store has no list at {url}")
        current_aliases()
        if options.item is not None and not Entities().named(options.item):
            print(f'No stored list has or had "{printable(options.item)}".', file=sys.stderr)
            return 0
        total = 0
        for stored, batch in changes(url, since, options.item):
            rows = list(map(change_as_json, batch))
            total += len(rows)
            if options.json:
                for row in rows:
                    write_json_line(row)
            else:
                print(printable(f"{rows[0]['at']} {heading_of(rows[0])} <{stored.url}>"))
                lines = in_words(rows, batch[0].version.parsed())
                print(*(f"  {printable(line)}" for line in lines), "", sep="\n")
        if not options.json:
            if not total:
                none = f"No changes, in {counted(lists_at(url).count(), 'list')}"
                print(if_store_is_empty().lstrip() or none, file=sys.stderr)
            for version in read_differently(url, since):
                note = f"{READ_DIFFERENTLY}: {version.at:%Y-%m-%d %H:%M} UTC, {version.list.url}"
                print(printable(note), file=sys.stderr)
            for stored in lists_at(url).exclude(stale_since=None).order_by("stale_since"):
                stale = f"Stale since {stored.stale_since:%Y-%m-%d %H:%M} UTC: {stored.url}"
                stale += f", “{section}”" if (section := stored.record.section) else ""
                print(printable(f"{stale} ({stored.stale_reason})"), file=sys.stderr)
    return 0
