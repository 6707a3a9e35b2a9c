import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from email import message_from_bytes, policy
from html import unescape
from itertools import count

import pytest
from playwright.sync_api import expect

from tests.alerts.receivers import mail_server
from tests.helpers.waiting import free_port, wait_for
from tests.portal.helpers.browsing import PHONE, chromium, new_page
from tests.portal.helpers.running import PASSWORD, PUNE, Person, portal, seeded
from tests.portal.helpers.seed_accounts import OTHER_PASSWORD

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("portal_accounts")]

PUBLIC = "http://portal.test"
NEW = "9 quite new words"
ADDRESSES = (f"192.0.2.{n}" for n in count(10))  # in no town, and each with limits of its own


class Mailbox:
    def __init__(self):
        self.mails, self.is_down, self.refused = [], False, set()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refused:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.is_down:
            return "451 Try again later"
        self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def texts(self, to):
        return [mail.get_content() for mail in self.mails if mail["To"].lower() == to]

    def link(self, to):
        return re.search(rf"{PUBLIC}(/\S+)", self.texts(to)[-1])[1]

    def reset_link(self, to):
        """It is mailed apart from the request, and may come a little after the answer."""
        wait_for(lambda: "choose a new password for" in self.texts(to)[-1].lower())
        return self.link(to)


@pytest.fixture(scope="module")
def mailbox():
    with mail_server(box := Mailbox(), port := free_port()):
        box.url = f"smtp://127.0.0.1:{port}"
        yield box


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("accounts")


@pytest.fixture(scope="module")
def environment(folder, mailbox):
    settings = {"TOPK_SMTP_URL": mailbox.url, "TOPK_PUBLIC_URL": PUBLIC}
    return seeded(folder, "tests.portal.helpers.seed_accounts", **settings)


@pytest.fixture(scope="module")
def root(environment):
    with portal(environment, "--no-bots") as (root, _):
        yield root


@pytest.fixture
def person(root):
    return lambda address=None: Person(root, address or next(ADDRESSES))


@pytest.fixture
def verified(person, mailbox):
    def sign_up(name):
        member = person().sign_up(name, email=f"{name}@example.com")
        member.post(mailbox.link(f"{name}@example.com"))
        return member

    return sign_up


def account(visitor):
    return visitor.get("/account.json").json()


def opened(visitor, login, password=PASSWORD):
    visitor.log_in(login, password)
    return account(visitor).get("name")


def reset(visitor, link):
    return visitor.post(visitor.get(link).url, new_password1=NEW, new_password2=NEW)


@pytest.mark.parametrize(
    ("login", "password", "name"),
    [
        (" BARE ", PASSWORD, "bare"),
        ("maya.rao@EXAMPLE.com", PASSWORD, "Maya"),
        ("Sam", PASSWORD, "Sam"),
        ("Sam", OTHER_PASSWORD, None),
        ("sam", OTHER_PASSWORD, "sam"),
        ("SAM", OTHER_PASSWORD, None),
        ("home@example.com", PASSWORD, "husband"),
        ("home@example.com", OTHER_PASSWORD, "wife"),
        ("e\u0301LODIE", PASSWORD, "Élodie"),
        ("no\0body", PASSWORD, None),
    ],
)
def test_older_accounts_log_in(person, login, password, name):
    assert opened(person(), login, password) == name


def test_an_older_session_still_works(person, folder):
    handed_out, visitor = json.loads((folder / "handed_out.json").read_text()), person()
    visitor.session.cookies.set("sessionid", handed_out["session"])
    assert account(visitor)["name"] == "bare" and "Lyon" in account(visitor)["area"]


def test_an_older_accounts_address_is_kept_and_not_verified(person):
    (maya := person()).log_in("Maya")
    assert (account(maya)["email"], account(maya)["is_verified"]) == ("maya.rao@example.com", False)


def test_of_accounts_that_share_an_address_one_verifies_it_and_gets_resets(person, mailbox):
    for name, password, words in (
        ("husband", PASSWORD, "home@example.com is verified"),
        ("wife", OTHER_PASSWORD, "Another account has verified"),
    ):
        (member := person()).log_in(name, password)
        member.post("/account/email/send")
        assert words in member.post(mailbox.link("home@example.com")).text
    person().post("/password", email="HOME@example.com")
    link = mailbox.reset_link("home@example.com")
    assert re.findall(r"password for (\w+)", str(mailbox.texts("home@example.com"))) == ["husband"]
    assert reset(visitor := person(), link).url.endswith("/password/done")
    assert "used up" in visitor.get(link).text


def test_the_reset_form_answers_alike_whoever_has_the_address(person, verified, mailbox):
    verified("known"), verified("refused")
    person().sign_up("unproven", email="unproven@example.com")
    mailbox.refused.add("refused@example.com")
    names, before = ("unknown", "unproven", "refused", "known"), len(mailbox.mails)
    answers = [person().post("/password", email=f"{name}@example.com") for name in names]
    assert len({(answer.status_code, answer.url, answer.text) for answer in answers}) == 1
    mailbox.reset_link("known@example.com")
    assert [mail["To"] for mail in mailbox.mails[before:]] == ["known@example.com"]


def test_reset_requests_are_limited(person):
    visitor = person()
    answers = [visitor.post("/password", email=f"a{n}@example.com") for n in range(6)]
    assert [answer.status_code for answer in answers] == [200] * 5 + [429]
    assert "Too many attempts" in answers[-1].text


@pytest.mark.parametrize(("name", "is_operator"), [("mailed", False), ("deputy", True)])
def test_the_server_makes_a_link_for_one_who_cannot_be_mailed(
    person, environment, name, is_operator
):
    def operator(*arguments):
        command = [sys.executable, "-m", "topkcrawl", "operator", name, *arguments]
        return subprocess.check_output(command, input=PASSWORD, env=environment, text=True)

    if is_operator:
        operator()
    reset(visitor := person(), re.search(rf"{PUBLIC}(/\S+)", operator("--reset-link"))[1])
    assert opened(visitor, name, NEW) == name
    assert account(visitor)["is_operator"] == is_operator
    assert not account(visitor)["is_verified"]
    if is_operator:
        operator("--revoke")


def test_the_old_address_is_told_of_each_change(verified, mailbox):
    def last_subject(to="told@example.com"):
        return [mail["Subject"] for mail in mailbox.mails if mail["To"] == to][-1]

    member = verified("told")
    member.post("/password", email="told@example.com")
    reset(member, mailbox.reset_link("told@example.com"))
    assert "password was reset" in last_subject()
    member.log_in("told", NEW)
    member.post("/account/password", oldpassword=NEW, password1=PASSWORD, password2=PASSWORD)
    assert "password was changed" in last_subject()
    member.post("/account/email", email="next@example.com", password=PASSWORD)
    member.post(mailbox.link("next@example.com"))
    assert "address was changed" in last_subject()
    mailbox.refused.add("next@example.com")
    fields = {"oldpassword": PASSWORD, "password1": NEW, "password2": NEW}
    assert "is changed" in member.post("/account/password", **fields).text


def test_a_lock_holds_in_every_server_until_a_reset(person, verified, environment, mailbox):
    verified("locked")
    visitor = person(address := next(ADDRESSES))
    logins = ["locked", "LOCKED", "ｌocked"] * 2
    assert [visitor.log_in(login, "no").status_code for login in logins] == [200] * 5 + [429]
    assert opened(person(), "locked") == "locked"
    dead_mail = {"TOPK_SMTP_URL": f"smtp://127.0.0.1:{free_port()}"}
    with portal(environment | dead_mail, "--no-bots") as (second, _):
        refused = Person(second, address).log_in("locked")
        assert refused.status_code == 429 and 'value="locked"' in refused.text
        for email in ("locked@example.com", "unknown@example.com"):
            assert "could not send mail" in Person(second).post("/password", email=email).text
    visitor.post("/password", email="locked@example.com")
    reset(visitor, mailbox.reset_link("locked@example.com"))
    assert opened(visitor, "locked", NEW) == "locked"


def test_one_of_several_racing_sign_ups_gets_the_name(person):
    def sign_up(name):
        fields = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
        return visitors[name].post("/signup", **fields)

    visitors = {name: person() for name in ("Øyvind", "øyvind", "ØYVIND")}
    with ThreadPoolExecutor() as pool:
        pages = [answer.text for answer in pool.map(sign_up, visitors)]
    assert sum("Your account is ready" in page for page in pages) == 1
    assert sum("already exists" in page for page in pages) == 2


@pytest.mark.parametrize(
    ("name", "words"), [("two words", "valid username"), ("x" * 151, "at most 150")]
)
def test_a_bad_name_is_refused(person, name, words):
    fields = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
    assert words in person().post("/signup", **fields).text


def test_a_verified_address_stays_until_the_new_one_is_verified(person, mailbox):
    member = person().sign_up("mover", email="typo@example.com")
    assert "not your password" in member.post("/account/email", email="a@b.cd", password="x").text
    link = mailbox.link("typo@example.com")
    member.post("/account/email", email="Old@example.com", password=PASSWORD)
    assert "used up" in member.post(link).text
    assert "no longer" in (told := mailbox.texts("typo@example.com")[-1]) and "old@" not in told
    member.post(mailbox.link("old@example.com"))
    member.post("/account/email", email="new@example.com", password=PASSWORD)
    shown = account(member)
    assert (shown["email"], shown["new_email"]) == ("old@example.com", "new@example.com")
    assert shown["is_verified"]
    assert "is verified" in person().post(mailbox.link("new@example.com")).text
    assert opened(person(), "new@example.com") and not opened(person(), "old@example.com")
    member.post("/account/email", email="thief@example.com", password=PASSWORD)
    member.post("/password", email="new@example.com")
    reset(member, mailbox.reset_link("new@example.com"))
    assert "used up" in member.post(mailbox.link("thief@example.com")).text


def test_mail_that_fails_loses_no_account_and_links_are_limited(person, mailbox, monkeypatch):
    member, fields = person(), {"password1": PASSWORD, "password2": PASSWORD}
    monkeypatch.setattr(mailbox, "is_down", True)
    page = member.post("/signup", username="unlucky", email="u@example.com", **fields).text
    assert "Your account is ready" in page and "could not send mail" in page
    monkeypatch.undo()
    pages = [member.post("/account/email/send").text for _ in range(5)]
    assert len(mailbox.texts("u@example.com")) == 4 and "Too many" in pages[-1]


def test_a_browser_left_open_cannot_be_used_to_guess_the_password(person):
    member = person().sign_up("absent")
    answers = [member.post("/account/delete", password="guess") for _ in range(10)]
    answers.append(member.post("/account/email", email="a@example.com", password=PASSWORD))
    assert [answer.status_code for answer in answers] == [200] * 10 + [429]


def test_a_new_password_ends_other_sessions(person):
    member, other = person().sign_up("careful"), person()
    other.log_in("careful")
    fields = {"password1": NEW, "password2": NEW}
    assert "not your password" in member.post("/account/password", oldpassword="x", **fields).text
    assert "is changed" in member.post("/account/password", oldpassword=PASSWORD, **fields).text
    assert account(member)["name"] == "careful" and "name" not in account(other)


def test_an_account_keeps_the_town_that_was_chosen_last(person):
    first, second = person(), person()
    first.post("/area", place="Pune")
    first.sign_up("settled").post("/logout")
    second.log_in("settled")
    assert "Pune" in account(second)["area"]
    first.post("/area", place="Lyon")
    first.log_in("settled")
    assert "Lyon" in account(second)["area"]


def test_deleting_an_account_settles_its_sites(person):
    (boss := person()).log_in("boss")
    assert "only operator" in boss.post("/account/delete", password=PASSWORD).text
    for name, sites in (("keeper", "keep"), ("remover", "remove")):
        (owner := person()).log_in(name)
        question = owner.post("/account/delete", password="wrong", sites=sites).text
        assert f"account {name}?" in question and f"{name} Gazette" in question
        assert "is deleted" in owner.post("/account/delete", password=PASSWORD, sites=sites).text
        assert not opened(person(), name)
    names = [client["name"] for client in boss.get("/operator.json").json()["clients"]]
    assert [name for name in names if name.startswith(("keeper", "remover"))] == ["keeper Gazette"]


def test_a_login_says_why_and_returns_only_to_the_portal(person, root, site):
    visitor = person(PUNE)
    for path, words in (("/sites", "organisation's site"), ("/lists/1.csv", "download this list")):
        assert words in unescape(visitor.get(path).text)
    visitor.session.headers["Referer"] = f"{root}/lists/1?sort=2"
    asked = visitor.post("/lists/1/follow")
    assert "Log in to follow this list" in asked.text
    assert visitor.post(asked.url, username="Maya", password=PASSWORD).url.endswith("/1?sort=2")
    for elsewhere in (site.url(), "http://[", "nowhere"):
        assert visitor.post("/logout", next=elsewhere).url == f"{root}/"


def test_a_reset_and_a_logout_keep_the_page(verified, root, mailbox):
    verified("forgetful")
    with chromium() as browser:
        page = new_page(browser, root, java_script_enabled=False)
        page.goto("/lists/1?sort=2")
        page.locator("main").get_by_role("link", name="Log in").click()
        expect(page.locator("main")).to_contain_text("Log in to see how this list has changed")
        page.get_by_role("link", name="Forgotten your password?").click()
        page.get_by_label("Email").fill("forgetful@example.com")
        page.get_by_role("button", name="Send me a link").click()
        expect(page.locator("h1")).to_have_text("Look in your mail")
        page.goto(mailbox.reset_link("forgetful@example.com"))
        page.get_by_label("New password", exact=True).fill(NEW)
        page.get_by_label("New password again").fill(NEW)
        page.get_by_role("button", name="Save").click()
        page.locator("main").get_by_role("link", name="Log in").click()
        page.get_by_label("Username or email").fill("forgetful")
        page.get_by_label("Password").fill(NEW)
        page.keyboard.press("Enter")
        expect(page).to_have_url(f"{root}/lists/1?sort=2")
        page.get_by_role("button", name="Log out").click()
        expect(page.locator(".messages")).to_contain_text("You are logged out")
        expect(page).to_have_url(f"{root}/lists/1?sort=2")


def test_an_accounts_life_in_a_browser(root, mailbox):
    with chromium() as browser:
        page = new_page(browser, root, viewport=PHONE, java_script_enabled=False)
        page.goto("/entries?kind=offer")
        expect(page.locator("main")).to_contain_text("Log in to see all of your area")
        page.get_by_role("link", name="No account yet?").click()
        page.get_by_label("Username").fill("Анна")
        page.get_by_label("Email").fill("anu@example.com")
        page.get_by_label("Password", exact=True).fill(PASSWORD)
        page.get_by_label("Password again").fill(PASSWORD)
        page.get_by_role("button", name="Sign up").dblclick()
        expect(page).to_have_url(f"{root}/entries?kind=offer")
        assert len(mailbox.texts("anu@example.com")) == 1
        page.goto(mailbox.link("anu@example.com"))
        page.get_by_role("button", name="Yes, verify it").click()
        expect(page.locator("main .tag")).to_have_text("Verified")
        page.get_by_role("button", name="Log out").click()
        expect(page.locator(".messages")).to_contain_text("You are logged out")
        expect(page).to_have_url(f"{root}/")
        page.goto("/lists/1?sort=2")
        page.locator(".masthead").get_by_role("link", name="Log in").click()
        page.get_by_label("Username or email").fill("ANU@example.com")
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        expect(page).to_have_url(f"{root}/lists/1?sort=2")
        page.get_by_role("link", name="Account").click()
        page.get_by_role("link", name="Change email address").click()
        page.get_by_label("New email address").fill("anna@example.com")
        page.get_by_label("Your password").fill(PASSWORD)
        page.get_by_role("button", name="Save address").click()
        expect(page.locator("main")).to_contain_text("It changes to anna@example.com")
        page.get_by_role("link", name="Change password").click()
        page.get_by_label("Current password").fill(PASSWORD)
        page.get_by_label("New password", exact=True).fill(NEW)
        page.get_by_label("New password again").fill(NEW)
        page.get_by_role("button", name="Change password").dblclick()
        expect(page.locator(".messages")).to_contain_text("is changed")
        page.get_by_role("link", name="Delete account").click()
        page.get_by_label("Your password").fill(NEW)
        page.get_by_role("button", name="Delete my account").click()
        expect(page.locator(".messages")).to_contain_text("The account Анна is deleted")
