"""The search box, items' pages, the catalogue and the town picker."""

import os
import re

import pytest
from playwright.sync_api import expect

from tests.portal.helpers.browsing import PHONE, new_page
from tests.portal.helpers.running import FRANCE, PASSWORD, PUNE, TEXAS, Person, portal, seeded
from tests.portal.helpers.seed import MARKUP

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("finding")]
PUNE_FIRST = "Kokum Courtyard"


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    return seeded(tmp_path_factory.mktemp("finding"), "tests.portal.helpers.seed_finding")


@pytest.fixture(scope="module")
def root(environment):
    with portal(environment, "--no-bots") as (address, _):
        yield address


def found(person, query, **more):
    return person.get("/search.json", params={"q": query, **more}).json()


def titles(rows):
    return [row["title"] for row in rows]


def visitor_in(root, town):
    visitor = Person(root)
    assert "Your area is now" in visitor.post("/area", place=town).text
    return visitor


def test_the_consensus_has_a_page_on_which_sources_are_chosen(root):
    visitor, asked = Person(root), {"q": "best restaurants in Pune"}
    whole = visitor.get("/consensus.json", params=asked).json()["consensus"]
    assert found(visitor, asked["q"])["consensus"]["items"] == whole["items"][:10]
    site = whole["lists"][0]["site"]
    page = visitor.get("/consensus", params=asked | {"exclude_site": site})
    assert "from other sites than those chosen" in page.text
    assert visitor.get("/consensus.json", params=asked | {"since": "soon"}).status_code == 400
    assert "/login" in visitor.get("/consensus.csv", params=asked).url
    visitor.post("/signup", username="analyst", password1=PASSWORD, password2=PASSWORD)
    lines = visitor.get("/consensus.csv", params=asked).text.splitlines()
    assert len(lines) == 1 + len(whole["items"]) and whole["items"][0]["name"] in lines[1]


def search(page, query):
    page.get_by_role("searchbox").fill(query)
    page.keyboard.press("Enter")


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Indigo Loom", ["Indigo Loom"]),
        ("indigo", ["Indigo Loom"]),
        ("saree", ["Sarees return to the weavers' fair", "Indigo Loom"]),
        ("saree shops in Pune", ["Indigo Loom"]),
        ("CAFE CREME", ["Café Crème"]),
        ("रेशीम", ["रेशीम घर"]),
        ("cardiology", ["Dr. Asha Rao"]),
        ("cardiologist", ["Dr. Asha Rao"]),
        ("top 3 doctors near me", ["Emily Carter, MD", "Dr. Asha Rao"]),
        ("Dr. Emily Carter", ["Emily Carter, MD"]),
        ("pediatrician", ["Emily Carter, MD"]),
        ("Fab India", ["Fabindia"]),
        ("rayban", ["Ray-Ban"]),
        ("news", ["Sarees return to the weavers' fair"]),
        *((odd, []) for odd in ("%", "' OR x=x --", "\0x", "shops in Chicago")),
    ],
)
def test_the_areas_entries_are_found(root, query, expected):
    assert titles(found(Person(root, PUNE), query)["entries"]) == expected


@pytest.mark.parametrize("query", ["Indgo Loom", "Indigo Boots", "Indigo Hidden", "Indigo Closed"])
def test_near_misses_are_only_what_the_visitor_may_see(root, query):
    answer = found(Person(root, PUNE), query)
    assert (answer["entries"], titles(answer["near_misses"]["entries"])) == ([], ["Indigo Loom"])


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("eye doctor", "Ophthalmology"),
        ("where can I buy handwoven sarees", "Indigo Loom"),
        ("cardiologists open today", "Dr. Asha Rao"),
    ],
)
def test_everyday_wording_gets_near_misses(root, query, title):
    assert titles(found(Person(root, PUNE), query)["near_misses"]["entries"])[0] == title


def test_offers_are_also_called_discounts(root):
    assert titles(found(Person(root, TEXAS), "discounts")["entries"]) == ["Two for one"]


def test_near_me_offers_lists_that_nearly_answer(root):
    answer = found(Person(root, PUNE), "quiet hotels near me")
    assert titles(answer["near_misses"]["lists"]) == ["The Best Hotels in Pune"]


def test_each_area_finds_its_own_entries(root):
    assert titles(found(Person(root, TEXAS), "indigo")["entries"]) == ["Indigo Boots"]
    for address in (FRANCE, None):
        assert "Loom" not in Person(root, address).get("/search?q=indigo").text
    sites = found(Person(root, PUNE), "malls")["clients"]
    assert [site["name"] for site in sites] == ["Gulmohar Galleria"]


def test_an_entry_is_not_found_while_it_is_hidden(root):
    boss = Person(root, PUNE)
    boss.log_in("boss")
    (entry,) = found(boss, "lantern")["entries"]
    for action, count in (("hide", 0), ("show", 1)):
        boss.post(f"/operator/entries/{entry['id']}", action=action)
        assert len(found(Person(root, PUNE), "lantern")["entries"]) == count


def test_entries_come_in_pages(root):
    pages = [titles(found(Person(root, PUNE), "offers", page=n)["entries"]) for n in (1, 2)]
    assert (len(pages[0]), len({*pages[0], *pages[1]})) == (12, 15)


def test_items_are_found_though_mistyped_or_dropped(root):
    visitor = Person(root, PUNE)
    for query, name, lists in (
        ("kokum courtyrd", PUNE_FIRST, 2),
        ("forno deccan", "Forno Deccan", 0),
    ):
        assert [(i["name"], i["lists"]) for i in found(visitor, query)["items"]] == [(name, lists)]
    assert found(visitor, "Kokum Garden")["near_misses"]["items"][0]["name"] == PUNE_FIRST
    assert visitor.get("/items/nothing").status_code == 404


@pytest.mark.parametrize(
    ("town", "places"),
    [
        ("Chicago", ["Chicago", "Chicago"]),
        ("Pimpri, India", ["Pune", "Pune"]),
        ("Winnetka, Illinois", ["Illinois"]),
        ("Paris, Texas", []),
    ],
)
def test_near_me_keeps_to_the_visitors_area(root, town, places):
    answer = found(visitor_in(root, town), "best restaurants near me")
    assert [title.split()[-1] for title in titles(answer["lists"])][: len(places) or None] == places
    assert answer["near"]["name"] == town.partition(",")[0]
    assert bool(answer["near_misses"]["lists"]) == (not places)


def test_lists_of_other_places_are_near_misses(root):
    answer = found(Person(root, PUNE), "best hotels in Chicago")
    assert answer["lists"] == []
    assert titles(answer["near_misses"]["lists"]) == ["The Best Hotels in Pune"]


@pytest.mark.parametrize("where", ["in my city", "here", "local", "close to me", "in Chicgo"])
def test_no_other_town_answers(root, where):
    place = "Chicago" if "Chi" in where else "Pune"
    answer = found(Person(root, PUNE), f"top 3 restaurants {where}")
    assert set(titles(answer["lists"])) == {f"The Best Restaurants in {place}"}
    assert not found(Person(root, FRANCE), f"top 3 hotels {where}")["lists"]


def test_a_town_without_lists_is_said_to_have_none(root):
    for address, typed, meant in ((PUNE, "Lonavala", "Lonavala"), (TEXAS, "Paris", "Paris, Texas")):
        page = Person(root, address).get(f"/search?q=restaurants in {typed}").text
        assert f"Nothing like that is known in {meant}." in page and "Consensus" not in page


@pytest.mark.parametrize("typed", ["Portland, Oregan", "Pune, MH"])
def test_the_picker_forgives_the_state(root, typed):
    area = visitor_in(root, typed).get("/index.json").json()["area"]
    assert area["label"].startswith(("Portland, Oregon", "Pune, Maharashtra"))


def test_a_towns_front_page_has_the_lists_about_it(root):
    for town, count in (("Pune", 3), ("Winnetka, Illinois", 1), ("Winnetka, CA", 0), ("Munich", 1)):
        assert len(visitor_in(root, town).get("/index.json").json()["town_lists"]) == count, town


def test_an_answer_has_its_count_its_facts_and_what_it_left_unmet(root, browser):
    page = new_page(browser, root, viewport=PHONE)
    page.goto("/")
    expect(page.locator(".card").filter(has_text="Hotels in Pune")).to_be_visible()
    page.get_by_text("Not your town?").click()
    expect(page.get_by_text("you cannot choose another")).to_be_visible()
    search(page, "vegan restaurants in Pune")
    expect(page.locator("main")).to_contain_text("No list’s title says “vegan”")
    search(page, "Recommend 2 restaurants in Pune")
    expect(page.locator(".consensus tbody tr")).to_have_count(2)
    expect(page.locator("main")).to_contain_text("is on 2 of 2 lists")
    first = page.locator("#lists li").filter(has_text="$35")
    expect(first).to_contain_text("4.5/5")
    expect(first.locator("img")).to_have_count(1)


def test_near_me_alone_or_with_a_place(root):
    assert len(found(Person(root, PUNE), "near me")["lists"]) == 3
    answer = found(Person(root, PUNE), "restaurants nearby in Chicago")
    assert (answer["near"], answer["consensus"]["place"]) == (None, "Chicago")


def test_a_search_says_when_its_model_is_still_loading(root, environment, tmp_path):
    path, words = "/search?q=somewhere+to+eat", "Search by meaning is still starting"
    assert words not in Person(root).get(path).text
    os.mkfifo(tmp_path / "config.json")  # so reading the model never ends
    with portal(environment | {"TOPK_SEARCH_MODEL": str(tmp_path)}, "--no-bots") as (second, _):
        assert words in Person(second).get(path).text


def test_text_stays_text(root):
    visitor = Person(root, PUNE)
    entity = visitor.get("/lists/3.json").json()["list"]["items"][2]["entity"]
    for path in (f"/items/{entity}", "/search?q=lantern", f"/search?topic={MARKUP}"):
        page = visitor.get(path).text
        assert "&lt;script&gt;" in page and MARKUP not in page


def test_a_visitor_placed_by_address_is_told_so(root):
    assert "going by your network address" in Person(root, PUNE).get("/").text
    assert "comes from your network address" in Person(root, PUNE).get("/area").text
    assert "network address" not in visitor_in(root, "Pune").get("/").text


def test_a_member_changes_town_and_stays_on_the_portal(root, site):
    member = visitor_in(root, "Pune").sign_up("mover")
    elsewhere = site.url().removeprefix("http:")
    assert member.post(f"/area?next={elsewhere}", place="Chicago").url == f"{root}/"
    assert member.get("/index.json").json()["area"]["name"] == "Chicago"


def test_from_the_search_box_to_following_an_item(root, browser):
    Person(root, PUNE).sign_up("fan")
    page = new_page(browser, root)
    page.goto("/")
    search(page, "Indigo Loom")
    expect(page.locator("#around")).to_contain_text("Handwoven sarees.")
    search(page, "kokum")
    page.get_by_role("link", name=PUNE_FIRST).first.click()
    for text in ("On 2 lists", "#1 of 3", "on 2 of 2 lists", "4.5/5", "Misal Mile", "$35", "$30"):
        expect(page.locator("main")).to_contain_text(text)
    address = page.url
    page.get_by_role("button", name="Log in to follow").click()
    page.locator("main input[type=text]").fill("fan")
    page.locator("main input[type=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Stop following")).to_be_visible()
    page.goto("/lists/1")
    page.get_by_role("link", name=PUNE_FIRST, exact=True).first.click()
    expect(page).to_have_url(address)


def test_near_me_asks_for_a_town_which_is_suggested_while_typing(root, browser):
    page, held = new_page(browser, root, None, viewport=PHONE), []
    page.goto("/search?q=restaurants+near+me")
    page.route("**/towns.js", lambda route: held.append(route))
    page.get_by_role("link", name="Choose your town").click()
    page.get_by_label("Town or city").press_sequentially("Portlnd")
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()  # on a slow line, the script comes after the typing
    expect(page.locator("#suggestions button").first).to_contain_text("Portland, Oregon")
    page.get_by_label("Town or city").fill("Chicgo")
    expect(page.locator("#suggestions button").first).to_contain_text("Chicago, Illinois")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("“restaurants” near Chicago")
    expect(page.locator("main table")).to_contain_text("Deep Dish Den")
    expect(page.locator("main")).not_to_contain_text("Pune")
    page.get_by_role("button", name="Dismiss").click()
    expect(page.get_by_text("Your area is now")).to_have_count(0)


def test_a_mistyped_town_is_forgiven_without_javascript(root, browser):
    page = new_page(browser, root, None, java_script_enabled=False)
    page.goto("/")
    page.get_by_label("Town or city").fill("Portlnd")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Portland, Oregon").click()
    expect(page.locator("h1")).to_have_text("Around Portland")


def test_all_lists_are_browsed_by_page_topic_and_place(root, browser):
    page = new_page(browser, root, viewport=PHONE, java_script_enabled=False)
    page.goto("/search")
    expect(page.locator(".card")).to_have_count(24)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    page.get_by_label("Page 2").click()
    expect(page.locator(".card")).to_have_count(7)
    page.get_by_label("Place").get_by_role("link", name="India").click()
    expect(page.locator(".card")).to_have_count(3)
    page.get_by_label("Topic").get_by_role("link", name=re.compile("Restaurants 2")).click()
    expect(page.locator("h1")).to_have_text("Restaurants in India")
    page.get_by_label("Place").get_by_role("link", name="All").click()
    expect(page.locator(".card")).to_have_count(5)
