import re

import feedparser
import pytest
import requests

from tests.portal.helpers.running import FRANCE, PUNE, TEXAS, Person, portal, printed, seeded
from tests.portal.helpers.seed import MARKUP

pytestmark = pytest.mark.xdist_group("portal")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    environment = seeded(tmp_path_factory.mktemp("portal"))
    with portal(environment, "--no-bots") as running:
        yield running


@pytest.fixture
def person(server):
    return lambda address=None: Person(server[0], address)


@pytest.fixture
def operator(person):
    boss = person(PUNE)
    boss.log_in("boss")
    return boss


def clients(visitor):
    return {client["name"]: client["id"] for client in visitor.get("/index.json").json()["clients"]}


def test_the_address_gives_the_area_with_its_surroundings(person):
    assert list(clients(person(PUNE))) == ["Pimpri Post", "Pune Mall"]
    assert (list(clients(person(TEXAS))), clients(person(FRANCE))) == (["Paris Mall"], {})
    assert person(PUNE).post("/area", place="Paris, Texas").status_code == 403


def test_without_an_address_the_visitor_chooses(person):
    visitor = person()
    assert "Where are you?" in visitor.get("/").text
    assert "Paris, Texas" in visitor.post("/area", place="Paris").text
    assert "No town is known" in visitor.post("/area", latitude="nan", longitude="x").text
    visitor.post("/area", latitude="18.52", longitude="73.86")
    assert "Pune Mall" in clients(visitor)
    visitor.sign_up("chooser").post("/logout")
    assert clients(visitor) == {}


def test_no_route_shows_another_area(person):
    member, other = person(PUNE).sign_up("local"), clients(person(TEXAS))["Paris Mall"]
    assert member.post(f"/clients/{other}/follow").status_code == 404
    assert member.post(f"/clients/{clients(member)['Pune Mall']}/follow").ok
    for ending in ("", ".json"):
        assert member.get(f"/clients/{other}{ending}").status_code == 404
        for path in ("/entries", "/following"):
            text = member.get(path + ending).text
            assert "Pune Mall offer" in text and "Paris" not in text
    member.session.headers["X-Forwarded-For"] = TEXAS
    assert "Pune Mall" not in member.get("/entries.json").text
    assert "Pune Mall" in member.get("/following.json").text  # what they follow stays theirs


def test_what_needs_a_login(person):
    visitor = person(PUNE)
    for path in ("/entries", "/clients/1", "/following", "/sites", "/operator"):
        assert "/login" in visitor.get(path).url
        assert visitor.get(f"{path}.json").status_code == 401
    assert "/login" in visitor.get("/lists/1.csv").url
    assert visitor.get("/lists/1.json").json()["leaders"] is None
    assert visitor.sign_up("plain").get("/operator").status_code == 403
    assert visitor.post("/operator/clients/1", action="pause").status_code == 403


def test_search_and_a_list(person):
    member = person(PUNE).sign_up("reader")
    found = member.get("/search.json", params={"q": "top 2 trees"}).json()
    assert [item["name"] for item in found["consensus"]["items"]] == ["Ash", "Cedar"]
    assert member.get("/lists/1.json").json()["leaders"]["items"][0]["ranks"] == [3, 1]
    for sort, names in (("2", ["Beech", "Ash"]), ("-2", ["Ash", "Beech"]), ("x", ["Cedar", "Ash"])):
        page = member.get("/lists/1", params={"sort": sort}).text
        assert re.findall(r'class="name"[^>]*>(\w+)', page)[:2] == names
    assert "Cedar" in member.get("/lists/1.csv").text
    member.post("/lists/1/follow")
    assert "from 3 to 1" in member.get("/following").text


def test_a_part_is_shown_with_its_stated_ranks(person):
    member = person(PUNE).sign_up("listener")
    page = member.get("/lists/3").text
    assert re.findall(r'class="rank">(\d+)', page) == ["11", "12", "12", "15"]
    assert "rose from 15 to 11" in page
    assert '<li value="15">Lamp' in member.get("/search").text
    assert "Lamp is #15" in member.get("/search?q=Lamp").text


def test_text_from_pages_stays_text(person):
    visitor = person(PUNE)
    for path in ("/", "/lists/1", f"/search?q={MARKUP}"):
        response = visitor.get(path)
        assert "&lt;script&gt;" in response.text and MARKUP not in response.text
        assert "script-src 'self'" in response.headers["Content-Security-Policy"]


def test_an_owner_registers_and_the_operator_decides(person, operator):
    owner, site = person(FRANCE).sign_up("owner"), {"name": "Gazette", "kind": "news"}
    assert "ambiguous" in owner.post("/sites", area="Paris", urls="example.com", **site).text
    owner.post("/sites", area="Lyon", urls="http://127.0.0.1:9/", **site)
    assert owner.get("/sites.json").json()["sites"] == []
    owner.post("/sites", area="Lyon", urls="example.com", **site)
    (registered,) = owner.get("/sites.json").json()["sites"]
    assert owner.get(registered["ping_url"]).status_code == 409
    stranger = person(FRANCE).sign_up("stranger")
    assert stranger.post(f"/sites/{registered['id']}", action="remove").status_code == 404
    for action, status in (("approve", 202), ("pause", 409), ("remove", 404)):
        operator.post(f"/operator/clients/{registered['id']}", action=action)
        assert person().get(registered["ping_url"]).status_code == status


def test_a_hidden_entry_leaves_open_pages_and_the_forums_feed(person, operator):
    operator.post("/operator/tokens", area="Pune", label="Town forum")
    (token,) = operator.get("/operator.json").json()["tokens"]
    entry = operator.get("/entries.json?kind=notice").json()["entries"][0]
    with person(PUNE).get("/live", stream=True) as stream:
        versions = filter(None, stream.iter_lines(chunk_size=1))
        before = next(versions)
        operator.post(f"/operator/entries/{entry['id']}", action="hide")
        assert next(versions) != before
    assert entry["title"] not in person(PUNE).get("/").text
    forum = person(TEXAS)
    titles = {item.title for item in feedparser.parse(forum.get(token["feed"]).text).entries}
    assert len(titles) == 3 and "Pune Mall offer" in titles and entry["title"] not in titles
    assert "frame-ancestors *" in forum.get(token["widget"]).headers["Content-Security-Policy"]
    operator.post("/operator/tokens", revoke=token["id"])
    assert forum.get(token["feed"]).status_code == 404


def test_logins_are_throttled_and_a_password_can_be_reset(person, server):
    member = person(TEXAS).sign_up("forgetful", email="someone@example.com")
    printed(server[1], "To: someone@example.com")
    member.post(printed(server[1], r"/verify/\S+"))
    visitor = person(TEXAS)
    assert [visitor.log_in("forgetful", "no").status_code for _ in range(6)] == [200] * 5 + [429]
    assert visitor.log_in("forgetful").status_code == 429
    visitor.post("/password", email="someone@example.com")
    link = next(
        line for line in iter(lambda: server[1].get(timeout=20), None) if "/password/" in line
    )
    visitor.post(
        visitor.get(link.strip()).url, new_password1="9 new words", new_password2="9 new words"
    )
    elsewhere = person(PUNE)
    elsewhere.log_in("forgetful", "9 new words")
    assert elsewhere.get("/sites.json").ok


def test_requests_that_are_refused(person, server):
    assert requests.post(f"{server[0]}/area", {"place": "Pune"}).status_code == 403
    assert person().get("/", headers={"Host": "example.com"}).status_code == 400
    assert person().get("/healthz", headers={"Host": "example.com"}).status_code == 200
    assert person().get(f"/lists/{10**30}").status_code == 404
