"""Open pages in Chromium, while the store changes and the connection comes and goes."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.portal.helpers.browsing import PHONE, new_page
from tests.portal.helpers.running import PUNE, Person, portal, seeded
from tests.portal.helpers.seed_tables import CAFES, SONG_NAMES, SONGS, TREE_NAMES, TREES, happen

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("portal_live")]
LOST = "The connection is lost"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return seeded(tmp_path_factory.mktemp("live"), "tests.portal.helpers.seed_tables")


@pytest.fixture(scope="module")
def root(store):
    with portal(store, "--no-bots") as (root, _):
        yield root


@pytest.fixture
def visit(browser, root):
    def visit(path, **options):
        page = new_page(browser, root, **options)
        page.goto(path)
        return page

    yield visit
    for context in browser.contexts:
        context.close()


def top(locator):
    return pytest.approx(locator.bounding_box()["y"], abs=1)


def test_a_list_changes_on_its_page_the_front_page_and_following(visit, store):
    following = visit(CAFES, user="boss")
    following.get_by_role("button", name="Follow").press("Enter")
    expect(following.get_by_role("button", name="Stop following")).to_be_visible()
    following.goto("/following")
    front, table = visit("/"), visit(f"{CAFES}?sort=-1", address=None)
    cafes = {"title": "Best Cafés", "concept": "Cafés", "day": 2}
    cafes["fetched_at"] = "2099-01-01T00:00:00Z"  # after the following began
    happen(store, ["read_list", "cafes", ["Crème", "Bean", "Crumb", "Drip"], cafes])
    expect(table.locator(".ranked .name")).to_have_text(["Drip", "Crumb", "Crème", "Bean"])
    for page in (front, following):
        expect(page.locator("main")).to_contain_text("Crème")


def test_news_above_moves_neither_the_text_nor_the_focus(visit, store):
    page = visit("/entries", user="boss", viewport=PHONE)
    button = page.get_by_role("button", name="Hide Offer 10")
    button.focus()
    before = top(button)
    happen(store, ["add_offer", "Half price"])
    expect(page.locator("#news")).to_have_text("New: Half price")
    expect(button).to_be_focused()
    assert button.bounding_box()["y"] == before


def test_cards_that_would_change_columns_wait_until_the_reader_moves_on(visit, store):
    page = visit("/entries", user="boss", viewport={"width": 1280, "height": 400})
    link = page.get_by_role("link", name="Offer 5", exact=True)
    link.focus()
    before = link.bounding_box()
    happen(store, ["add_offer", "Two for one"])
    expect(page.get_by_role("button", name="Show what has changed")).to_be_visible()
    expect(link).to_be_focused()
    assert link.bounding_box() == before
    page.evaluate("scrollTo(0, 0)")
    expect(page.get_by_text("Two for one").first).to_be_visible()
    expect(page.get_by_role("button", name="Show what has changed")).to_be_hidden()


def test_rows_that_are_being_read_change_places_only_when_asked(visit, store):
    page = visit(SONGS)
    row = page.get_by_text("Song 20", exact=True)
    row.scroll_into_view_if_needed()
    before = top(row)
    songs = {"title": "Hot Songs", "concept": "Songs", "day": 2}
    happen(store, ["read_list", "songs", SONG_NAMES[::-1], songs])
    button = page.get_by_role("button", name="Show what has changed")
    expect(button).to_be_visible()
    assert row.bounding_box()["y"] == before
    button.click()
    expect(page.locator(".ranked .name")).to_have_text(SONG_NAMES[::-1])
    expect(button).to_be_hidden()


def test_a_page_says_when_the_portal_is_gone_and_catches_up_later(browser, store):
    with portal(store, "--no-bots") as (root, _):
        page = new_page(browser, root)
        page.goto(TREES)
        expect(page.locator("#connection")).to_be_empty()
    expect(page.get_by_text(LOST)).to_be_in_viewport()
    happen(store, ["read_list", "trees", TREE_NAMES, {"day": 20}])
    with portal(store, "--no-bots", "--port", str(urlsplit(root).port)):
        expect(page.locator(".ranked .name")).to_have_text(TREE_NAMES)
        expect(page.locator("#connection")).to_be_empty()
        page.context.close()


def test_a_page_says_when_the_browser_is_offline(visit):
    page = visit("/")
    page.context.set_offline(True)
    expect(page.get_by_text(LOST)).to_be_in_viewport()
    page.context.set_offline(False)
    expect(page.locator("#connection")).to_be_empty()


def test_a_page_whose_login_has_ended_says_that_it_no_longer_updates(visit, store):
    page = visit("/entries", user="boss")
    page.context.clear_cookies()
    happen(store, ["add_offer", "Last chance"])
    expect(page.locator("#connection")).to_contain_text("no longer updates")
    expect(page.locator("h1")).to_have_text("Everything around Pune")


@pytest.mark.parametrize("lists", ["x", "-1", "9" * 30, "\0"])
def test_there_is_no_stream_of_nonsense(root, lists):
    assert Person(root, PUNE).get("/live", params={"lists": lists}).status_code == 404
