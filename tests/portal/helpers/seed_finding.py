"""Lists of several places and topics, and the entries of two areas."""

import os
from datetime import UTC, datetime

from django.utils import timezone

from tests.helpers.records import record
from tests.portal.helpers.seed import MARKUP
from tests.store.records import save_record
from topkcrawl.extraction.knowledge.areas import find_areas
from topkcrawl.records import Cell, Column
from topkcrawl.store.database import open_store

ENTRIES = {
    ("Gulmohar Galleria", "Pune", True): [
        ("shop", "Indigo Loom", {"summary": "Handwoven sarees."}),
        ("shop", "Café Crème", {}),
        ("shop", "रेशीम घर", {}),
        ("shop", "Indigo Hidden", {"hidden": True}),
        ("shop", "Indigo Closed", {"retired_at": datetime(2026, 1, 1, tzinfo=UTC)}),
        ("shop", "Lantern Toys", {"summary": MARKUP}),
        ("headline", "Sarees return to the weavers' fair", {}),
        ("doctor", "Dr. Asha Rao", {"details": {"speciality": "Cardiology"}}),
        ("shop", "Fabindia", {}),
        ("shop", "Ray-Ban", {}),
        ("doctor", "Emily Carter, MD", {"details": {"speciality": "Paediatrics"}}),
        ("department", "Ophthalmology", {"summary": "Eye tests."}),
        *(("offer", f"Discount {number}", {}) for number in range(15)),
    ],
    ("Waiting Mall", "Pune", False): [("shop", "Indigo Unapproved", {})],
    ("Paris Mall", "Paris, Texas", True): [
        ("shop", "Indigo Boots", {}),
        ("offer", "Two for one", {}),
    ],
}
PUNE = ["Kokum Courtyard", "Misal Mile", "Monsoon Wok"]
RESTAURANTS = [
    ("Pune", [*PUNE, "Forno Deccan"]),
    ("Pune", PUNE[::-1]),
    ("Chicago", ["Deep Dish Den", "Lakeside Grill", MARKUP]),
    ("Chicago", ["Lakeside Grill", "Deep Dish Den", "Loop Diner"]),
    ("Winnetka, Illinois", ["Elm Street Bistro", "Village Oven", "Green Bay Cafe"]),
]
KINDS = ["Novels", "Laptops", "Podcasts", "Films", "Songs", "Board Games", "Bikes", "Cameras"]


def add_entries():
    from topkcrawl.local.clients.models import Client, Entry
    from topkcrawl.local.clients.registry import add_client

    now = timezone.now()
    for (name, town, is_approved), entries in ENTRIES.items():
        url = f"http://127.0.0.1:9/{name.split()[0]}"
        client = add_client(name, "mall", find_areas(town)[0], [url], trusted=True)
        Client.objects.filter(pk=client.pk).update(approved=is_approved)
        for kind, title, fields in entries:
            fields |= {"kind": kind, "title": title, "first_seen": now, "changed_at": now}
            Entry.objects.create(client=client, url=url, **fields)


def add_lists():
    def save(number, concept, place, names, **fields):
        title = f"The Best {concept}" + (f" in {place}" if place else "")
        fields |= {"title": title, "concept": concept, "location": place}
        made = record(names, url=f"https://site{number}.example/", **fields)
        if names[0] == PUNE[0]:
            made["schema"].append(Column("Score", "rating", "rating").to_dict())
            made["items"][0]["attributes"]["Score"] = Cell("Score", "4.5/5", 4.5, "/5").to_dict()
            made["items"][0]["image"] = "http://127.0.0.1:9/kokum.png"
        save_record(made)

    for number, (place, names) in enumerate(RESTAURANTS):
        save(number, "Restaurants", place, names, prices={names[0]: "$30"})
    save(0, "Restaurants", "Pune", PUNE, day=2, prices={PUNE[0]: "$35"})
    save(5, "Hotels", "Pune", ["Hill House", "River Lodge"])
    save(6, "Cafés", "München", ["Isar Bohne", "Eck am Tor"])
    for number, concept in enumerate(KINDS * 3, 10):
        save(number, concept, None, [f"{word} {number}" for word in ("Alpha", "Bravo", "Delta")])


if __name__ == "__main__":
    open_store(os.environ["TOPK_DATABASE_URL"])
    add_entries()
    add_lists()
