import json
from random import Random

import pytest

from topkcrawl.errors import NoList
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.page.numbering import has_rank_column, may_be_numbered
from topkcrawl.extraction.parsed import ParsedSource
from topkcrawl.extraction.steps import pick_candidates, recognise_title
from topkcrawl.items import Source

RANKS = [{"name": "Kettle", "rank": rank} for rank in range(1, 6)]


def repeated(template, numbers):
    return "".join(map(template.format, numbers))


@pytest.mark.parametrize(
    "html",
    [
        repeated("<div><span>\n #{}\n </span><b>Kettle</b></div>", range(1, 6)),
        repeated("<div><i>{}.</i>Kettle <i>40</i></div>", range(55, 50, -1)),
        repeated("<h2>&#8220;Number {}: Kettle</h2>", range(1, 11)),
        repeated("<h2>{}、水壶</h2>", "一二三四五六七八九十"),
        "<OL><LI>Kettle</OL><img>" * 5,
        repeated("<tr><td>={}</td><td>Kettle</td></tr>", [1, 1, 3, 3, 5]),
        f"<script>chart = {json.dumps(RANKS)}</script>",
        f"<script>chart = JSON.parse({json.dumps(json.dumps(RANKS))})</script>",
    ],
)
def test_any_way_of_numbering_is_noticed(html):
    assert may_be_numbered(html)


def test_a_page_with_neither_a_list_title_nor_numbering_is_not_parsed():
    steps = repeated("<h2>{}. Rinse it</h2>", range(1, 5))
    menu = "<ol><li>Home<li>Kitchen</ol><ul>" + "<li>Offer" * 9
    parsed = ParsedSource(Source("", f"<title>How we descale a kettle</title>{menu}{steps}"))
    with pytest.raises(NoList, match="no_list_title"):
        pick_candidates(recognise_title(parsed, Options()))
    assert "document" not in vars(parsed)


@pytest.mark.parametrize(
    "html",
    [
        repeated("<td>{}</td>", range(1, 32)),
        repeated("<tr><td>Kettle</td><td>{}00 W</td></tr>", [9, 24, 18, 30, 12, 15]),
        '<ol class="commentlist">' + "<li>Thank you" * 9 + "</ol>",
    ],
    ids=["calendar", "table", "comments"],
)
def test_what_ranks_nothing_is_no_numbering(html):
    assert not may_be_numbered(html)


def rows(numbers, text="Glass Harbour"):
    return "".join(f"<tr><td>{n}</td><td>{text}</td><td>7</td></tr>" for n in numbers)


@pytest.mark.parametrize("first", [1, 41, 995])
def test_ranks_with_text_between_are_a_sign(first):
    assert has_rank_column(rows(range(first, first + 10)))


@pytest.mark.parametrize("seed", range(5))
def test_other_numbers_are_none(seed):
    assert not has_rank_column(rows(Random(seed).sample(range(0, 900, 2), 60)))


def test_a_pager_a_calendar_and_a_short_box_are_none():
    assert not has_rank_column("".join(f"<a href=/{n}>{n}</a>" for n in range(1, 32)))
    assert not has_rank_column(rows(range(1, 6)))
