"""Records for tests of the store."""

from topkcrawl.records import Cell, Column, Item, RankedList, list_id


def record(names, *, url="https://example.com/list", day=1, prices=None, **fields):
    """`prices` maps names to the text of their Price cell. Other keywords replace fields."""
    prices = prices or {}
    items = [
        Item(
            rank, name, attributes={"Price": Cell("Price", prices[name])} if name in prices else {}
        )
        for rank, name in enumerate(names, 1)
    ]
    defaults = {
        "id": list_id(url),
        "url": url,
        "fetched_at": f"2026-01-{day:02}T09:00:00Z",
        "title": "The Best Trees",
        "language": "en",
        "k": None,
        "concept": "Trees",
        "criterion": "Best",
        "time": None,
        "location": None,
        "order": "asc",
        "confidence": 0.9,
        "scores": {"p": 0.0, "v": 1.0},
        "rendered": False,
        "complete": True,
        "schema": [Column("Price", "text")] if prices else [],
        "items": items,
    }
    return RankedList(**defaults | fields).to_dict()
