"""topkcrawl remove: delete the lists at an address from the store."""

from topkcrawl.cli import command_parser
from topkcrawl.cli.stored import opened_store
from topkcrawl.errors import BadInput
from topkcrawl.messages import counted, printable
from topkcrawl.sources.inputs import typed_url_or_error


def main(argv: list[str]) -> int:
    parser = command_parser("remove")
    parser.add_argument("url", metavar="URL", help="the address of the lists' page")
    parser.add_argument("--dry-run", action="store_true", help="only name the lists")
    options = parser.parse_args(argv)
    url = options.url if options.url.startswith("file:") else typed_url_or_error(options.url)
    with opened_store():
        from topkcrawl.store.hiding import delete
        from topkcrawl.store.lists import lists_at

        lists = lists_at(url, with_unseen=True)
        if not (titles := list(lists.values_list("title", flat=True))):
            raise BadInput(f"the store has no list at {url}")
        if not options.dry_run:
            delete(lists)
    print(f"{'Would remove' if options.dry_run else 'Removed'} {counted(len(titles), 'list')}:")
    print(*(f"  {printable(title)}" for title in titles), sep="\n")
    return 0
