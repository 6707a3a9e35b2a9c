import json

import pytest

from topkcrawl.errors import NoList
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.page.numbering import may_be_numbered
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
