"""Records to export."""

import json

from tests.helpers import records
from topkcrawl.exporters.output import Output
from topkcrawl.records import Cell, Column, Item
from topkcrawl.settings import project_settings

FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(1,1)", " =2*3"]


def record(title, names, path="/list", **columns):
    """Each keyword is a column: its type, then (text, value, unit) or None for each item."""
    url = f"https://example.test{path}"
    items = [Item(rank, name) for rank, name in enumerate(names, 1)]
    for name, (_, *cells) in columns.items():
        for item, cell in zip(items, cells, strict=True):
            if cell:
                item.attributes[name] = Cell(name, *cell)
    schema = [Column(name, cells[0]) for name, cells in columns.items()]
    facts = {
        "fetched_at": "2026-01-05T09:30:00Z",
        "confidence": 0.98,
        "scores": {"p": 0.4, "v": 0.9},
    }
    topic = {"title": title, "k": len(items), "concept": "Towns", "criterion": None}
    return records.record([], url=url, schema=schema, items=items, **facts, **topic)


def towns():
    return record(
        "The 3 coldest towns",
        ["Tromsø", 'São "Paulo", SP', "札幌"],
        "/towns",
        Low=("quantity", ("-18 °C", -18, "°C"), ("-2.5", -2.5), None),
        Founded=("date", ("June 1794", "1794-06"), None, None),
    )


def firms():
    return record(
        "Top 2 firms",
        ["Acme", "Bolt"],
        "/firms",
        Revenue=("money", ("$90 quadrillion", 90 * 10**15 + 1, "$"), ("$5m", 5_000_000, "$")),
        Rank=("text", ("501-510",), None),
        low=("number", None, ("7", 7)),
    )


def as_lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()


def export(path, *records):
    output = Output(path, project_settings())
    for record in records:
        output.write(record)
    output.close(even_if_empty=True)
    return path
