"""A link that belongs to a position, or a name that two things have, merges nothing."""

from random import Random

import pytest

from tests.extraction.pages import remark
from tests.helpers.records import record
from tests.release.merges import MIRA, OTTO, SONGS, VPNS, chart
from tests.store.records import kept, recorded

HASHES = ["7f3920ac", "b1177e04", "0c58821d", "e9406b3f", "52d713aa"]
NUMBERS = [48213, 1907, 77120, 3358, 60441]


def vpns(names, link, day=1, *, texts=None):
    """The link of each rank is the same in every version."""
    url, title = "https://a.test/reviews", "The Best VPNs"
    found = record(names, url=url, title=title, concept="VPNs", day=day)
    for at, item in enumerate(found["items"]):
        word = ["top-pick", "runner-up", "budget", "premium", "also-great"][at]
        parts = {"n": at + 1, "at": at, "down": 5 - at, "hash": HASHES[at], "id": NUMBERS[at]}
        item["url"] = f"https://{link}".format(**parts, word=word, counter=9911 + 10 * at)
        item["description"] = texts and texts[at]
    return found


def entities():
    from topkcrawl.store.lists import current_records

    return [[item["entity"] for item in each["items"]] for each in current_records()]


@pytest.mark.parametrize("newcomer", ["Best Post VPN", "Elsby Mask One"])
@pytest.mark.parametrize(
    "link",
    [
        "a.test/go/best-vpn-2026/{n}",
        "a.test/out?post=4812&pos={n}",
        "a.test/x/4812-{n:03}.html",
        "a.test/x?list=4812&i={at}",
        "a.test/x/4812{down}",
        "a.test/x/{counter}",
        "a.test/go/item/{counter}",
        "a.test/4812/{word}",
        "partner.test/click?s={hash}",
        "partner.test/x?post=4812&n={n}&signature={hash}",
    ],
)
def test_an_item_that_takes_a_position_s_link_is_another(save, link, newcomer):
    save(vpns([*VPNS, "Elsby Mask"], link))
    (before,) = entities()
    save(vpns([*VPNS, newcomer], link, 2))
    assert recorded() == [("added", newcomer, None, 5), ("removed", "Elsby Mask", 5, None)]
    assert entities()[0][4] not in before


def test_links_that_stay_while_items_move_belong_to_positions(save):
    save(vpns([*VPNS, "Elsby Mask"], "a.test/x/{id}"))
    save(vpns([*VPNS[::-1], "Yarrow Veil"], "a.test/x/{id}", 2))
    assert ("added", "Yarrow Veil", None, 5) in recorded()


@pytest.mark.parametrize(
    "link",
    [
        "a.test/reviews/{id}",
        "a.test/products/{counter}",
        "a.test/out?product_id={id}&pos={n}",
        "shop.test/dp/B0{id}X",
    ],
)
def test_an_item_that_keeps_its_own_link_is_renamed(save, link):
    save(vpns([*VPNS, "Elsby Mask"], link))
    before = entities()
    save(vpns([*VPNS, "Yarrow Veil"], link, 2))
    assert recorded() == [("changed", "Yarrow Veil", "Elsby Mask", "Yarrow Veil")]
    assert entities() == before


@pytest.mark.parametrize(("text", "changes"), [("{} hides you well, even abroad.", 1), ("New.", 2)])
def test_the_description_decides_where_an_id_may_be_a_position_s(save, text, changes):
    texts = [*map(remark, VPNS), "Elsby Mask hides you well, even abroad."]
    save(vpns([*VPNS, "Elsby Mask"], "a.test/go/{hash}", texts=texts))
    save(vpns([*VPNS, "Yarrow"], "a.test/go/{hash}", 2, texts=[*texts[:4], text.format("Yarrow")]))
    assert len(recorded()) == changes


def songs(day, *entries, link=None):
    found = chart("a", day, [*entries, *SONGS])
    for item in found["items"] if link is not None else ():
        item["url"] = item["destination"] = link.format(item["rank"]) or None
    return found


@pytest.mark.parametrize("link", [None, "", "https://a.test/play/{}"])
def test_namesakes_that_swap_have_moved(save, link):
    from topkcrawl.store.entities.standing import standing
    from topkcrawl.store.history import changes

    save(songs(1, MIRA, OTTO, link=link))
    mira, otto, *_ = entities()[0]
    save(songs(2, OTTO, MIRA, link=link))
    assert recorded() == [("moved", "Home", 2, 1), ("moved", "Home", 1, 2)]
    assert entities()[0][:2] == [otto, mira] != [mira, otto]
    assert [(c.old, c.new) for _, batch in changes(None, None, mira) for c in batch] == [(1, 2)]
    assert [point["rank"] for point in standing(otto)["history"]] == [2, 1]


def test_namesakes_come_and_go_one_by_one(save):
    other, seen = ("Away", "Bo Hale"), []
    days = [[MIRA], [OTTO, MIRA], [OTTO], [MIRA], [other], [("Home", "Una Brook")], [OTTO]]
    for day, entries in enumerate(days, 1):
        save(songs(day, *entries))
        seen += zip(entries, entities()[0], strict=False)
    assert len(set(seen)) == len({entity for _, entity in seen}) == 4
    comings = [change for change in recorded() if change[0] != "moved"]
    assert comings[:4] == [
        ("added", "Home", None, 1),
        ("removed", "Home", 2, None),
        ("added", "Home", None, 1),
        ("removed", "Home", 1, None),
    ]


@pytest.mark.parametrize("seed", range(3))
def test_each_of_many_namesakes_keeps_one_entity(save, seed):
    random, seen = Random(seed), set()
    pool = [(song, artist) for song in ("Home", "Rain") for artist in ("Ann Lee", "Bo", "Cy Fox")]
    for day in range(1, 9):
        entries = random.sample(pool, 3)
        save(songs(day, *entries, link=["", None, "https://a.test/{}"][seed]))
        seen.update(zip(entries, entities()[0], strict=False))
    assert len(seen) == len(dict(seen)) == len({entity for _, entity in seen})
    assert "changed" not in {change[0] for change in recorded()}


def test_a_name_that_returns_with_another_artist_is_another_song(save):
    save(songs(1, MIRA))
    before = entities()[0][0]
    save(songs(2, ("Away", "Bo Hale")))
    save(songs(3, OTTO))
    assert entities()[0][0] != before


@pytest.mark.parametrize("artist", ["Mira Vale feat. Bo Hale", "Myra Vale"])
def test_a_corrected_artist_is_a_change_of_the_same_song(save, artist):
    save(songs(1, MIRA, OTTO, link=""))
    before = entities()
    save(songs(2, ("Home", artist), OTTO, link=""))
    assert recorded() == [("changed", "Home", "Mira Vale", artist)]
    assert entities() == before


def test_namesakes_with_only_their_links_are_two_things(save):
    def towns(day, *states):
        found = record([*["Portland"] * len(states), "Salem"], concept="Towns", day=day)
        for item, state in zip(found["items"], states, strict=False):
            item["url"] = f"https://wiki.test/Portland,_{state}"
        return found

    save(towns(1, "Oregon"))
    oregon = entities()[0][0]
    save(towns(2, "Maine", "Oregon"))
    maine, second, _ = entities()[0]
    save(towns(3, "Maine"))
    assert (second, entities()[0][0]) == (oregon, maine) != (oregon, oregon)
    assert ("removed", "Portland", 2, None) in recorded()


def test_one_thing_that_is_listed_twice_stays_one(save):
    for day in (1, 2):
        save(vpns(["Arden Shield", *VPNS], "a.test/go/{n}", day))
    first, second, *_ = entities()[0]
    assert first == second
    assert len(kept()) == 1
