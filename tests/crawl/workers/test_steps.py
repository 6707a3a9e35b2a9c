import pytest

from tests.mockserver.paged import entries, page
from topkcrawl.crawl.workers.steps import ParsedPage
from topkcrawl.extraction.options import Options
from topkcrawl.items import Source


@pytest.mark.parametrize(("first", "is_whole"), [(10, True), (12, False)])
def test_a_countdown_with_its_count_is_whole_once_it_reaches_1(first, is_whole):
    html = page(entries(range(first, first - 10, -1)), title="The 10 Best Cities in Europe")
    trial = ParsedPage(Source("http://a.test/", html), Options()).trial()
    assert (len(trial.names), trial.is_whole) == (10, is_whole)
