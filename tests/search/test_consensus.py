import pytest

from tests.search.shelf import fill, titled
from tests.store.records import save_record
from topkcrawl.records import RankedList


@pytest.fixture
def merged(store):
    from topkcrawl.search.consensus import merge
    from topkcrawl.search.matching import search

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
    first, *others = merged(["Up", spellings[0]], ["Jaws", "Heat", spellings[1]])["items"]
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
    items = merged(*(["Up", name] for name in names))["items"]
    assert [item["name"] for item in items] == ["Up", *names]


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
    assert merged() == {"k": None, "lists": [], "items": [], "agreement": None}


def test_an_alphabetical_list_votes_for_its_members_only(merged):
    names = ["Alien", "Big", "The Crow", "Dune", "Elf"]
    consensus = merged(names, names[::-1])
    assert [item["name"] for item in consensus["items"]] == names[::-1]
    assert [each["alphabetical"] for each in consensus["lists"]] == [True, False]
    assert consensus["agreement"] == {"overlap": 1, "order": None}


def test_it_says_how_far_the_lists_agree(merged):
    consensus = merged(["Up", "Big", "Heat", "Ran"], ["Big", "Up", "Heat", "Jaws"])
    assert consensus["agreement"] == {"overlap": 0.75, "order": 0.667}


def test_lists_that_barely_overlap_give_no_ranking(merged, capsys):
    from topkcrawl.cli.search import show_consensus

    consensus = merged(*(["Up", *(f"{name} {n}" for n in range(9))] for name in ("Saw", "Rocky")))
    assert (consensus["items"], len(consensus["lists"])) == ([], 2)
    show_consensus(consensus)
    assert "share 10% of their items: they overlap too little" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("one", "other", "is_one_topic"),
    [
        ("10 Best Board Games", "10 Best Video Games", False),
        ("10 Best Board Games", "10 Best Games", False),
        ("The 5 Best Free VPNs", "The 5 Best VPNs", False),
        ("5 Best Laptops Under $500", "5 Best Laptops", False),
        ("5 Best Books for Kids", "5 Best Books about Python", False),
        ("5 Best Cafés in Pune", "5 Best Cafés in Mumbai", False),
        ("Top 10 Albums of 2010", "Top 10 Albums of 2019", False),
        ("5 Best Slack Alternatives", "5 Best Zoom Alternatives", False),
        ("5 Best Slack Alternatives", "7 Best Alternatives to Slack", True),
        ("Top 6 CRMs for Business Success in 2026", "The Best CRM Software of 2025", True),
        ("5 Best VPN Services (Free and Paid)", "The 5 Best VPNs", True),
        ("The 10 Greatest Films of All Time", "10 Best Movies", True),
        ("Top 5 Pune Cafes", "5 Best Cafés in Pune, India", True),
    ],
)
def test_topics(store, one, other, is_one_topic):
    from topkcrawl.store.entities.topics import topic_of

    topics = {topic_of(RankedList.from_dict(titled(title, []))) for title in (one, other)}
    assert (len(topics) == 1) == is_one_topic
