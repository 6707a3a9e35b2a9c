"""topkcrawl prune: drop old versions and long-retired entries from the store."""

from topkcrawl.api.moments import read_moment
from topkcrawl.cli import command_parser
from topkcrawl.cli.stored import opened_store
from topkcrawl.errors import BadInput
from topkcrawl.messages import counted

DEFAULT_AGE = "90d"


def main(argv: list[str]) -> int:
    parser = command_parser("prune")
    add = parser.add_argument
    add(
        "--older-than", metavar="T", help=f"an age or a date (default: {DEFAULT_AGE} unless --keep)"
    )
    add("--keep", type=int, metavar="N", help="always keep each list's newest N (default: 1)")
    add("--dry-run", action="store_true", help="only count")
    options = parser.parse_args(argv)
    if options.keep is not None and options.keep < 1:
        raise BadInput("--keep must be 1 or more: a list's current version always stays")
    age = options.older_than or (None if options.keep else DEFAULT_AGE)
    before = read_moment(age, "--older-than") if age else None
    with opened_store():
        from topkcrawl.local.clients.changes import prune_entries
        from topkcrawl.store.history import prune

        dropped = prune(before, options.keep or 1, dry_run=options.dry_run)
        entries = prune_entries(before, dry_run=options.dry_run) if before else 0
    what = counted(dropped, "old version")
    what += f" and {entries:,} retired {'entry' if entries == 1 else 'entries'}" if entries else ""
    print(f"{'Would drop' if options.dry_run else 'Dropped'} {what}")
    return 0
