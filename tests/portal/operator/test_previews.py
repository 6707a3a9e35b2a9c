"""An operator pastes an address, sees its list, mends it and watches it."""

import re
from threading import Event

import pytest
from playwright.sync_api import expect

from tests.helpers.waiting import wait_for
from tests.mockserver.pages import CITIES, TITLE, TOOLS, list_page, redirect, shed_page
from tests.portal.helpers.browsing import PHONE, new_page
from tests.portal.helpers.running import PUNE, Person, portal, seeded

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("pasted_lists")]

PATIENCE = 120_000


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    settings = {"TOPK_ALLOWED_NETWORKS": "127.0.0.1", "TOPK_ALERT_INTERVAL": "1"}
    environment = seeded(
        tmp_path_factory.mktemp("lists"), "tests.portal.helpers.seed_schedules", **settings
    )
    with portal(environment) as (root, _):
        yield root


@pytest.fixture
def boss(root):
    (boss := Person(root, PUNE)).log_in("boss")
    return boss


@pytest.fixture
def private(new_site):
    """A server outside TOPK_ALLOWED_NETWORKS."""
    return new_site(host="127.0.0.2")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def paste(page, url):
    page.goto("/operator")
    page.get_by_role("link", name="Add a list").click()
    page.get_by_label("Address of the page").fill(url)
    press(page, "Read the page")


def sees(page, text):
    expect(page.locator("body")).to_contain_text(text, timeout=PATIENCE)


def test_a_pasted_list_is_shown_and_watched_with_an_alert(root, browser, site, private, hook):
    sheet = f'<link rel="stylesheet" href="{private.url("/a.css")}">'
    site.pages["/a,b"] = list_page(head=sheet)
    page = new_page(browser, root, user="boss")
    paste(page, site.url("/a,b#top"))
    sees(page, TITLE)
    expect(page.get_by_role("rowheader")).to_have_text(CITIES)
    picture = page.get_by_role("img", name="outlined")
    expect(picture).not_to_have_js_property("naturalWidth", 0)
    assert page.get_by_role("table").bounding_box()["x"] < picture.bounding_box()["x"]

    page.get_by_label("Send its changes to").fill(f"json://{private.root.partition('//')[2]}/")
    press(page, "Watch")
    sees(page, "127.0.0.2 is not a public address")
    page.get_by_label("Send its changes to").fill(f"json://{hook.host}/s3cret")
    press(page, "Watch")
    sees(page, f"Watching “{TITLE}” every 6 hours, with an alert.")
    sees(page, "Found 1 list on 1 page.")
    assert "s3cret" not in page.content()

    site.pages["/a,b"] = list_page(["Kraków", *CITIES[:4]], head=sheet)
    page.get_by_role("link", name=TITLE).click()
    card = page.get_by_role("article").filter(has_text=TITLE)
    press(card, "Run now")
    expect(card).to_contain_text("Last sent", timeout=PATIENCE)
    assert "Kraków entered at 1" in hook.bodies[0]
    press(card, "Remove alert")
    sees(page, f"Remove the alert of “{TITLE}”?")
    press(page, "Remove")
    sees(page, "The schedule stays.")
    expect(card).not_to_contain_text("Last sent")
    card.get_by_role("link", name="See the list").click()
    sees(page, "Kraków")
    assert not private.requests


def test_two_names_mend_a_page_on_a_phone_without_javascript(root, browser, site):
    site.pages["/"] = list_page(title="From &lt;b>our&lt;/b> notebook")
    page = new_page(browser, root, user="boss", viewport=PHONE, java_script_enabled=False)
    paste(page, site.url())
    sees(page, "No list was found")
    page.get_by_label("First item").fill("Zürich")
    page.get_by_label("Last item").fill("Atlantis")
    press(page, "Mend")
    sees(page, "Not mended")
    page.get_by_label("Last item").fill("Lisbon")
    press(page, "Mend")
    sees(page, "Mended. Later crawls")
    expect(page.get_by_role("heading", level=1)).to_have_text("From <b>our</b> notebook")
    expect(page.get_by_role("rowheader")).to_have_text(CITIES)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

    site.pages["/"] = site.pages["/"].replace("Lisbon", "Porto")
    press(page, "Watch")
    sees(page, "without an alert")
    live = new_page(browser, root, user="boss")
    live.goto(page.url)
    live.get_by_role("link", name="See the list").click(timeout=PATIENCE)
    sees(live, "Porto")

    press(page, "Forget it")
    sees(page, f"Forget the mend for {site.url()}?")
    press(page, "Forget")
    sees(page, "No list was found")


def test_a_guess_mends_a_page(root, browser, site):
    site.pages["/"] = shed_page()
    page = new_page(browser, root, user="boss")
    paste(page, site.url())
    sees(page, "No list was found")
    page.get_by_role("listitem").filter(has_text=TOOLS[0]).get_by_role("button").click()
    sees(page, "Mended. Later crawls")
    expect(page.get_by_role("rowheader")).to_have_text(TOOLS)


def test_a_reading_outlasts_a_lost_connection(root, browser, site):
    may_answer = Event()
    site.pages["/"] = lambda: may_answer.wait(PATIENCE / 1000) and list_page()
    page = new_page(browser, root, user="boss")
    paste(page, site.url())
    sees(page, "Reading the page")
    page.wait_for_load_state()
    page.context.set_offline(True)
    sees(page, "The connection is lost")
    may_answer.set()
    page.context.set_offline(False)
    expect(page).to_have_title(re.compile(TITLE), timeout=PATIENCE)


def test_a_redirect_to_a_private_address_is_not_followed(root, browser, site, private):
    site.pages["/"] = redirect(private.url())
    paste(page := new_page(browser, root, user="boss"), site.url())
    sees(page, "127.0.0.2 is not a public address")
    expect(page.get_by_role("heading", level=1)).to_have_text("The page could not be read")
    assert not private.requests


def test_what_cannot_be_read_is_refused_at_once(boss, private, site, tmp_path):
    (saved := tmp_path / "page.html").write_text(list_page())
    for address, words in {
        "": "required",
        "nonsense words": "is not a web address",
        str(saved): "is not a web address",
        saved.as_uri(): "is not a web address",
        private.url(): "is not a public address",
        site.url().replace("//", "//me:secret@"): "user name and password",
    }.items():
        answer = boss.post("/operator/lists", url=address)
        assert (answer.url, words in answer.text) == (f"{boss.root}/operator/lists", True), address
    assert not private.requests + site.requests
    assert "no longer kept" in boss.get("/operator/lists/0123").text
    assert boss.get("/operator/lists/0123.json").status_code == 404


def test_only_operators_get_in(root):
    member = Person(root, PUNE).sign_up("mira")
    for path in ("lists", "lists.json", "lists/0123", "lists/0123.jpg", "schedules"):
        assert member.get(f"/operator/{path}").status_code == 403
    assert member.post("/operator/schedules/1", action="remove").status_code == 403


def test_a_mend_replaces_the_stored_list_at_once(root, browser, site):
    shops = ["Arden Books", "Brook Deli", "Corrin Cycles", "Dunmore Wines"]
    box = "".join(f"<li>{shop}</li>" for shop in shops)
    site.pages["/"] = list_page(title="5 Best Cities for Shops") + f"<aside><ol>{box}</ol></aside>"
    page = new_page(browser, root, user="boss")
    paste(page, site.url())
    sees(page, "5 Best Cities for Shops")
    press(page, "Watch")
    preview = page.url
    page.get_by_role("link", name="See the list").click(timeout=PATIENCE)
    stored = page.url
    page.goto(preview)
    page.get_by_label("First item").fill(shops[0])
    page.get_by_label("Last item").fill(shops[-1])
    press(page, "Mend")
    sees(page, "Mended.")
    page.goto(stored)
    expect(page.get_by_role("rowheader")).to_have_text(shops)
    sees(page, "This list has not changed since it was first read.")


def test_a_watch_keeps_a_temporary_address_and_a_new_alert_keeps_its_pause(boss, site, hook):
    def state():
        return boss.get(f"{path}.json").json()

    def run_with(names):
        site.pages["/june"], last = list_page(names), state()["schedule"]["last_run"]
        boss.post(schedule, action="run")
        wait_for(lambda: state()["schedule"]["last_run"] != last)

    site.pages["/old"], site.pages["/latest"] = redirect("/latest", 301), redirect("/may", 302)
    site.pages["/may"] = list_page(title=f"{TITLE} in May")
    path = boss.post("/operator/lists", url=site.url("/old")).url
    wait_for(lambda: state()["state"] == "read")
    boss.post(path, action="watch", every=3600)
    wait_for(lambda: state()["schedule"]["last_run"])
    watcher = state()["schedule"]
    assert watcher["arguments"]["start"] == [site.url("/latest")] and watcher["list"]

    schedule = f"/operator/schedules/{watcher['id']}"
    boss.post(schedule, action="pause")
    fields = {"name": "Latest", "start": site.url("/latest"), "depth": 0, "time_cap": "1h"}
    boss.post(f"{schedule}/edit", **fields, when="30m", timezone="UTC")
    assert '<option value="1800" selected>' in boss.get(path).text
    told = boss.post(path, action="watch", every=1800, to=f"json://{hook.host}/").text
    assert "every 30m, with an alert. It stays paused." in told

    site.pages["/latest"] = redirect("/june", 302)
    run_with(CITIES)
    run_with(["Kraków", *CITIES[:4]])
    wait_for(lambda: any("Kraków entered at 1" in body for body in hook.bodies))
