"""Builds the record of a list."""

from topkcrawl.extraction.content.values.parse import read_value
from topkcrawl.records import Cell, Column, Item, RankedList
from topkcrawl.urls import list_id


def record(names, *, url="https://example.com/list", day=1, prices=None, stated_ranks=(), **fields):
    """`prices` maps names to the text of their Price cell. Other keywords replace fields."""
    prices = prices or {}
    cells = {
        name: {"Price": Cell("Price", text, *read_value(text)[1:])} for name, text in prices.items()
    }
    items = [Item(rank, name, attributes=cells.get(name, {})) for rank, name in enumerate(names, 1)]
    for item, stated in zip(items, stated_ranks, strict=False):
        item.stated_rank = stated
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
        "schema": [Column("Price", read_value(text).type) for text in list(prices.values())[:1]],
        "items": items,
    }
    return RankedList(**defaults | fields).to_dict()
