import pytest

from tests.extraction.pages import INTRO, STORIES, each, page
from topkcrawl import extract


@pytest.mark.parametrize(
    "notice",
    [
        "<p>We value your privacy. We and our partners use cookies.</p>",
        "<p>Sorry, this page could not be found.</p><h2>Most read</h2>",
    ],
)
def test_a_notice_under_the_old_headline_leaves_nothing_to_store(notice):
    html = page("The 6 Best Trees", f"<ol>{each('<li>{name}', STORIES)}</ol>")
    assert extract(html)
    assert not extract(html.replace(INTRO, notice))
