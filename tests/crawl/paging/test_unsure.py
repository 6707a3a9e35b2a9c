"""TOPK_RENDER=unsure renders a page only where a browser might read it otherwise."""

import pytest

from tests.helpers import ROOT
from tests.mockserver.paged import BUTTON, CITIES, SCROLL, UNCOUNTED, entries, growing, page, rows
from topkcrawl.crawl.workers.steps import ParsedPage
from topkcrawl.errors import NoList
from topkcrawl.extraction import attempt
from topkcrawl.extraction.options import Options
from topkcrawl.items import Source

STYLED = sorted((ROOT / "tests" / "pages" / "styled").glob("*.html"))
ALL = range(1, 13)
LIVELY = "<style>h2 { color: red }</style><script>let visits = 1</script>"


def doubt(html):
    return ParsedPage(Source("https://example.com/best", html), Options()).doubt()


@pytest.mark.parametrize("path", STYLED, ids=lambda path: path.stem)
@pytest.mark.parametrize("count", ["5 ", ""])
def test_a_list_that_only_css_tells_from_its_rival_is_in_doubt(path, count):
    assert doubt(path.read_text(encoding="utf-8").replace("The 5 Best", f"The {count}Best"))


def test_a_page_with_no_scripts_or_styles_leaves_no_doubt():
    assert doubt(page(entries(range(1, 4)))) is None
    assert doubt(page(entries(range(1, 4)), LIVELY))


def test_a_page_with_no_candidates_is_read_once_for_its_doubt_and_its_refusal(monkeypatch):
    readings, pick = [], attempt.pick_candidates
    monkeypatch.setattr(attempt, "pick_candidates", lambda s: pick(readings.append(s) or s))
    parsed = ParsedPage(Source("https://example.com/", "<h1>About us</h1><p>Hello</p>"), Options())
    assert parsed.doubt() is None
    with pytest.raises(NoList, match="no_list_title"):
        parsed.require_list()
    assert len(readings) == 1


def test_only_pages_in_doubt_are_rendered_and_no_list_is_lost(site, crawl):
    sure = {
        "/counted": page(entries(ALL), LIVELY),
        "/countdown": page(entries(ALL[::-1]), LIVELY, UNCOUNTED),
    }
    doubtful = {
        "/button": growing(BUTTON),
        "/scroll": growing(SCROLL, UNCOUNTED),
        "/built": page("", f"<script>list.innerHTML = `{entries(ALL)}`</script>"),
        "/framed": page("<iframe src=/table></iframe>"),
    }
    site.pages = sure | doubtful | {"/ping": "", "/table": rows(ALL)}
    result = crawl(",".join(map(site.url, sure | doubtful)), depth=0, TOPK_RENDER="unsure")

    rendered = {r["url"].removeprefix(site.root): r["rendered"] for r in result.records}
    assert rendered == dict.fromkeys(sure, False) | dict.fromkeys(doubtful, True)
    for record in result.records:
        assert ([item["name"] for item in record["items"]], record["complete"]) == (CITIES, True)
