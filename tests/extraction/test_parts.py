"""The page's own ranks, and whether it holds the whole list."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.mockserver.paged import CITIES, UNCOUNTED, entries, link, page, rows
from topkcrawl.errors import NoList
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.page.paging.pager import read_paging
from topkcrawl.extraction.page.paging.ranges import are_pages, ranges_in
from topkcrawl.extraction.steps import extract_list
from topkcrawl.items import Source

URL = "https://example.com/best"
SIX = CITIES[:6]
PLAIN = "".join(f"<h2>{name}</h2><p>Give {name} three days, and walk.</p>" for name in SIX)


def read(body, controls="", title=UNCOUNTED, head="", partial=True):
    source = Source(URL, page(body, controls, title, head=head))
    return extract_list(source, Options(min_confidence=0, partial=partial))


def stated(ranked):
    assert [(item.rank, item.name) for item in ranked.items] == list(enumerate(SIX, 1))
    return [item.stated_rank for item in ranked.items]


def select(labels, chosen=0, attributes="", values=None):
    options = "".join(
        f'<option value="{value}"{" selected" * (at == chosen)}>{label}'
        for at, (label, value) in enumerate(zip(labels, values or labels, strict=True))
    )
    return f"<div><select {attributes}>{options}</select></div>"


def item_list(start=1, names=SIX, **fields):
    elements = [{"position": str(n), "name": name} for n, name in enumerate(names, start)]
    data = {"@type": "ItemList", "itemListElement": elements} | fields
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


GOES_ON = [
    select("123", attributes="name=page"),
    select("123", 2, "class=pager-page"),
    select(["Seite 1", "Seite 2"]),
    select(["Go to page", "1", "2"], attributes="id=pageSelect"),
    select("12", values=["/best", "/best?page=2"]),
    select(["1-6", "7-12", "13-15"]),
    f"<p><b>1–6</b> {link('/top-7', '7–12')}{link('/top-13', '13–18')}</p>",
    link("/more", "Next 50 results"),
    '<p>1 of 7 <a href="/count/7"><i class="icon-next"></i></a></p>',
    '<a rel=next href="/news?p=2">More</a>',
    "<p>Showing 1-6 of 900</p>",
    "<p>Showing 7 to 12 of 12 entries</p>",
    "<p>Showing 6 of 1,200 cities</p>",
    "<p>Ergebnisse 1 – 6 von 1.200</p>",
    "<p>900件中 1～6件</p>",
    "<p>Page 1 of 7</p>",
    "<p>Subscribe to continue reading.</p>",
    "<p>Abonneer je om verder te lezen.</p>",
]
ENDS = [
    select("123", attributes="name=quantity"),
    select("123", attributes="name=per_page"),
    select(["10", "25", "50"], attributes="name=page"),
    select(["1-10", "11-50", "51-200"]),
    select(["1", "2", "All"], 2, "name=page"),
    f"<div id=comments>{select('12', attributes='name=page')}<p>Page 1 of 2</p></div>",
    link("/weather", "Next 7 days"),
    "<h2>About</h2><h3>A</h3><h3>B</h3><h3>C</h3><h3>D</h3><h3>E</h3><h3>F</h3>"
    f"<p><b>1</b> {link('?p=2', 2)}</p>",
    "<p>Showing 1-6 of 6</p>",
    "<p>Showing 1-6 of 45 reviews</p>",
    "<p>Photos 1-3 of 20</p>",
    "<p>Numbers 1-6 of 2024</p>",
    "<p>Page 1 of 1</p>",
]


@pytest.mark.parametrize("controls", GOES_ON + ENDS)
def test_a_chart_is_complete_only_where_it_ends(controls):
    ranked = read(rows(range(1, 7)), controls)
    assert (stated(ranked), ranked.complete) == ([1, 2, 3, 4, 5, 6], controls in ENDS)


def test_a_select_in_a_form_leads_both_ways():
    pager = select(["1-50", "51-100", "101-120"], 1, "name=offset", [0, 50, 100])
    form = f"<form action=/chart><input type=hidden name=year value=2026>{pager}</form>"
    paging = read_paging(page("", form), f"{URL}?land=Česko&offset=50")
    start = "https://example.com/chart?land=%C4%8Cesko&offset="
    assert paging.previous.url == f"{start}0&year=2026"
    assert paging.next.url == f"{start}100&year=2026"


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.integers(5, 200), st.integers(2, 9))
def test_even_ranges_are_pages_up_or_down(width, count):
    up = [(start, start + width - 1) for start in range(1, width * count, width)]
    for ranges in (up, [(b, a) for a, b in reversed(up)]):
        assert ranges_in(" | ".join(f"{a}–{b}" for a, b in ranges)) == ranges
        assert are_pages(ranges)
    assert not are_pages(up[1:])


@pytest.mark.parametrize("body", [PLAIN, ""])
@pytest.mark.parametrize(("start", "fields"), [(11, {}), (1, {"numberOfItems": 50})])
def test_an_item_list_may_declare_a_part(body, start, fields):
    ranked = read(body, head=item_list(start, **fields))
    assert (stated(ranked), ranked.complete) == (list(range(start, start + 6)), False)


@pytest.mark.parametrize(
    "head",
    [
        item_list(numberOfItems=6),
        item_list(0, numberOfItems="6"),
        item_list(2, SIX[1:]),
        item_list(names=SIX[:4], numberOfItems=6),
        item_list(11, CITIES[6:], numberOfItems=50),
    ],
)
def test_other_item_lists_leave_it_whole(head):
    assert read(PLAIN, head=head).complete


def test_a_later_part_is_given_only_on_request():
    with pytest.raises(NoList, match="incomplete"):
        read(PLAIN, head=item_list(11), partial=False)


def test_a_later_page_with_the_stated_count_is_not_complete():
    assert not read(PLAIN, title="The 6 Best Cities", head=item_list(7)).complete
    assert not read(entries(range(7, 13)), "<p>7-12 of 90</p>", "The 6 Best Cities").complete


def test_printed_numbers_outweigh_those_of_an_ordered_list():
    items = (f"<li><div>{n}</div><h3>{c}</h3><p>Walk in {c}.</p>" for n, c in enumerate(SIX, 26))
    ranked = read(f"<ol>{''.join(items)}</ol>")
    assert (stated(ranked), ranked.complete) == (list(range(26, 32)), False)


@pytest.mark.parametrize("ranks", [[1, 2, 2, 2, 5, 5], [3, 3, 3, 6, 7, 8]])
def test_headings_keep_many_ties(ranks):
    body = "".join(f"<h2>{n}. {c}</h2><p>Walk in {c}.</p>" for n, c in zip(ranks, SIX, strict=True))
    ranked = read(body)
    assert (stated(ranked), ranked.complete) == (ranks, ranks[0] == 1)
