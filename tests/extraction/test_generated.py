"""Whatever a table or a list holds, a record that comes of it is sound."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

import topkcrawl
from topkcrawl.exporters.shape import check_shape

NUMBERS = ["0", "1", "2", "12", "000", "2024", "-1", "٣", "²", "½", "①", "9" * 30, "1e999", ""]
MARKS = [*".,/ %$€(★-", "bn", "trillion", "km²", "out of", "h", "min", "nan"]
LABELS = ["", "Price", "Year", "Rating", "Revenue ($ trillion)", "Height (m)", "Rank", "Name"]
CITIES = ["Oslo", "Bern", "Riga", "Lima"]

texts = st.lists(st.sampled_from(NUMBERS + MARKS), max_size=5).map("".join)
spans = st.just("") | st.builds(
    "{}='{}'".format, st.sampled_from(["rowspan", "colspan"]), st.sampled_from(NUMBERS)
)
columns = st.lists(
    st.tuples(st.sampled_from(LABELS), st.lists(st.tuples(spans, texts), min_size=4, max_size=4)),
    max_size=2,
)


def shapes(columns):
    table = "<table><tr><th>#<th>City" + "".join(f"<th>{label}" for label, _ in columns)
    sections, items = "", "<ol>"
    for at, city in enumerate(CITIES):
        cells = [(label, *cells[at]) for label, cells in columns]
        table += f"<tr><td>{at + 1}<td>{city}" + "".join(f"<td {s}>{t}" for _, s, t in cells)
        sections += f"<h2>{at + 1}. {city}</h2>" + "".join(f"<p>{n}: {t}" for n, _, t in cells)
        items += f"<li>{city}" + "".join(f" - {text}" for *_, text in cells)
    return table, sections, items


def test_generated_pages_give_records_that_any_export_takes():
    found = []

    @settings(derandomize=True, deadline=None, max_examples=30, database=None)
    @given(columns, st.sampled_from(["en", "de"]))
    def check(columns, language):
        for body in shapes(columns):
            head = f"<html lang={language}><title>The 4 Best Cities</title>"
            if ranked := topkcrawl.extract(head + body):
                found.append(ranked)
                check_shape(json.loads(json.dumps(ranked.to_dict(), allow_nan=False)))
                names = [column.name for column in ranked.schema]
                assert len(set(names)) == len(names)
                assert all(set(item.attributes) <= set(names) for item in ranked.items)

    check()
    assert len(found) > 45
