"""Fills a store with lists to sort, chart and watch, and changes it later, each in a process."""

from functools import partial

from django.utils import timezone

from tests.helpers.records import record
from tests.portal.helpers.events import happen_in, play
from tests.portal.helpers.seed import MARKUP
from tests.store.records import save_record
from topkcrawl.extraction.knowledge.areas import find_areas
from topkcrawl.records import Cell, Column, Item
from topkcrawl.urls import list_ids

TOWERS, TREES, SONGS, CAFES = "/lists/1", "/lists/2", "/lists/3", "/lists/4"
FERRIES = "/lists/5"
TITLE = 'Höchste Türme: "夜/2026"'
PICTURE = "http://127.0.0.1:9/tower.svg"
STORY = "It was built over many years, and its lifts are quick. " * 5 + "The end."
HEIGHTS = {"Zenith": ("900 ft", 274), "Éclair": ("0.3 km", 300), "=Spire": ("280 m", 280)}
TREE_NAMES = "Ash Beech Cedar Elm Fir Hazel Larch Maple Oak Pine Rowan Yew".split()
SONG_NAMES = [f"Song {number}" for number in range(1, 41)]
happen = partial(happen_in, __name__)


def read_list(site, names, fields):
    save_record(record(names, url=f"https://{site}.example/", **fields))


def add_offer(title, image=None):
    from topkcrawl.local.clients.models import Client

    client, now = Client.objects.get(name="Pune Mall"), timezone.now()
    client.entries.create(
        kind="offer", title=title, url=client.urls[0], image=image, first_seen=now, changed_at=now
    )
    Client.objects.filter(pk=client.pk).update(changed_at=now)


def tower(rank, name):
    cells = {"Architect": Cell("Architect", "Somebody and Partners"), "Town": Cell("Town", "Pune")}
    if name in HEIGHTS:
        text, metres = HEIGHTS[name]
        value, unit = text.split()
        cells["Height"] = Cell("Height", text, float(value), unit, base_value=metres, base_unit="m")
    if name == "Zenith":
        return Item(rank, name, "https://zenith.example/", PICTURE, STORY, cells)
    return Item(rank, name, description=MARKUP, attributes=cells)


def seed():
    from topkcrawl.local.clients.models import Client, LocalList
    from topkcrawl.local.clients.registry import add_client

    names = [*HEIGHTS, *(f"Tower {number}" for number in range(1, 21))]
    towers = {
        "title": TITLE,
        "concept": "Towers",
        "items": [tower(rank, name) for rank, name in enumerate(names, 1)],
        "schema": [
            Column("Architect", "text"),
            Column("Town", "text"),
            Column("Height", "quantity"),
        ],
    }
    read_list("towers", [], towers)
    # Ash falls to 11, Beech leaves, and then only a price changes.
    later = [*TREE_NAMES[2:], "Ash", "Alder"]
    read_list("trees", TREE_NAMES, {"day": 1, "prices": {"Oak": "$1"}})
    for day in range(2, 18):
        read_list("trees", later, {"day": day, "prices": {"Oak": f"${day}"}})
    read_list("songs", SONG_NAMES, {"title": "Hot Songs", "concept": "Songs"})
    read_list("cafes", ["Bean", "Crumb", "Drip"], {"title": "Best Cafés", "concept": "Cafés"})
    url, sections = "https://ferries.example/", ["Fastest", MARKUP]
    for id_, section in zip(list_ids(url, sections), sections, strict=True):
        fields = {"id": id_, "section": section, "main": section == sections[0]}
        ferries = record(["Gull", "Tern"], url=url, title="Ferries", concept="Ferries", **fields)
        ferries["items"][0]["group"] = "Island routes"
        save_record(ferries)
    pune = find_areas("Pune")[0]
    mall = add_client("Pune Mall", "mall", pune, ["http://127.0.0.1:9/"], trusted=True)
    LocalList.objects.create(client=mall, list_id=4)
    for number in range(1, 21):
        add_offer(f"Offer {number}")
    for number in range(1, 9):
        add_client(f"Shop {number}", "mall", pune, [f"http://127.0.0.1:9/{number}"], trusted=True)
    Client.objects.filter(name__startswith="Shop").update(approved=False)


if __name__ == "__main__":
    play(globals())
