import pytest

import topkcrawl
from tests.api.test_fetch import QUICK, names
from tests.mockserver.pages import HERBS, TOOLS, shed_page

pytestmark = pytest.mark.usefixtures("isolated")


def test_a_page_that_announces_nothing_has_guesses():
    assert topkcrawl.extract_all(shed_page()) == []
    guesses = topkcrawl.extract_guesses(shed_page())
    assert sorted(map(names, guesses[:2])) == sorted([HERBS, TOOLS])
    assert len({frozenset(names(guess)) for guess in guesses}) == len(guesses) <= 5
    assert {guess.title for guess in guesses} == {"Notes from the shed"}
    picked = topkcrawl.extract(shed_page(), pick=2)
    assert (names(picked), picked.confidence) == (names(guesses[1]), 1)
    assert topkcrawl.extract(shed_page(), pick=5) is None


def test_the_first_guess_is_the_list_that_is_given(towers):
    [given] = topkcrawl.extract_all(towers)
    assert topkcrawl.extract_guesses(towers)[0].items == given.items


@pytest.mark.parametrize("html", ["", "<p>Closed for the winter."])
def test_a_page_without_runs_has_no_guesses(html):
    assert topkcrawl.extract_guesses(html) == []


@pytest.mark.parametrize(
    "keywords", [{"pick": 0}, {"pick": 6}, {"pick": "1"}, {"pick": 1, "like": "Dill"}]
)
def test_a_bad_pick_is_refused(keywords):
    with pytest.raises(ValueError, match="pick"):
        topkcrawl.extract(shed_page(), **keywords)


def test_guesses_at_an_address(site):
    site.pages = {"/shed": shed_page()}
    url = site.url("/shed")
    assert topkcrawl.fetch_all(url, settings=QUICK) == []
    guesses = topkcrawl.fetch_guesses(url, settings=QUICK)
    assert list(map(names, guesses)) == list(map(names, topkcrawl.extract_guesses(shed_page())))
    assert names(topkcrawl.fetch(url, pick=2, settings=QUICK)) == names(guesses[1])
