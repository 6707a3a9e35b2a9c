"""What holds for every form, in Chromium: it acts once, keeps the place, and fails in our words."""

import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.portal.helpers.browsing import PHONE, chromium, new_page
from tests.portal.helpers.running import PASSWORD, PUNE, Person, portal, printed, seeded
from tests.portal.helpers.seed_tables import SONGS, TREES

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("portal_actions")]
PAUSES_MS = [0, 100, 250]  # before the answer, about when it comes, and on the next page


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("actions")


@pytest.fixture(scope="module")
def server(folder):
    with portal(seeded(folder, "tests.portal.helpers.seed_tables"), "--no-bots") as server:
        yield server


@pytest.fixture(scope="module")
def visit(server):
    with chromium() as browser:

        def visit(path, **options):
            page = new_page(browser, server[0], **options)
            page.goto(path)
            return page

        yield visit


def double_click(page, button, pause):
    """Both clicks fall on one point of the screen, whatever is there by then."""
    button.hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        page.wait_for_timeout(pause)


@pytest.mark.parametrize("has_scripts", [True, False])
def test_a_double_click_hides_or_approves_one_record(visit, has_scripts):
    page = visit("/", user="boss", viewport=PHONE, java_script_enabled=has_scripts)

    def counts():
        data = page.request.get("/operator.json").json()
        return data["hidden_count"], sum(c["health"] != "unapproved" for c in data["clients"])

    hidden, approved = counts()
    for number, pause in enumerate(PAUSES_MS, 1):
        for path, name in (("/entries", "Hide"), ("/operator", "Approve")):
            page.goto(path)
            double_click(page, page.get_by_role("button", name=name).first, pause)
            expect(page.locator(".message")).to_have_count(1)
        assert counts() == (hidden + number, approved + number)


@pytest.mark.parametrize("pause", PAUSES_MS)
def test_a_double_click_signs_up_once(visit, pause):
    page = visit("/signup")
    page.fill("[name=username]", f"hasty{pause}")
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    double_click(page, page.locator("main button"), pause)
    expect(page.get_by_role("button", name="Log out")).to_be_visible()


def test_an_action_keeps_the_scroll_position_and_the_focus(visit):
    page = visit(SONGS, user="boss", viewport=PHONE)
    page.evaluate("scrollTo(0, 90)")
    before = page.locator("h1").bounding_box()
    page.get_by_role("button", name="Follow").press("Enter")
    expect(page.get_by_role("button", name="Stop following")).to_be_focused()
    expect(page.locator(".message")).to_be_in_viewport()
    assert page.locator("h1").bounding_box() == pytest.approx(before, abs=1)


def test_the_focus_does_not_pass_to_the_next_records_button(visit):
    page = visit("/entries", user="boss", viewport=PHONE)
    page.get_by_role("button", name="Hide").nth(6).focus()
    before = page.evaluate("scrollY")
    page.keyboard.press("Enter")
    expect(page.locator(".message")).to_be_in_viewport()
    expect(page.locator("main form:focus")).to_be_in_viewport()
    assert page.evaluate("scrollY") == pytest.approx(before, abs=1)


def test_a_form_that_is_out_of_date_says_so_and_leads_back(visit):
    page = visit(TREES, user="boss")
    page.context.clear_cookies(name="csrftoken")
    with page.expect_response("**/follow") as refused:
        page.get_by_role("button", name="Follow").click()
    assert refused.value.status == 403
    expect(page.locator("main")).to_contain_text("Nothing was done: the form is out of date")
    page.get_by_role("link", name="Open the form anew").click()
    page.get_by_role("button", name="Follow").click()
    expect(page.get_by_role("button", name="Stop following")).to_be_visible()


def test_a_server_error_gets_the_portals_page_and_keeps_its_cause_in_the_log(visit, server, folder):
    with closing(sqlite3.connect(folder / "store.db", timeout=30)) as store, store:
        store.execute("UPDATE store_version SET record = '{' WHERE list_id = 1")
    page = visit("/lists/1")
    expect(page.locator("main")).to_contain_text("Something went wrong on our side")
    expect(page.locator(".masthead")).to_have_css("display", "flex")
    twin = page.request.get("/lists/1.json")
    assert (twin.status, list(twin.json())) == (500, ["error"])
    assert "default-src 'none'" in twin.headers["content-security-policy"]
    for _ in range(2):
        printed(server[1], r"^json\.decoder\.JSONDecodeError")


def test_requests_that_cannot_be_taken_are_explained(server):
    visitor = Person(server[0], PUNE)
    for response, status, words in (
        (visitor.get("/", headers={"Host": "other.example"}), 400, "TOPK_PUBLIC_URL"),
        (visitor.post("/login", username="x" * 3_000_000), 400, "more than the portal takes"),
        (visitor.session.put(f"{server[0]}/login"), 403, "out of date"),
    ):
        assert (response.status_code, words in response.text) == (status, True)
        assert "/static/portal.css" in response.text
