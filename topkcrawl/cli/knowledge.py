"""topkcrawl knowledge: the pairs on which stored lists agree, as a file for TOPK_KNOWLEDGE."""

import sys
from io import StringIO
from pathlib import Path

from topkcrawl.cli import command_parser
from topkcrawl.cli.stored import opened_store
from topkcrawl.errors import BadInput, print_error
from topkcrawl.extraction.knowledge.agreed import MIN_SITES, agreed_pairs
from topkcrawl.extraction.knowledge.pairs import write_pairs
from topkcrawl.files.atomic import atomic_write, check_writable
from topkcrawl.messages import counted
from topkcrawl.urls import site_of


def main(argv: list[str]) -> int:
    parser = command_parser("knowledge")
    add = parser.add_argument
    add("-o", "-O", "--output", default="-", metavar="FILE", help="write here, replacing the file")
    sites = f"how many sites must list a name under a concept (default: {MIN_SITES})"
    add("--min-sites", type=int, default=MIN_SITES, metavar="N", help=sites)
    options = parser.parse_args(argv)
    if options.min_sites < 1:
        raise BadInput("--min-sites must be 1 or more")
    path = None if options.output == "-" else Path(options.output)
    if path:
        check_writable(path)
    with opened_store():
        from topkcrawl.store.lists import current_records, lists_at

        lists = lists_at(None).count()
        records = ((site_of(record["url"]), record) for record in current_records())
        pairs = agreed_pairs(records, options.min_sites)
    if not pairs:  # TOPK_KNOWLEDGE would refuse an empty file
        agreeing = counted(options.min_sites, "site")
        print_error(
            f"no pair is on {agreeing}, in {counted(lists, 'stored list')}; nothing written"
        )
        return 1
    write_pairs(text := StringIO(), pairs)
    if path:
        with atomic_write(path) as draft:
            draft.write_bytes(text.getvalue().encode())
    else:
        sys.stdout.buffer.write(text.getvalue().encode())
    print(f"{counted(len(pairs), 'pair')} from {counted(lists, 'list')}", file=sys.stderr)
    return 0
