"""What owners and operators do, and how the places on a page are shared among clients."""

import subprocess
import sys
from collections import Counter

import feedparser
import pytest
from playwright.sync_api import expect

from tests.alerts.receivers import Mailbox, mail_server
from tests.helpers.waiting import free_port
from tests.local.clients.sites import STORIES
from tests.local.clients.test_mending import STALLS, with_stalls
from tests.portal.helpers.browsing import PHONE, new_page
from tests.portal.helpers.running import PUNE, TEXAS, Person, portal, seeded
from tests.portal.helpers.seed_managing import HIDDEN

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("portal_managing")]
scripts = pytest.mark.parametrize("has_script", [True, False], ids=["script", "no script"])


@pytest.fixture(scope="module")
def smtp():
    with mail_server(Mailbox(port := free_port()), port) as server:
        yield server


@pytest.fixture(scope="module")
def settings(tmp_path_factory, smtp):
    return seeded(
        tmp_path_factory.mktemp("managing"),
        "tests.portal.helpers.seed_managing",
        TOPK_RENDER="never",
        TOPK_ALLOWED_NETWORKS="127.0.0.1/32",
        TOPK_SMTP_URL=f"smtp://127.0.0.1:{smtp.port}",
    )


@pytest.fixture(scope="module")
def server(settings):
    with portal(settings, "--no-bots") as running:
        yield running


def logged_in(server, name, address):
    person = Person(server[0], address)
    person.log_in(name)
    return person


@pytest.fixture(scope="module")
def boss(server):
    return logged_in(server, "boss", PUNE)


@pytest.fixture(scope="module")
def asha(server):
    """An owner who is far from her sites."""
    return logged_in(server, "asha", TEXAS)


@pytest.fixture
def page_of(browser, server):
    yield lambda user, **options: new_page(browser, server[0], user=user, **options)
    for context in browser.contexts:
        context.close()


class Site:
    def __init__(self, owner, boss, name, url="https://example.org/"):
        self.owner, self.boss = owner, boss
        self.fields = {"name": name, "kind": "news", "area": "Lyon", "urls": url}
        self.id = int(owner.post("/sites", **self.fields).url.rpartition("#site-")[2])

    def decide(self, action, **fields):
        return self.boss.post(f"/operator/clients/{self.id}", action=action, **fields).text

    def edit(self, **fields):
        return self.owner.post(f"/sites/{self.id}/edit", **self.fields | fields).text

    def __getitem__(self, key):
        return self.boss.get(f"/operator/clients/{self.id}.json").json()["client"][key]


def mail_about(smtp, subject):
    (mail,) = (mail for mail in smtp.handler.messages if mail["Subject"] == subject)
    return f"To: {mail['To']}\n{mail.get_content()}"


def test_one_busy_client_fills_no_section_feed_or_widget(boss):
    front = boss.get("/index.json").json()
    assert [one["title"] for one in front["lists"]] == ["Busy Mall"] * 5 + ["Quiet Mall"]
    (section,) = front["sections"]
    shown = [entry["client"] for entry in section["entries"]]
    assert shown == ["Busy Mall"] * 3 + ["Quiet Mall"] * 2 + ["Café Zoë"]
    boss.post("/operator/tokens", area="Pune", label="Shared")
    token = boss.get("/operator.json").json()["tokens"][-1]
    authors = Counter(e.author for e in feedparser.parse(boss.get(token["feed"]).text).entries)
    assert authors == {"Busy Mall": 46, "Quiet Mall": 3, "Café Zoë": 1}
    widget = boss.get(token["widget"]).text
    assert [widget.count(f"{name} offer") for name in authors] == [4, 3, 1]


def test_entries_come_in_numbered_pages(boss):
    pages = [boss.get(f"/clients/1.json?page={n}").json() for n in (0, 2, 3, 4)]
    assert [(len(p["entries"]), p["pages"]["previous"], p["pages"]["next"]) for p in pages] == [
        (48, None, "?page=2"),
        (48, "?page=1", "?page=3"),
        (24, "?page=2", None),
        (24, "?page=2", None),
    ]
    assert 'aria-label="Page 3" aria-current' in boss.get("/entries?page=99").text
    hidden = [boss.get(f"/operator/hidden.json?page={n}").json()["entries"] for n in (1, 2, 3)]
    assert len({e["id"] for page in hidden for e in page if e["client"] == "Spam Mall"}) == HIDDEN


def test_a_failure_has_plain_words_and_a_time(boss):
    said = "Since 2 Mar 2020, 12:00 IST: the site closed the connection without an answer"
    assert said in boss.get("/operator?show=failing").text
    assert "Down since 2 Mar 2020, 12:00 IST" in boss.get("/clients/5").text


def test_a_new_address_or_town_needs_approval_again(asha, boss):
    site = Site(asha, boss, "Écho")
    site.decide("approve")
    assert "Saved Écho du soir." in site.edit(name="Écho du soir") and site["active"]
    for change in ({"urls": "https://example.org/new"}, {"area": "Pune"}):
        seen = site["fingerprint"]
        assert "waits for the operator" in site.edit(**change)
        assert "edited meanwhile" in site.decide("approve", seen=seen) and not site["active"]
        assert site["last_approved"]["area"].startswith("Lyon")
        site.decide("approve", seen=site["fingerprint"])
        assert site["active"]
    refused = site.edit(name="Kept as typed", area="Paris")
    assert "ambiguous" in refused and 'value="Kept as typed"' in refused
    assert "exists in Pune" in site.edit(name="busy mall", area="Pune")


def test_commas_part_addresses_and_a_misspelt_town_gets_near_misses(asha, boss):
    site = Site(asha, boss, "Commas", "https://example.org/a,b, https://example.org/c")
    assert site["urls"] == ["https://example.org/a,b", "https://example.org/c"]
    meant = "Portland, Oregon, United States"
    assert f"Did you mean “{meant}”" in site.edit(area="Portlnd")
    site.edit(area=meant)
    assert site["area"] == meant
    site.decide("remove")


def test_a_pause_reaches_its_owner_who_cannot_undo_it(smtp, asha, boss):
    site = Site(asha, boss, "Gazette d'Évry")
    site.decide("approve")
    assert "told by mail" in site.decide("pause", reason="Too many <b>adverts</b>")
    mail = mail_about(smtp, "Gazette d'Évry is paused")
    assert "To: asha@example.com" in mail and "Too many <b>adverts</b>" in mail
    assert "Nothing was changed" in site.decide("pause", reason="Again")
    assert "Too many &lt;b&gt;adverts" in asha.get("/sites").text
    for action in ("resume", "approve", "check"):
        asha.post(f"/sites/{site.id}", action=action)
    assert "stays paused" in site.edit(urls="https://example.org/other")
    assert "approved, but stays paused" in site.decide("approve")
    assert asha.get(site["ping_url"]).status_code == 409
    site.decide("resume")
    assert (site["active"], site["pause_reason"]) == (True, None)


def test_a_decision_holds_when_its_mail_is_refused(smtp, asha, boss, monkeypatch):
    async def refuse(*_):
        return "554 Not today"

    monkeypatch.setattr(smtp.handler, "handle_DATA", refuse)
    site = Site(asha, boss, "Observer")
    assert "could not be sent" in site.decide("approve") and site["active"]


def test_no_mail_goes_to_an_unverified_address_and_sites_are_private(server, asha, boss):
    site = Site(logged_in(server, "ravi", PUNE), boss, "Herald")
    assert "by mail" not in site.decide("reject", reason="No")
    assert "verify an email address" in site.owner.get("/sites").text
    for path in (f"/sites/{site.id}", f"/sites/{site.id}.json", f"/sites/{site.id}/edit"):
        assert (asha.get(path).status_code, asha.post(path).status_code) == (404, 404)
    for path in (f"/operator/clients/{site.id}", "/operator/hidden"):
        assert site.owner.get(path).status_code == 403


def test_a_site_is_rejected_edited_and_sent_again(smtp, asha, boss, page_of):
    site, operator = Site(asha, boss, "Tribune"), page_of("boss", java_script_enabled=False)
    operator.goto("/operator")
    operator.get_by_role("link", name="Tribune").click()
    expect(operator.get_by_role("link", name="https://example.org/", exact=True)).to_be_visible()
    expect(operator.locator("main")).to_contain_text("asha, asha@example.com")
    operator.get_by_role("button", name="Reject").click()
    operator.get_by_label("Reason").fill("That is not your site")
    operator.get_by_role("button", name="Reject").click()
    expect(operator.locator(".message")).to_contain_text("Tribune is rejected.")
    assert "That is not your site" in mail_about(smtp, "Tribune is rejected")

    owner = page_of("asha", address=TEXAS, viewport=PHONE)
    owner.goto("/sites")
    card = owner.locator(f"#site-{site.id}")
    expect(card).to_contain_text("That is not your site")
    card.get_by_role("link", name="Edit and send again").click()
    owner.get_by_label("Addresses").fill("https://example.org/ours")
    owner.get_by_role("button", name="Save and send again").click()
    expect(owner.locator(".state")).to_have_text("Waiting for approval")
    owner.get_by_role("button", name="Remove").click()
    expect(owner.locator("h1")).to_have_text("Remove Tribune?")
    owner.get_by_role("button", name="Remove").click()
    expect(owner.locator("h1")).to_have_text("My sites")
    expect(card).to_have_count(0)


def test_a_misread_page_is_mended_and_its_owner_sees_it(settings, site, asha, boss, page_of):
    def poll():
        command = [sys.executable, "-m", "topkcrawl", "client", "poll", "Courier"]
        subprocess.run(command, env=settings, check=True, capture_output=True)

    def mend(last):
        page.get_by_label("Title of the last entry").fill(last)
        page.get_by_role("button", name="Mend", exact=True).click()
        expect(page.locator(".outcome")).to_contain_text("Waiting for a bot")
        poll()

    site.pages["/"] = with_stalls(STALLS)
    courier, page = Site(asha, boss, "Courier", site.url()), page_of("boss")
    assert "not read while it is unapproved" in courier.decide("mend", first="A", last="B")
    courier.decide("approve")
    page.goto(f"/operator/clients/{courier.id}")
    page.get_by_text("Give two example titles").click()
    page.get_by_label("Title of the first entry").fill(STALLS[0])
    mend("No such stall")
    expect(page.locator(".outcome")).to_contain_text('"No such stall" was not found')
    assert STORIES[0] in asha.get(f"/sites/{courier.id}").text
    mend(STALLS[-1])
    expect(page.locator(".outcome")).to_contain_text("4 entries are like those")
    read = asha.get(f"/sites/{courier.id}.json").json()
    assert sorted(entry["title"] for entry in read["entries"]) == sorted(STALLS)
    assert [(one["url"], one["entries"]) for one in read["read_pages"]] == [(site.url(), 4)]
    page.get_by_role("button", name="Undo the mend").click()
    expect(page.locator(".message")).to_contain_text(f"Undid the mend of {site.url()}")


def click_twice(page, button):
    """The second click falls on the next page, where the next record's button now is."""
    session = page.context.new_cdp_session(page)
    session.send("Animation.enable")
    button.click(trial=True)
    session.send("Animation.setPlaybackRate", {"playbackRate": 0})  # however busy the machine is
    with page.expect_navigation():
        button.click()
    box = button.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    session.send("Animation.setPlaybackRate", {"playbackRate": 1})


@scripts
def test_a_double_click_approves_or_hides_one_record(boss, page_of, has_script):
    def counts():
        data = boss.get("/operator.json").json()
        return sum(client["active"] for client in data["clients"]), data["hidden_count"]

    page = page_of("boss", java_script_enabled=has_script)
    for is_slow in (False, True):
        active, hidden = counts()
        for path, name in (("/operator?show=waiting", "Approve"), ("/clients/1?page=2", "Hide")):
            page.goto(path)
            button = page.get_by_role("button", name=name).nth(2)
            if is_slow:
                click_twice(page, button)
            else:
                button.dblclick()
            expect(page.locator(".message")).to_have_count(1)
            assert path in page.url
            page.get_by_role("button", name=name).first.click(trial=True)
        assert counts() == (active + 1, hidden + 1)
        page.get_by_role("button", name="Undo").click()
        expect(page.locator(".message")).to_contain_text("of Busy Mall is shown again")
        assert counts() == (active + 1, hidden)


def test_on_a_phone_all_is_in_reach_and_the_place_is_kept(boss, page_of):
    page = page_of("boss", viewport=PHONE, java_script_enabled=False)
    refused = boss.post("/operator/tokens", area="Nowhere at all", label="पुणे forum").text
    assert "No town or city is known" in refused and 'value="पुणे forum"' in refused
    boss.post("/operator/tokens", area="Pune", label="पुणे forum")
    for path in ("/operator/clients/5", "/operator/hidden", "/operator"):
        page.goto(path)
        edges = "all => all.map(button => button.getBoundingClientRect().right)"
        assert max(page.locator("main button").evaluate_all(edges)) <= PHONE["width"]
    page.get_by_role("button", name="Revoke the token of पुणे forum").click()
    expect(page.locator("h1")).to_have_text("Revoke the token of पुणे forum for Pune?")
    page.get_by_role("button", name="Revoke").click()
    expect(page.locator(".message")).to_have_text("Revoked the token of पुणे forum for Pune.")
    expect(page.locator("#tokens")).to_be_in_viewport()
    page.get_by_role("button", name="Remove Broken Mall").click()
    expect(page.locator("h1")).to_contain_text("Remove Broken Mall in Pune")
    page.get_by_role("link", name="Cancel").click()
    expect(page.get_by_role("heading", name="Broken Mall")).to_be_in_viewport()
    page.goto("/clients/1")
    page.get_by_role("button", name="Hide Busy Mall offer 30").click()
    expect(page.get_by_role("heading", name="Busy Mall offer 31")).to_be_in_viewport()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("heading", name="Busy Mall offer 30")).to_be_in_viewport()


def test_check_now_shows_its_result(settings, site, asha, boss, page_of):
    site.pages["/"] = with_stalls(STALLS)
    courier, page = Site(asha, boss, "Bugle", site.url()), page_of("asha")
    courier.decide("approve")
    page.goto(f"/sites/{courier.id}")
    page.get_by_role("button", name="Check now").click()
    expect(page.locator(".state")).to_contain_text("A check is due or under way")
    command = [sys.executable, "-m", "topkcrawl", "client", "poll", "Bugle"]
    subprocess.run(command, env=settings, check=True, capture_output=True)
    expect(page.locator(".state")).to_contain_text("Checked just now: 4 new.")
    expect(page.get_by_role("link", name=STORIES[0])).to_be_visible()
    expect(page.locator(".checking")).to_have_count(0)


def test_a_hidden_list_is_on_no_page_until_it_is_shown_again(server, boss, page_of):
    def sightings():
        paths = ["/", "/search", "/search?q=Ash 0", "/lists/1", f"/items/{entity}"]
        answers = map(Person(server[0], PUNE).get, paths)
        return {a.ok and ("/lists/1" in a.url or '"/lists/1"' in a.text) for a in answers}

    entity = boss.get("/lists/1.json").json()["list"]["items"][0]["entity"]
    page = page_of("boss")
    page.goto("/lists/1")
    page.get_by_role("button", name="Hide this list").click()
    assert sightings() == {False}
    page.get_by_role("button", name="Undo").click()
    assert sightings() == {True}
    page.goto("/lists/1")
    page.get_by_role("button", name="Hide all lists of 0.example.com").click()
    page.get_by_role("button", name="Hide", exact=True).click()
    assert sightings() == {False}
    page.goto("/operator/hidden")
    expect(page.locator("main")).to_contain_text("Quiet Mall Its site is hidden.")
    page.get_by_role("button", name="Show again 0.example.com").click()
    assert sightings() == {True}
    boss.post("/operator/clients/2", action="pause")
    assert sightings() == {False}
    boss.post("/operator/clients/2", action="resume")
    assert sightings() == {True}
