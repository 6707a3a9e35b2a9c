import pytest

from tests.helpers.records import record
from tests.store.records import save_record

PRICES = {"Ash": "$100", "Beech": "From $50/month", "Cedar": "$20", "Elm": "$30", "Fir": "$9"}
LATER = {"Ash": "$95", "Beech": "From $40/month", "Cedar": "$25", "Elm": "€10", "Oak": "$5"}


def chart(songs, day):
    listed = record([f"Song {number}" for number in songs], day=day)
    listed["schema"] = [{"name": "Weeks"}, {"name": "Label"}]
    for number, item in zip(songs, listed["items"], strict=True):
        label = "Indigo" if (number, day) == (3, 2) else "Violet"
        item["attributes"] = {"Weeks": {"value": number + day}, "Label": {"text": label}}
    return listed


def told(alert, hook, flags, *versions):
    assert alert("add", "news", "--to", hook.target, *flags).status == 0
    for version in versions:
        save_record(version)
    assert alert("send").status == 0
    return [line.strip() for body in hook.bodies for line in body.splitlines()[2:]]


def two_charts():
    return chart(range(1, 101), 1), chart([*range(1, 40), 101, *range(40, 98), 99, 98], 2)


def test_the_news_leads_and_a_counter_is_one_line(alert, hook):
    assert told(alert, hook, [], *two_charts()) == [
        "+ Song 101 entered at 40",
        "- Song 100 left from 100",
        "↓ Song 98 fell from 98 to 100",
        "~ Song 3 changed its Label: Violet → Indigo",
        "… 58 other items shifted down",
        "… Weeks changed for 99 of 100 items",
    ]


def test_a_filter_still_knows_which_moves_only_made_room(alert, hook):
    assert told(alert, hook, ["--kind", "moved"], *two_charts()) == [
        "↓ Song 98 fell from 98 to 100",
        "… 58 other items shifted down",
    ]


def test_a_counter_is_one_line_within_the_top_too(alert, hook):
    lines = told(alert, hook, ["--top", "10", "--ignore", "label"], *two_charts())
    assert lines == ["… Weeks changed for 99 of 100 items"]


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        ("--kind added,removed", "Oak Fir"),
        ("--kind price --top 2", "Ash Beech"),
        ("--ignore PRICE", "Oak Fir"),
        ("--price-below $45", "Beech"),
        ("--price-drop 20%", "Beech"),
        ("--price-drop 5 --kind added", "Oak Ash Beech"),
        ("--price-drop 21%", ""),
    ],
)
def test_each_filter_narrows(alert, hook, flags, names):
    versions = record(list(PRICES), prices=PRICES), record(list(LATER), prices=LATER, day=2)
    lines = told(alert, hook, flags.split(), *versions)
    assert [line.split()[1] for line in lines] == names.split()
    assert bool(hook.messages) == bool(names)


@pytest.mark.parametrize(
    "flags", ["--kind new", "--top 0", "--price-below nan", "--price-drop 0.1", "--price-drop 200"]
)
def test_a_bad_filter_adds_nothing(alert, hook, flags):
    assert alert("add", "news", "--to", hook.target, *flags.split()).status == 2
    assert alert("list", "--json").printed == []
