import pytest

from tests.extraction.pages import STORIES, TREES, each, page
from topkcrawl import extract

FORM = "<h3>{n}. {name}</h3><p>{text}</p>"


@pytest.mark.parametrize(
    "headline",
    ["Page not found", "404", "Oops! That page can’t be found.", "Seite nicht gefunden",
     "We value your privacy", "Wir schätzen Ihre Privatsphäre"],
)  # fmt: skip
def test_a_wall_under_the_old_title_is_no_list(headline):
    assert not extract(page("The 6 Best Trees", each(FORM, STORIES), headline=headline))


def test_an_error_page_s_box_is_no_list():
    body = "<h2>The 6 most read stories</h2>" + each(FORM, STORIES)
    assert not extract(page("Page not found | Courier", body, headline="Courier"))


@pytest.mark.parametrize("title", ["The 6 Best 404 Pages", "The 6 Best Privacy Tools"])
def test_a_list_may_be_about_walls(title):
    assert extract(page(title, each(FORM, TREES)))


def test_a_banner_over_a_whole_page_takes_nothing_away():
    html = page("The 6 Best Trees", each(FORM, TREES))
    assert extract(html.replace("<body>", "<body><div><h1>We value your privacy</h1></div>"))


@pytest.mark.parametrize(
    ("notice", "is_complete"),
    [("Subscribe to continue reading.", False), ("Subscribe to our newsletter.", True)],
)
def test_a_list_that_ends_at_a_paywall_is_not_complete(notice, is_complete):
    html = page("The Best Trees", each(FORM, TREES), after=f"<div>{notice}</div>")
    assert extract(html).complete == is_complete
