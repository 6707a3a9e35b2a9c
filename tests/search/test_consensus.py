import pytest

from tests.search.shelf import fill, titled


@pytest.fixture
def merged(store):
    from topkcrawl.store.saving import save_record
    from topkcrawl.store.search.consensus import merge
    from topkcrawl.store.search.matching import search

    def merged(*lists, query="best movies"):
        for number, names in enumerate(lists):
            save_record(titled("The Best Movies", names, f"site{number}"))
        return merge(search(query))

    return merged


@pytest.mark.parametrize(
    "spellings",
    [
        ("The Godfather", "Godfather, The (1972)"),
        ("Café Goodluck", "Cafe Good Luck"),
        ("Rocky II", "ROCKY 2"),
        ("Schindler’s List", "Schindlers List"),
        ("Fast & Furious", "Fast and Furious"),
        ("Spider-Man", "Spiderman"),
        ("The Shawshank Redemption", "Shawshank Redemtion"),
    ],
)
def test_spellings_of_one_item_count_once(merged, spellings):
    first, *others = merged(["Up", spellings[0]], ["Heat", "Jaws", spellings[1]])["items"]
    assert [(s["name"], s["rank"]) for s in first["sources"]] == [
        *zip(spellings, (2, 3), strict=True)
    ]
    assert len(others) == 3


@pytest.mark.parametrize(
    "names",
    [
        ("iPhone 15", "iPhone 16", "iPhone 15 Pro"),
        ("Alien", "Aliens"),
        ("Predator", "Predators"),
        ("Rocky II", "Rocky III", "Rocky"),
        ("Dune (1984)", "Dune (2021)"),
        ("C", "C++", "C#"),
        ("Galaxy S24", "Galaxy S24+"),
        ("Austria", "Australia", "Gambia", "Zambia"),
        ("Model 4.1", "Model 41"),
        ("🍕", "🍔"),
    ],
)
def test_different_items_stay_apart(merged, names):
    assert [item["name"] for item in merged(*([name] for name in names))["items"]] == list(names)


def test_a_copy_on_another_site_votes_once(merged):
    consensus = merged(["Up", "Heat"], ["Up", "Heat"], ["Up", "Heat"], ["Heat", "Jaws", "Up"])
    assert [item["name"] for item in consensus["items"]] == ["Heat", "Up", "Jaws"]
    assert len(consensus["lists"]) == 2


def test_whole_lists_vote_and_the_result_is_cut_to_k(merged):
    consensus = merged(["Up", "Big", "Heat"], ["Jaws", "Ran", "Heat"], query="top 2 movies")
    assert [item["name"] for item in consensus["items"]] == ["Heat", "Up"]


def test_other_rankings_do_not_vote(merged):
    fill()
    consensus = merged(query="restaurants in Pune")
    assert [item["name"] for item in consensus["items"][:2]] == ["Vaishali", "Café Goodluck"]
    assert len(consensus["lists"]) == 3


def test_no_lists_give_no_items(merged):
    assert merged() == {"k": None, "lists": [], "items": []}
