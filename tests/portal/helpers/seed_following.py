"""Fills a store with lists and clients, and changes them later. Each call is a process."""

from functools import partial

from django.utils import timezone

from tests.helpers.records import record
from tests.portal.helpers.events import happen_in, play
from tests.portal.helpers.seed import MARKUP
from tests.store.records import save_record
from topkcrawl.extraction.knowledge.areas import find_areas
from topkcrawl.records import timestamp

TREES = ["Ash", "Beech", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple", "Oak", "Pine"]
MALLS = {"Pune Mall": "Pune", "Paris Mall": "Paris, Texas"}
SONGS = {"url": "https://example.net/", "title": "Hot Songs", "concept": "Songs"}
happen = partial(happen_in, __name__)


def read_list(names, fields):
    now = {} if "day" in fields else {"fetched_at": timestamp(timezone.now())}
    save_record(record(names, **now | fields))


def read_mall(name, changes):
    """Each change is an entry's title, and the fields of its EntryChange."""
    from topkcrawl.local.clients.models import Client, EntryChange

    client, now = Client.objects.get(name=name), timezone.now()
    fields = {"kind": "offer", "url": client.urls[0], "first_seen": now, "changed_at": now}
    for title, change in changes:
        entry, _ = client.entries.get_or_create(title=title, defaults=fields)
        EntryChange.objects.create(entry=entry, at=now, **{"kind": "new"} | change)


def seed():
    from topkcrawl.local.clients.models import Entry
    from topkcrawl.local.clients.registry import add_client

    for name, place in MALLS.items():
        add_client(name, "mall", find_areas(place)[0], ["http://127.0.0.1:9/"], trusted=True)
        read_mall(name, [(f"Catalogue {n}", {"first_reading": True}) for n in range(30)])
        edit = {"kind": "edited", "field": "floor", "old": "1", "new": "2"}
        read_mall(name, [(f"{name} sale", {}), (MARKUP, {}), ("Withdrawn", {}), ("Café Zoë", edit)])
    Entry.objects.filter(title="Withdrawn").update(hidden=True)
    read_list(TREES, {"day": 1, "prices": {"Oak": "$5"}})
    read_list(["Yew", *TREES[:9]], {"day": 2, "prices": {"Oak": "$7"}})
    for day in range(1, 21):
        read_list(["Tide", "夜", "Lamp"], SONGS | {"day": day, "prices": {"Lamp": f"${day}"}})


if __name__ == "__main__":
    play(globals())
