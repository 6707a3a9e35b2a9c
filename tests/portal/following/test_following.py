from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.portal.helpers.browsing import PHONE, chromium, new_page
from tests.portal.helpers.running import PASSWORD, PUNE, TEXAS, Person, portal, seeded
from tests.portal.helpers.seed import MARKUP
from tests.portal.helpers.seed_following import happen

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("portal_following")]


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    return seeded(tmp_path_factory.mktemp("following"), "tests.portal.helpers.seed_following")


@pytest.fixture(scope="module")
def root(environment):
    with portal(environment, "--no-bots") as (root, _):
        yield root


def follower(root, name, *paths):
    member = Person(root, PUNE).sign_up(name)
    for path in paths:
        assert "You now follow" in member.post(f"{path}/follow").text
    return member


def told(member, page="/following.json"):
    """Each update's lines."""
    return [
        [f"{line['name']} {line['words']}" for line in update["lines"]]
        + ([update["shifts"]] if update.get("shifts") else [])
        for update in member.get(page).json()["updates"]
    ]


def item_page(root, list_id, name):
    items = Person(root).get(f"/lists/{list_id}.json").json()["list"]["items"]
    return next(f"/items/{item['entity']}" for item in items if item["name"] == name)


def test_shifts_are_one_line_here_and_on_the_lists_page(root):
    member = follower(root, "forester", "/lists/1")
    lines = ["Yew entered at 1", "Pine left from 10", "Oak changed its Price: $5 → $7"]
    assert told(member) == told(member, "/lists/1.json") == [[*lines, "9 other items shifted down"]]
    for path in ("/following", "/lists/1"):
        page = member.get(path).text
        assert "9 other items shifted down" in page and "fell from" not in page
        assert "14:30 IST" in page
    assert "Days and times are in Pune time" in page


def test_a_follow_waits_only_for_the_login_that_it_led_to(root):
    for name, why, followed in (("keen", "?why=follow_list", [1]), ("other", "", [])):
        person = Person(root, PUNE)
        person.post("/lists/1/follow")
        person.post(f"/signup{why}", username=name, password1=PASSWORD, password2=PASSWORD)
        assert [row["id"] for row in person.get("/following.json").json()["lists"]] == followed


def test_a_client_gives_its_news_and_not_its_catalogue(root):
    member = follower(root, "shopper", "/clients/1")
    new = [f"{title} is a new offer" for title in ("Pune Mall sale", MARKUP)]
    assert told(member) == [[*new, "Café Zoë changed its floor: 1 → 2"]]
    page = member.get("/following").text
    assert "Catalogue" not in page and "Withdrawn" not in page and MARKUP not in page


def test_a_followed_client_stays_with_a_member_in_another_town(root):
    member = follower(root, "traveller", "/clients/1")
    at_home = told(member)
    member.session.headers["X-Forwarded-For"] = TEXAS
    assert told(member) == at_home != []
    assert "Pune Mall sale" in member.get("/clients/1").text
    member.session.headers["Referer"] = f"{root}/following"
    assert "You follow nothing yet" in member.post("/clients/1/follow", stop="").text
    assert member.get("/clients/1").status_code == 404
    assert member.post("/clients/1/follow").status_code == 404


def test_pages_hold_each_update_once_and_the_newest_first(root):
    member = follower(root, "listener", "/lists/2", "/clients/1")
    first, second = (told(member, f"/following.json?page={page}") for page in (1, 2))
    assert first[0][0].startswith("Pune Mall sale")
    prices = [[f"Lamp changed its Price: ${n - 1} → ${n}"] for n in range(20, 1, -1)]
    assert first[1:] + second == prices
    assert told(member, "/following.json?page=99") == second
    assert told(member, "/following.json?page=x") == first


def test_a_followed_item_is_told_alone_and_never_folded(root):
    member = follower(root, "botanist", item_page(root, 1, "Elm"))
    assert told(member) == [["Elm fell from 4 to 5"]]
    member.post("/lists/1/follow")
    ((first, *_, last),) = told(member)
    assert (first, last) == ("Elm fell from 4 to 5", "8 other items shifted down")
    assert member.post("/items/nothing/follow").status_code == 404


def test_a_followed_item_outlasts_merges_and_splits(root, environment):
    def crms(site, day, *names):
        fields = {"url": f"https://{site}.example/", "title": "Best CRMs", "concept": "CRMs"}
        return "read_list", names, fields | {"day": day}

    happen(
        environment,
        crms("a", 1, "HubSpot", "Zoho", "Copper"),
        crms("a", 2, "Zoho", "HubSpot", "Copper"),
        crms("b", 1, "Attio", "Folk", "HubSpot CRM"),
        crms("b", 3, "Attio", "HubSpot CRM", "Folk"),
    )
    aliases = Path(environment["TOPK_DATA_DIR"]) / "aliases.toml"
    member = follower(root, "seller", item_page(root, 3, "HubSpot"))
    hubspot = ["HubSpot fell from 1 to 2"]
    assert told(member) == [["HubSpot CRM rose from 3 to 2"], hubspot]
    aliases.write_text('different = [["HubSpot CRM", "HubSpot"]]')
    assert told(member) == [hubspot]

    aliases.write_text("")
    member = follower(root, "buyer", item_page(root, 3, "Zoho"), item_page(root, 4, "Folk"))
    aliases.write_text('same = [["Folk", "Zoho"]]')
    assert len(member.get("/following.json").json()["items"]) == 1
    assert told(member) == [["Folk fell from 2 to 3"], ["Zoho rose from 2 to 1"]]
    member.post(f"{item_page(root, 3, 'Zoho')}/follow", stop="")
    aliases.unlink()
    assert member.get("/following.json").json()["items"] == []


def test_following_and_unfollowing_keep_the_place_without_javascript(root):
    follower(root, "thumb", "/lists/2", item_page(root, 1, "Elm"))
    with chromium() as browser:
        page = new_page(browser, root, user="thumb", viewport=PHONE, java_script_enabled=False)
        page.goto("/lists/1?sort=1")
        page.get_by_role("button", name="Follow", exact=True).click()
        expect(page.get_by_text("You now follow “The Best Trees”.")).to_be_visible()
        assert "/lists/1?sort=1" in page.url
        page.goto("/following")
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        page.get_by_role("link", name="Page 2").click()
        page.get_by_role("button", name="Unfollow The Best Trees").click()
        expect(page.get_by_text("You no longer follow “The Best Trees”.")).to_be_in_viewport()
        expect(page.get_by_role("button", name="Unfollow Hot Songs")).to_be_in_viewport()
        expect(page.get_by_role("button", name="Unfollow")).to_have_count(2)
        assert "page=2" in page.url
        page.get_by_role("button", name="Undo").click()
        expect(page.get_by_role("button", name="Unfollow The Best Trees")).to_be_visible()


def test_a_member_finds_their_town_and_its_news_again_after_logging_out(root, environment):
    member = Person(root).sign_up("returning")
    member.post("/area", place="Paris, Texas")
    member.post("/clients/2/follow")
    member.post("/logout")
    edit = {"kind": "edited", "field": "ends", "old": "2030-01-01", "new": "2030-02-01"}
    changes = [("Catalogue 1", {"kind": "retired"}), ("Catalogue 2", edit)]
    changes += [(f"Offer {n}", {}) for n in range(8)]
    happen(environment, ("read_mall", "Paris Mall", changes))
    with chromium() as browser:
        page = new_page(browser, root, address=None, user="returning")
        page.get_by_role("link", name="Following").click()
        newest = page.locator(".update").first
        expect(newest).to_contain_text("Catalogue 2 changed its last day: 2030-01-01 → 2030-02-01")
        expect(newest.get_by_text("Catalogue 1 has ended")).to_be_hidden()
        newest.get_by_text("2 more").click()
        expect(newest.get_by_text("Catalogue 1 has ended")).to_be_visible()


def test_a_held_change_is_told_first_and_under_its_own_title(root, environment):
    def read(names, day, **fields):
        hedges = {"url": "https://example.org/hedges", "title": "6 Best Hedges", "k": 6}
        happen(environment, ("read_list", names, hedges | {"day": day} | fields))

    names = ["Box", "Privet", "Laurel", "Thuja", "Berberis", "Photinia"]
    read(names, 1)
    read(names[:3], 2, complete=False)
    page = f"/lists/{Person(root).get('/search.json').json()['lists'][0]['list_id']}"
    member = follower(root, "hedger", page, "/lists/2")
    assert "the page shows 3 of 6 items" in member.get(page).text
    read(names[:3], 25, complete=False)
    read(names[:3], 26, title="3 Best Hedges", k=3)
    update = member.get("/following.json").json()["updates"][0]
    assert (update["at"][:10], update["title"]) == ("2026-01-02", "6 Best Hedges")
    assert "Then titled “<bdi>6 Best Hedges" in member.get(page).text
