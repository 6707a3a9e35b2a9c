import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.search.shelf import ANSWERS, LIFECYCLE, PUNE, fill, found, lifecycle, titled
from tests.store.records import save_record


@pytest.fixture
def search(store):
    from topkcrawl.search.matching import search

    fill()
    return search


def test_each_query_finds_its_lists_in_order(search):
    assert {query: found(query) for query in ANSWERS} == ANSWERS


def test_the_index_follows_changes_deletions_and_an_upgrade(store):
    assert lifecycle() == LIFECYCLE


def test_equally_good_lists_keep_their_order_whichever_was_stored_first(store):
    for site in ("b", "c", "a"):
        save_record(titled("Top 2 Kettles", [f"Steel {site}", "Glass Jug"], site))
    save_record(titled("Top 3 Kettles", ["Copper Pot", "Tin Can", "Glass Jug"], "d"))
    assert found("kettles") == found("Glass Jug") == ["d", "a", "b", "c"]


def test_k_cuts_each_list(search):
    first, second = (hit.to_dict() for hit in search("top 4 restaurants in Pune 2025"))
    assert [item["name"] for item in first["items"]] == PUNE[:4]
    assert len(second["items"]) == 3
    assert [search(query)[0].k for query in ("top one hotel", "5 star resorts")] == [1, None]
    asked = ("Recommend 3 restaurants in Pune", "could you suggest two hotels")
    assert [search(query)[0].k for query in asked] == [3, 2]


def test_an_item_comes_with_its_rank_and_its_number_is_no_k(search):
    assert [hit.to_dict()["match"]["rank"] for hit in search("Burj Khalifa")] == [2, 1]
    assert search("12 Angry Men")[0].k is None


def test_local_lists_come_first_even_past_the_limit(search):
    assert found("best restaurants", near=["Mumbai"], limit=1) == ["mumbai"]
    assert found("museums", near=["Paris, Texas"]) == ["texas", "paris"]
    assert found("museums", near=["Paris, France", "Nowhere"]) == ["paris", "texas"]
    assert found("museums in France", near=["Paris, Texas"]) == ["paris"]


def test_any_text_is_a_query_and_any_name_finds_its_list(store):
    from tests.search.shelf import titled

    text = st.text(st.characters(exclude_categories=["Cs"]), min_size=1, max_size=30)

    @settings(derandomize=True, max_examples=100, deadline=None, database=None)
    @given(text, text | st.text("top 1 in'\"*()é東ก-,", min_size=1))
    def check(title, name):
        save_record(titled(title.replace("\0", ""), [name], "any"))
        assert found(name) == ["any"]

    check()
