"""Records for tests of the store."""

from tests.helpers.records import record
from topkcrawl.records import RankedList


def ranked(*arguments, **fields):
    return RankedList.from_dict(record(*arguments, **fields))


def save_record(given, *arguments, **options):
    """Saves a record that is given as JSON to the open store."""
    from topkcrawl.store import saving

    return saving.save_record(RankedList.from_dict(given), *arguments, **options)


def migrate_again_from(migration):
    """Takes the store back to that migration, and upgrades it as opening it does."""
    from django.core.management import call_command

    from topkcrawl.store.models import Address, Version
    from topkcrawl.store.rebuild import rebuild_due

    for table in (Address, Version):
        table.objects.update(extractor="1")  # the releases' column holds a number
    call_command("migrate", "store", migration, verbosity=0)
    call_command("migrate", verbosity=0)
    rebuild_due()


def recorded():
    from topkcrawl.store.history import changes

    return [(c.kind, c.name, c.old, c.new) for _, batch in changes(None, None) for c in batch]


def kept():
    from topkcrawl.store.lists import versions

    return [[item["name"] for item in version["items"]] for _, version in versions()]
