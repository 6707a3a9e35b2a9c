"""Where the index takes a list to be set, if the gazetteer does not know its location."""

import pytest

from tests.helpers.records import record
from tests.store.records import migrate_again_from, save_record


def save(title, language="en"):
    fields = {"concept": "Parks", "location": "Little Snoring", "language": language}
    save_record(record(["Ash", "Elm"], title=title, **fields))


def count(query):
    from topkcrawl.search.matching import search

    return len(search(query))


@pytest.mark.parametrize(
    ("title", "language", "country"),
    [
        ("The Best Parks in Little Snoring", "en", "the Netherlands"),
        ("The Most Visited Parks in Little Snoring", "en", "Czechia"),
        ("Ten Parks of Little Snoring", "en", "Turkey"),
        ("De beste parks van Little Snoring", "nl", "Turkey"),
    ],
)
def test_a_titles_small_words_are_no_towns(store, title, language, country):
    save(title, language)
    assert (count(f"parks in {country}"), count("parks in Little Snoring")) == (0, 1)


def test_an_older_index_is_put_right(store, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("topkcrawl.store.index.terms.BEST", frozenset())
        save("The Best Parks in Little Snoring")
    assert count("parks in the Netherlands") == 1
    migrate_again_from("0009")
    assert (count("parks in the Netherlands"), count("parks"), count("Elm")) == (0, 1, 1)
