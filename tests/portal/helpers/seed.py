"""Fills a store with two cities. Run as a program, since a process opens only one store."""

import os

from django.utils import timezone

from tests.helpers.records import record
from tests.store.records import save_record
from topkcrawl.extraction.knowledge.areas import find_areas
from topkcrawl.store.database import open_store

MARKUP = "<script>alert(1)</script>"
CLIENTS = {"Pune Mall": "Pune", "Pimpri Post": "Pimpri, India", "Paris Mall": "Paris, Texas"}


def main():
    open_store(os.environ["TOPK_DATABASE_URL"])
    from topkcrawl.local.clients.models import Entry
    from topkcrawl.local.clients.registry import add_client

    now = timezone.now()
    for name, place in CLIENTS.items():
        client = add_client(
            name, "mall", find_areas(place)[0], ["http://127.0.0.1:9/"], trusted=True
        )
        for kind in ("offer", "notice"):
            fields = {"kind": kind, "first_seen": now, "changed_at": now, "summary": MARKUP}
            Entry.objects.create(
                client=client, title=f"{name} {kind}", url=client.urls[0], **fields
            )
    prices = {"Ash": "dear", "Beech": "cheap"}
    for day, names in enumerate((["Ash", "Beech", "Cedar"], ["Cedar", "Ash", "Beech", MARKUP]), 1):
        save_record(record(names, day=day, prices=prices))
    save_record(record(["Ash", "Elm", "Cedar"], url="https://example.org/", title="Top Trees"))
    part = {"url": "https://example.net/", "title": "Hot Songs", "concept": "Songs"}
    for day, names in enumerate((["Tide", "Sky", "Lamp", "夜"], ["夜", "Tide", "Sky", "Lamp"]), 1):
        save_record(record(names, day=day, stated_ranks=[11, 12, 12, 15], complete=False, **part))


if __name__ == "__main__":
    main()
