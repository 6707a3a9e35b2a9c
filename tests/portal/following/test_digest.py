"""The daily digest, from real `serve` processes to a real mail server."""

import re
import sqlite3
from contextlib import closing
from email import message_from_bytes, policy
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.alerts.receivers import mail_server
from tests.helpers.waiting import free_port, wait_for
from tests.portal.helpers.browsing import chromium, new_page
from tests.portal.helpers.running import PUNE, TEXAS, Person, portal, printed, seeded
from tests.portal.helpers.seed_following import SONGS, TREES, happen

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("portal_digest")]

LONG_AGO = "2020-01-01 00:00:00"
REFUSALS = {"gone@example.com": "550 No such user", "full@example.com": "452 Try later"}


class Town:
    """A portal's store, and its mail server."""

    def __init__(self, folder):
        self.port, self.mails = free_port(), []
        settings = {"TOPK_SMTP_URL": f"smtp://127.0.0.1:{self.port}", "TOPK_ALERT_INTERVAL": "1"}
        self.env = seeded(folder, "tests.portal.helpers.seed_following", **settings)

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return REFUSALS.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def mail_server(self):
        return mail_server(self, self.port)

    def sql(self, statement, *values):
        path = Path(self.env["TOPK_DATA_DIR"]) / "store.db"
        with closing(sqlite3.connect(path, timeout=30)) as store, store:
            return store.execute(statement, values).fetchall()

    def verify(self, name, address=None):
        self.sql(
            'INSERT INTO account_emailaddress (email, verified, "primary", user_id)'
            " SELECT ?, 1, 1, id FROM auth_user WHERE username = ?",
            address or f"{name}@example.com",
            name,
        )

    def subscriber(self, name, *paths, address=None):
        member = Person(self.root, PUNE).sign_up(name)
        self.verify(name, address)
        for path in paths:
            member.post(f"{path}/follow")
        assert "is on" in member.post("/digest").text
        return member

    def dawn(self):
        self.sql("UPDATE portal_member SET digest_due_at = ?", LONG_AGO)

    def wait_until_all_are_told(self, but=()):
        """A digest that is taken is due in some minutes, and one that is done on a half hour."""
        waiting = (
            "SELECT username FROM portal_member JOIN auth_user ON user_id = auth_user.id"
            " WHERE wants_digest AND digest_due_at NOT LIKE '% 01:30:00'"
        )
        wait_for(lambda: self.sql(waiting) == [(name,) for name in but])

    def morning(self):
        """The mails that a new day brings."""
        self.mails.clear()
        self.dawn()
        self.wait_until_all_are_told()
        return self.mails


@pytest.fixture(scope="module")
def serving(tmp_path_factory):
    town = Town(tmp_path_factory.mktemp("digest"))
    with portal(town.env, "--no-bots") as (town.root, town.log):
        yield town


@pytest.fixture
def town(serving):
    serving.sql("UPDATE portal_member SET wants_digest = 0")
    serving.mails.clear()
    return serving


def new_offer(title, mall="Pune Mall"):
    return "read_mall", mall, [[title, {}]]


def test_it_has_the_news_of_every_town_since_each_follow_began(town):
    member = town.subscriber("zoë", "/lists/1", "/clients/1", address="zoe@example.com")
    member.session.headers["X-Forwarded-For"] = TEXAS
    assert member.post("/clients/2/follow").ok
    happen(
        town.env,
        ("read_list", ["Oak", "Yew", *TREES[:8]], {"prices": {"Oak": "$7"}}),
        ("read_list", ["夜", "Tide", "Lamp"], SONGS | {"day": 21}),
        new_offer("₹500 off\nBcc: x@example.com"),
        new_offer("Boots", "Paris Mall"),
    )
    member.post("/lists/2/follow")
    with town.mail_server():
        (mail,) = town.morning()
        assert (mail["To"], mail["Subject"]) == ("zoe@example.com", "Your daily digest: 3 updates")
        text = mail.get_content()
        assert re.findall(r"^  (.*?)\r?$", text, re.MULTILINE) == [
            "Boots is a new offer",
            "₹500 off Bcc: x@example.com is a new offer",
            "Oak rose from 10 to 1",
            "9 other items shifted down",
        ]
        assert f"{town.root}/lists/1" in text
        assert town.morning() == []
    link = mail["List-Unsubscribe"].strip("<> ")
    assert link in text
    assert Person(town.root).session.post(link, {"List-Unsubscribe": "One-Click"}, timeout=30).ok
    assert not member.get("/following.json").json()["digest"]["on"]


def test_waiting_news_outlasts_a_look_at_another_town_and_an_undone_unfollow(town):
    member = town.subscriber("rover", "/clients/1")
    happen(town.env, new_offer("Mangoes"))
    with chromium() as browser, town.mail_server():
        page = new_page(browser, town.root, address=None, user="rover")
        page.get_by_label("Town or city").fill("Paris, Texas")
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text("Around Paris")
        page.goto("/following")
        page.get_by_role("button", name="Unfollow Pune Mall").click()
        page.get_by_role("button", name="Undo").click()
        expect(page.locator(".message")).to_contain_text("You now follow")
        assert member.get("/following.json").json()["digest"]["area"]["name"] == "Pune"
        (mail,) = town.morning()
    assert "Mangoes" in mail.get_content()


def test_it_waits_for_the_mail_server_and_two_portals_send_it_once(town):
    names = [f"reader{number}" for number in range(4)]
    for name in names:
        town.subscriber(name, "/clients/1")
    happen(town.env, new_offer("Umbrellas"))
    town.dawn()
    printed(town.log, "wait for the mail server")
    with portal(town.env, "--no-bots"), town.mail_server():
        town.wait_until_all_are_told()
    assert sorted(mail["To"] for mail in town.mails) == [f"{name}@example.com" for name in names]
    assert all("Umbrellas" in mail.get_content() for mail in town.mails)


def test_a_bad_address_stops_no_other_and_its_news_waits(town):
    for name in ("gone", "full", "odd", "unverified", "fine"):
        town.subscriber(name, "/clients/1", address="a\nb@example.com" if name == "odd" else None)
    town.sql("UPDATE account_emailaddress SET verified = 0 WHERE email LIKE 'unverified@%'")
    happen(town.env, new_offer("Kites"))
    with town.mail_server():
        town.dawn()
        town.wait_until_all_are_told(but=["full"])
        assert [mail["To"] for mail in town.mails] == ["fine@example.com"]
        town.sql("UPDATE account_emailaddress SET verified = 1, email = id || '@example.com'")
        assert ["Kites" in mail.get_content() for mail in town.morning()] == [True] * 4


def test_switching_it_on_and_leaving_by_the_link_in_a_browser(town):
    member = Person(town.root, PUNE).sign_up("early")
    member.post("/clients/1/follow")
    assert "needs a verified email address. Add or verify" in member.post("/digest").text
    with chromium() as browser, town.mail_server():
        page = new_page(browser, town.root, user="early")
        page.goto("/following")
        expect(page.get_by_role("link", name="Add or verify one")).to_be_visible()
        town.verify("early")
        page.reload()
        for state, message in (("on", "Pune time"), ("off", "is off"), ("on", "is on")):
            page.get_by_role("button", name=f"Switch the digest {state}").click()
            expect(page.locator(".message")).to_contain_text(message)
        happen(town.env, new_offer("Lanterns"))
        (mail,) = town.morning()
        link = mail.get_content().split()[-1]
        stranger = new_page(browser, town.root, address=None)
        assert stranger.goto(link[:-1]).status == 404
        stranger.goto(link)
        assert member.get("/following.json").json()["digest"]["on"]
        stranger.get_by_role("button", name="Stop the digest").click()
        expect(stranger.get_by_role("heading", name="Your daily digest is off")).to_be_visible()
    assert not member.get("/following.json").json()["digest"]["on"]
