from datetime import date

import pytest

from tests.search.shelf import fill, titled
from tests.store.records import save_record
from topkcrawl.records import Cell, Item, RankedList


@pytest.fixture
def merged(store):
    from topkcrawl.search.consensus import find_consensus

    def merged(*lists, query="best movies"):
        for number, names in enumerate(lists):
            save_record(titled("The Best Movies", names, f"site{number}"))
        return find_consensus(query)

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
    sources = [(source["name"], source["rank"]) for source in first["sources"]]
    assert sources == [(spellings[1], 3), (spellings[0], 2)]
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


def test_no_lists_give_no_consensus(merged):
    assert merged() is None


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
    from topkcrawl.cli.consensus import show_consensus

    consensus = merged(*(["Up", *(f"{name} {n}" for n in range(9))] for name in ("Saw", "Rocky")))
    assert (consensus["items"], len(consensus["lists"])) == ([], 2)
    show_consensus(consensus)
    assert "share 10% of their items: they overlap too little" in capsys.readouterr().out


def save(title, names, site, **fields):
    save_record(titled(title, names, site) | fields)


def voters(consensus):
    return sorted(each["site"].removesuffix(".test") for each in consensus["lists"])


def left_out(consensus):
    return {each["site"].removesuffix(".test"): each["reason"] for each in consensus["left_out"]}


def test_every_list_with_the_querys_words_votes(merged):
    titles = {
        "cheap": "Top 3 Affordable Slack Alternatives",
        "fair": "3 Affordable Slack Alternatives",
        "best": "Best Slack Alternatives for Teams",
        "free": "3 Best Free Slack Alternatives",
        "to": "Top Alternatives to Slack",
        "zoom": "Best Zoom Alternatives",
    }
    for site, title in titles.items():
        save(title, ["Parlo", "Huddlr", f"Chat {site}"], site)
    assert voters(merged(query="slack alternatives")) == ["best", "cheap", "fair", "free", "to"]
    assert voters(merged(query="free slack alternatives")) == ["free"]


def test_a_neighbour_in_meaning_does_not_vote(store):
    from topkcrawl.search.consensus import merge
    from topkcrawl.search.matching import search

    save("Best Slack Alternatives", ["Parlo", "Huddlr"], "slack")
    save("Best Slack Competitors", ["Huddlr", "Parlo"], "same")
    save("Best Zoom Alternatives", ["Parlo", "Huddlr"], "zoom")
    hits = search("slack alternatives", 1) + search("competitors") + search("zoom")
    for query in ("slack alternatives", "what can i use instead of slack"):
        assert left_out(merge(query, hits)) == {"zoom": "subject"}


def test_other_towns_vote_only_if_the_query_takes_them_in(merged):
    fill()
    anywhere, india = merged(query="best restaurants"), merged(query="best restaurants in India")
    assert set(left_out(anywhere).values()) == {"place"}
    assert voters(india) == ["mumbai", "pune", "pune23", "pune25"]


def test_a_worst_section_votes_only_for_the_worst(store):
    from topkcrawl.search.consensus import merge
    from topkcrawl.search.matching import search

    title = "The Best and Worst Airlines"
    save(title, ["Aero", "Borea"], "good", section="The best")
    save(title, ["Zeno", "Yawl"], "bad", section="The 2 worst")
    save(title, ["Yawl", "Zeno"], "bottom", section="Bottom two")
    save(title, ["Aero", "Zeno"], "either", criterion="Best and Worst")
    hits = search("airlines")
    assert voters(merge("best airlines", hits)) == voters(merge("airlines", hits)) == ["good"]
    assert voters(merge("worst airlines", hits)) == ["bad", "bottom"]


def test_a_group_of_the_worst_does_not_vote(merged):
    record = titled("The Best Movies", ["Up", "Heat", "Cats"])
    for item, group in zip(record["items"], ["Family", "Crime", "Ones to avoid"], strict=True):
        item["group"] = group
    save_record(record)
    assert [item["name"] for item in merged()["items"]] == ["Up", "Heat"]


@pytest.mark.parametrize(
    ("choices", "expected"),
    [
        ((["https://www.new.test/x, old.test"], [], None), ["new", "old"]),
        (([], ["NEW.test", "undated.test"], None), ["old", "revised", "titled"]),
        (([], [], date(2025, 1, 1)), ["new", "revised", "undated"]),
    ],
)
def test_the_user_chooses_sites_and_dates(store, choices, expected):
    from topkcrawl.search.consensus import find_consensus
    from topkcrawl.search.selection import Selection

    save("Best Movies", ["Up", "A"], "blog.new", published="2025-01-01")
    save("Best Movies", ["Up", "B"], "old", published="2024-12-31")
    save("Best Movies", ["Up", "C"], "revised", published="2019-01-01", modified="2025-06-01")
    save("Best Movies of 2019", ["Up", "D"], "titled")
    save("Best Movies", ["Up", "E"], "undated")
    selection = Selection.of(*choices)
    assert voters(find_consensus("best movies", selection=selection)) == expected
    assert len(selection.search("best movies", 20).hits) == len(expected)
    limited = find_consensus("best movies", 1, selection=selection)
    assert len(limited["lists"]) == 1 and "beyond the limit" in limited["notes"][-1]


def test_a_publishers_vote_for_itself_is_shown_but_not_counted(merged):
    save("Best CRMs", ["Parlo CRM", "Huddlr", "Kinly"], "parlo")
    save("Best CRMs", ["Huddlr", "Kinly", "Parlo CRM"], "reviews")
    consensus = merged(query="best crms")
    parlo = consensus["items"][-1]
    assert (parlo["name"], parlo["lists"], parlo["best_rank"]) == ("Parlo CRM", 1, 3)
    assert {s["site"] for s in parlo["sources"] if s["own"]} == {"parlo.test"}
    assert "parlo.test ranks its own product, Parlo CRM (#1)" in consensus["notes"][0]


@pytest.mark.parametrize(
    ("host", "name", "expected"),
    [
        ("blog.parlo.co.uk", "Parlo", True),
        ("getparlohr.com", "ParloHR", True),
        ("parlo.com", "Parlo Video Rooms", True),
        ("parlo.com", "Rooms by Parlo", True),
        ("kite.new", "Kite.new", True),
        ("thequietowl.com", "The Quiet Owl", True),
        ("kite.com", "Kite CRM", True),
        ("kite.com", "Kite Runner", False),
        ("parlo.com", "Parlour", False),
        ("parlo.com", "Huddlr for Parlo", False),
        ("parlo.reviews.com", "Parlo", False),
        ("pune.com", "Pune Zoo", False),
        ("someone.wordpress.com", "WordPress", False),
    ],
)
def test_own_products(store, host, name, expected):
    from topkcrawl.search.consensus.publishers import is_own, publisher_of

    assert is_own(Item(1, name), publisher_of(f"https://{host}/best")) is expected


def test_one_sites_lists_are_one_voice(merged):
    for number in range(3):
        save("Best Movies", ["Heat", "Up", f"Saw {number}"], f"blog{number}.loud")
    consensus = merged(["Up", "Heat", "Ran"], ["Up", "Heat", "Big"])
    first = consensus["items"][0]
    assert (first["name"], first["lists"], first["sites"]) == ("Up", 5, 3)
    assert consensus["notes"] == ["The 3 lists of loud.test count as one voice."]


def test_a_row_compares_only_what_can_be_compared(merged):
    rows = [
        (Cell("", "$8-12/mo", 8, "$", 12, period="month"), Cell("", "4/5", 4, "/5")),
        (Cell("", "$6/mo", 6, "$", period="month"), Cell("", "9/10", 9, "/10")),
        (Cell("", "€70 a year", 70, "€", currency="EUR", period="year"), Cell("", "77", 77)),
    ]
    schema = [{"name": "Cost", "role": "price"}, {"name": "Score", "role": "rating"}]
    for at, (price, rating) in enumerate(rows):
        record = titled("Best CRMs", [*["Kinly", "Huddlr"][:at], "Parlo"], f"site{at}")
        record["items"][at]["attributes"] = {"Cost": price.to_dict(), "Score": rating.to_dict()}
        save_record(record | {"schema": schema})
    parlo = merged(query="best crms")["items"][0]
    assert (parlo["mean_rank"], parlo["best_rank"], parlo["mean_rating"]) == (2, 1, 4.25)
    assert parlo["prices"] == [
        {"min": 6, "max": 12, "currency": "$", "period": "month", "lists": 2},
        {"min": 70, "max": 70, "currency": "EUR", "period": "year", "lists": 1},
    ]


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
        ("Top 5 Affordable Slack Alternatives", "Best Slack Alternatives", True),
        ("5 Affordable Slack Alternatives", "Best Slack Alternatives", True),
        ("5 Cheap Hotels", "5 Best Hotels", False),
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
