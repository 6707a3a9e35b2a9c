"""The operator's schedules, with a portal that runs them and with one that does not."""

import re

import pytest
from playwright.sync_api import expect

from tests.helpers.waiting import wait_for
from tests.mockserver.pages import TITLE, list_page, redirect
from tests.portal.helpers.browsing import PHONE, chromium, new_page
from tests.portal.helpers.running import PUNE, Person, portal, seeded

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("portal_schedules")]

PATIENCE = 120_000
PAGE = "/operator/schedules"
USUAL = {"depth": "0", "when": "6h", "timezone": "UTC", "time_cap": "5m"}


def environment_in(folder, **settings):
    settings |= {"TOPK_ALLOWED_NETWORKS": "127.0.0.1", "TOPK_RENDER": "never"}
    return seeded(folder, "tests.portal.helpers.seed_schedules", **settings)


def operator_of(root):
    (boss := Person(root, PUNE)).log_in("boss")
    return boss


@pytest.fixture(scope="module")
def boss(tmp_path_factory):
    with portal(environment_in(tmp_path_factory.mktemp("schedules"))) as (root, _):
        yield operator_of(root)


def named(boss, name):
    return next(s for s in boss.get(f"{PAGE}.json").json()["schedules"] if s["name"] == name)


def test_a_schedule_that_has_never_run_is_shown_in_its_own_time_zone(boss):
    for path in ("/operator", PAGE):
        page = boss.get(path).text
        assert "None has finished yet" in page
        assert "06:30 JST" in page
        assert "Nothing will run" not in page
    assert boss.get("/operator.json").json()["schedules"][0]["last_run"] is None


def test_a_schedule_is_added_run_paused_resumed_and_removed(boss, site):
    site.pages["/"] = list_page()
    with chromium() as browser:
        page = new_page(browser, boss.root, user="boss", viewport=PHONE)
        page.goto(PAGE)
        page.get_by_label("Name").fill("Städte")
        page.get_by_label("Start addresses").fill(site.url())
        page.get_by_label("When").fill("06:15")
        page.get_by_role("button", name="Add", exact=True).click()
        said, card = page.locator(".message"), page.get_by_role("article").filter(has_text="Städte")
        expect(said).to_have_text("Added “Städte”, to run every day at 06:15.")
        expect(card).to_contain_text("06:15 IST")
        expect(card.get_by_role("link", name=site.url())).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

        card.get_by_role("button", name="Run now").click()
        expect(said).to_have_text("Started “Städte”.")
        expect(card).to_contain_text("Found 1 list on 1 page.", timeout=PATIENCE)
        page.context.set_offline(True)
        expect(page.locator("#connection")).to_contain_text("The connection is lost")
        page.context.set_offline(False)
        expect(page.locator("#connection")).to_be_empty()
        card.get_by_role("button", name="Pause").click()
        expect(card).to_contain_text("None while it is paused")
        expect(card.get_by_role("button", name="Resume")).to_be_in_viewport()
        card.get_by_role("button", name="Resume").click()
        expect(said).to_have_text("Resumed “Städte”.")

        card.get_by_role("button", name="Remove").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("Remove the schedule “Städte”?")
        page.get_by_role("button", name="Remove").click()
        expect(said).to_have_text("Removed “Städte”. Its lists stay.")
        expect(card).to_have_count(0)


def test_a_run_stays_behind_the_guard_and_says_why_it_failed(boss, site, new_site):
    private = new_site(host="127.0.0.2")
    site.pages["/"] = redirect(private.url())
    boss.post(PAGE, name="moved", start=site.url(), **USUAL)
    wait_for(lambda: named(boss, "moved")["last_run"])
    assert re.match(r"Failed\..* is not a public address", named(boss, "moved")["last_result"])
    assert not private.requests


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("6:30 PM", "every day at 18:30"),
        ("7am", "every day at 07:00"),
        ("Every day at 06:30", "every day at 06:30"),
        ("every week", "every week"),
        ("daily", "every day"),
    ],
)
def test_times_and_addresses_are_taken_as_people_type_them(boss, site, typed, told):
    a, b, c = urls = [site.url(path) for path in ("/a,b", "/b", "/c")]
    boss.post(PAGE, **USUAL | {"name": "typed", "start": f"{a}, {b},{c},", "when": typed})
    added = named(boss, "typed")
    boss.post(f"{PAGE}/{added['id']}", action="remove")
    assert (added["when"], added["arguments"]["start"]) == (told, urls)


def test_mistakes_are_named_and_add_nothing(boss, site, new_site, tmp_path):
    (listing := tmp_path / "urls.txt").write_text(site.url())
    for field, text, words in [
        ("name", "../up", "up to 64 letters"),
        ("name", "LEAP DAY", "exists"),
        ("start", str(listing), "is not a web address"),
        ("start", new_site(host="127.0.0.2").url(), "is not a public address"),
        ("when", "5s", "shortest interval"),
        ("when", "25:00", "valid time"),
        ("when", "0 6 31 2 *", "never comes"),
        ("when", "often", "as in 30m"),
        ("timezone", "Mars/Base", "is not a time zone"),
        ("time_cap", "0", "longest run must be"),
    ]:
        fields = USUAL | {"name": "mistake", "start": site.url(), field: text}
        assert words in boss.post(PAGE, **fields).text, text
    assert "mistake" not in boss.get(f"{PAGE}.json").text
    assert "removed already" in boss.post(f"{PAGE}/999", action="run").text


def test_a_portal_that_runs_no_schedules_says_so_and_still_limits_readings(tmp_path, site):
    site.other_page = lambda path: site.hang()
    with portal(environment_in(tmp_path, TOPK_POLL_TIME_CAP="8"), "--no-bots") as (root, _):
        boss = operator_of(root)
        for path in ("/operator", PAGE):
            assert "Nothing will run schedules" in boss.get(path).text
        assert "was not started" in boss.post(f"{PAGE}/1", action="run").text

        answer = boss.post("/operator/lists", url=site.url())
        assert "Reading the page" in answer.text  # the request has not waited for it
        wait_for(lambda: boss.get(f"{answer.url}.json").json()["state"] == "failed")
        assert "took longer than 8 seconds" in boss.get(answer.url).text


def test_a_run_that_a_restart_cuts_short_is_made_up_for(tmp_path, site):
    site.pages["/"], environment = site.hang, environment_in(tmp_path)
    with portal(environment) as (root, _):
        operator_of(root).post(PAGE, **USUAL | {"name": "cut", "start": site.url(), "when": "1w"})
        wait_for(lambda: any(seen.path == "/" for seen in site.requests))
    site.pages["/"] = list_page()
    with portal(environment) as (root, _):
        boss = operator_of(root)
        wait_for(lambda: named(boss, "cut")["last_result"] == "Found 1 list on 1 page.")


def test_the_demos_pages_keep_their_addresses_for_their_schedules(tmp_path):
    environment, examples = environment_in(tmp_path), []
    for _ in range(2):
        with portal(environment, "--demo", "--no-bots") as (root, _):
            examples.append(operator_of(root).get("/operator/lists.json").json()["examples"])
    assert examples[0] == examples[1] != []


def test_a_paused_schedule_is_edited_and_shows_what_its_runs_found(boss, site):
    site.pages["/"] = list_page()
    boss.post(PAGE, name="towns", start=f"{site.url()} {site.url('/gone')}", **USUAL)
    wait_for(lambda: named(boss, "towns")["last_run"])
    path = f"{PAGE}/{named(boss, 'towns')['id']}"
    boss.post(path, action="pause")
    with chromium() as browser:
        page = new_page(browser, boss.root, user="boss", viewport=PHONE)
        page.goto(path)
        run = page.get_by_role("article")
        expect(run).to_contain_text(f"{site.url('/gone')} There is no such page, HTTP 404")
        expect(run.get_by_role("link", name=TITLE)).to_be_visible()
        page.get_by_role("link", name="Edit").click()
        page.get_by_label("Name").fill("Leap Day")
        page.get_by_label("Start addresses").fill(site.url())
        page.get_by_label("When").fill("30m")
        page.get_by_role("button", name="Save").click()
        expect(page.locator("main")).to_contain_text("exists")
        page.get_by_label("Name").fill("cities")
        page.get_by_role("button", name="Save").click()
        expect(page.locator(".message")).to_contain_text("to run every 30m. It stays paused.")
        expect(run).to_have_count(1)
    edited = named(boss, "cities")
    assert (edited["arguments"]["start"], edited["next_run"]) == ([site.url()], None)
    assert "Removed “cities”" in boss.post(path, action="remove", back=path).text


def test_only_the_times_of_the_command_lines_schedule_can_be_edited(boss, site):
    before = named(boss, "leap day")
    fields = {"name": "leap day", "when": before["cron"], "timezone": before["timezone"]}
    assert "Saved" in boss.post(f"{PAGE}/1/edit", **USUAL | fields, start=site.url()).text
    assert named(boss, "leap day") == before | {"time_cap": "5m"}
