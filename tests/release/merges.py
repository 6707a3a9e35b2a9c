"""Pages whose items release 1c141be took for one another, and the script that stored them.

In a checkout of that release, `python -m tests.release.merges` writes `merges.db.gz`.
"""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.extraction.pages import page, remark
from topkcrawl import extract

VPNS = ["Arden Shield", "Brisa Tunnel", "Corrin Guard", "Dunmore Cloak"]
HOSTS = ["Farrow Cloud", "Gannet Sites", "Harlow Stack", "Ibis Pages"]
TOOLS = ["Jetty Post", "Kestrel Send", "Linnet Notes", "Marlow Letters"]
LAPTOPS = ["Pipit Fold", "Quail Deck", "Rook Station", "Swift Sheet"]
SONGS = [("Glass Harbour", "Ada Finch"), ("Low Tide", "The Wrens"), ("Paper Moon", "Ivo Marsh")]
MIRA, OTTO = ("Home", "Mira Vale"), ("Home", "Otto Lind")
RAIN, OTHER_RAIN = ("Rain", "Nell Ashby"), ("Rain", "Pia Sorrel")


def reviews(site, day, concept, names, link):
    cards = "".join(
        f'<h2>{n}. <a href="{link.format(n=n, id=(7, 2, 9, 4, 5)[n - 1] * 1311)}">{name}</a></h2>'
        f"<p>Price: ${len(name)}</p><p>{remark(name)}</p>"
        for n, name in enumerate(names, 1)
    )
    return _read(site, day, page(f"The {len(names)} Best {concept}", cards))


def chart(site, day, songs):
    rows = "".join(
        f'<tr><td>{n}<td><a href="/songs/{artist.split()[-1]}/{song.split()[0]}">{song}</a>'
        f"<td>{artist}"
        for n, (song, artist) in enumerate(songs, 1)
    )
    table = f"<table><tr><th>Rank<th>Song<th>Artist{rows}</table>"
    return _read(site, day, page(f"The {len(songs)} Best Songs", table))


def _read(site, day, html):
    record = extract(html, f"https://{site}.test/list").to_dict()
    return record | {"fetched_at": f"2026-01-{day:02}T09:00:00Z"}


def to_be_pruned():
    link = "/out?post=4812&pos={n}"
    yield reviews("hosts", 1, "Web Hosts", [*HOSTS, "Nettle Space"], link)
    yield reviews("hosts", 2, "Web Hosts", [*HOSTS, "Osprey Racks"], link)


def first_days():
    yield reviews("vpns", 3, "VPNs", [*VPNS, "Elsby Mask"], "/go/best-vpn-2026/{n}")
    yield reviews("rival", 3, "VPNs", ["Elsby Mask", *VPNS], "/{id}")
    yield reviews("third", 3, "VPNs", ["Yarrow Veil", *VPNS], "/{id}")
    yield reviews("twin", 3, "VPNs", [*VPNS[::-1], "Elsby Mask"], "/out?post=977&pos={n}")
    yield reviews("return", 3, "Laptops", [*LAPTOPS, "Tern Book"], "/go/4812/{n}")
    yield reviews("tools", 3, "Email Tools", [*TOOLS, "Sendwell"], "/products/{id}")
    yield chart("chart", 3, [MIRA, *SONGS, OTTO])
    yield chart("hits", 3, [MIRA, OTTO, *SONGS])
    yield chart("radio", 3, [OTTO, RAIN, *SONGS])


def later_days():
    yield reviews("vpns", 4, "VPNs", [*VPNS, "Yarrow Veil"], "/go/best-vpn-2026/{n}")
    yield reviews("twin", 4, "VPNs", [*VPNS[::-1], "Yarrow Veil"], "/out?post=977&pos={n}")
    yield reviews("return", 4, "Laptops", [*LAPTOPS, "Wren Slate"], "/go/4812/{n}")
    yield reviews("return", 5, "Laptops", ["Tern Book", *LAPTOPS[1:], "Wren Slate"], "/x/{n}")
    yield reviews("tools", 4, "Email Tools", [*TOOLS, "Quillo"], "/products/{id}")
    yield chart("chart", 4, [OTTO, *SONGS, MIRA])
    yield chart("hits", 4, [OTTO, MIRA, *SONGS[:2], ("Snow Line", "Una Brook")])
    yield chart("radio", 4, [OTTO, OTHER_RAIN, *SONGS])


def record_store(folder):
    from topkcrawl.cli.stored import opened_portal
    from topkcrawl.config import Config

    with opened_portal(Config(data_dir=folder)):
        from django.contrib.auth.models import User
        from django.db import connection

        from topkcrawl.alerts.manage import add_alert
        from topkcrawl.portal.following.follows import new_item_follow
        from topkcrawl.store.entities.lookup import Entities
        from topkcrawl.store.history import prune
        from topkcrawl.store.reading import current_records
        from topkcrawl.store.saving import save_record

        def follow(member, site, rank):
            (record,) = current_records(f"https://{site}.test/list")
            user = User.objects.create(username=member)
            new_item_follow(user.pk, record["items"][rank - 1]["entity"], Entities()).save()

        for record in to_be_pruned():
            save_record(record)
        prune(None, 1)
        for record in first_days():
            save_record(record)
        follow("elsby", "vpns", 5)
        follow("yarrow", "third", 1)
        follow("mira", "chart", 1)
        follow("otto", "radio", 1)
        follow("nell", "radio", 2)
        add_alert("elsby", "json://127.0.0.1:9/", item="Elsby Mask")
        for record in later_days():
            save_record(record)
        connection.close()


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        record_store(folder := Path(name))
        with closing(sqlite3.connect(folder / "topk.sqlite3")) as store:
            store.execute("VACUUM INTO ?", [str(folder / "whole.db")])
        Path("merges.db.gz").write_bytes(gzip.compress((folder / "whole.db").read_bytes(), mtime=0))
