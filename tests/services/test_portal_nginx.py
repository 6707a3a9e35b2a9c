"""The guide's set-up: nginx with HTTPS in front of the portal, on PostgreSQL."""

import re
import shutil
import subprocess
from contextlib import contextmanager
from urllib.parse import urldefrag, urljoin, urlsplit
from uuid import uuid4

import feedparser
import lxml.html
import psycopg
import pytest
import trustme
from playwright.sync_api import expect
from requests.adapters import HTTPAdapter

from tests.docs.examples import blocks
from tests.helpers.waiting import free_port, wait_for
from tests.portal.helpers.browsing import chromium, new_page
from tests.portal.helpers.mmdb import write_mmdb
from tests.portal.helpers.running import PASSWORD, TEXAS, Person, portal, printed, seeded
from topkcrawl.extraction.knowledge.areas import find_areas

# Linux has all of 127/8 on loopback, so visitors can come from other addresses than the proxy's.
IN_PUNE, IN_TEXAS = "127.0.0.2", "127.0.0.3"
NGINX = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    {temporary_folders}
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate site.pem;
        ssl_certificate_key site.pem;
        {documented}
    }}
}}
"""


@contextmanager
def nginx(folder, port, upstream):
    (block,) = blocks("docs/guide/deploying.md", "nginx")
    assert "http://127.0.0.1:8000" in block
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (folder / "nginx.conf").write_text(
        NGINX.format(
            port=port,
            documented=block.replace("http://127.0.0.1:8000", upstream),
            temporary_folders=" ".join(f"{kind}_temp_path {kind};" for kind in kinds),
        )
    )
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            yield
        finally:
            process.terminate()


class FromAddress(HTTPAdapter):
    def __init__(self, address):
        self.address = address
        super().__init__()

    def init_poolmanager(self, *arguments, **options):
        super().init_poolmanager(*arguments, source_address=(self.address, 0), **options)


class Deployment:
    def __init__(self, folder):
        self.folder, self.port, self.lines = folder, free_port(), None
        self.root = f"https://127.0.0.1:{self.port}"

    def person(self, address=IN_PUNE):
        person = Person(self.root)
        person.session.verify = str(self.folder / "ca.pem")
        person.session.headers["Origin"] = self.root
        person.session.mount("https://", FromAddress(address))
        return person

    def operator(self):
        operator = self.person()
        operator.log_in("boss")
        return operator


@pytest.fixture(scope="module")
def deployed(postgresql, tmp_path_factory):
    deployed = Deployment(folder := tmp_path_factory.mktemp("nginx"))
    (authority := trustme.CA()).cert_pem.write_to_path(folder / "ca.pem")
    certificate = authority.issue_cert("127.0.0.1")
    certificate.private_key_and_cert_chain_pem.write_to_path(folder / "site.pem")
    name = f"test_{uuid4().hex}"
    with psycopg.connect(f"{postgresql.url}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    environment = seeded(
        folder, TOPK_DATABASE_URL=f"{postgresql.url}/{name}", TOPK_PUBLIC_URL=deployed.root
    )
    places = {"127.0.0.1": "Pune", IN_PUNE: "Pune", IN_TEXAS: "Paris, Texas", TEXAS: "Paris, Texas"}
    write_mmdb(folder / "c.mmdb", {f"{ip}/32": find_areas(town)[0] for ip, town in places.items()})
    with (
        portal(environment, "--no-bots") as (upstream, deployed.lines),
        nginx(folder, deployed.port, upstream),
    ):
        wait_for(lambda: deployed.person().get("/healthz").ok)
        yield deployed


def test_the_area_is_that_of_the_visitors_own_address(deployed):
    def town(person):
        return person.get("/index.json").json()["area"]["name"]

    assert (town(deployed.person(IN_PUNE)), town(deployed.person(IN_TEXAS))) == ("Pune", "Paris")
    behind_another_proxy = deployed.person(IN_PUNE)
    behind_another_proxy.session.headers["X-Forwarded-For"] = TEXAS
    assert town(behind_another_proxy) == "Pune"


def test_cookies_are_secure(deployed):
    member = deployed.person().sign_up("careful")
    assert {"csrftoken", "sessionid"} <= set(member.session.cookies.keys())
    follow = {"csrfmiddlewaretoken": member.session.cookies["csrftoken"]}
    told = member.session.post(f"{deployed.root}/lists/1/follow", follow, allow_redirects=False)
    assert told.is_redirect
    assert [cookie.name for cookie in member.session.cookies if not cookie.secure] == []


def test_a_form_needs_its_token_and_the_portals_origin(deployed):
    member = deployed.person().sign_up("guarded")
    assert member.session.post(f"{deployed.root}/lists/1/follow").status_code == 403
    for origin in ("https://example.org", deployed.root.replace("https", "http")):
        member.session.headers["Origin"] = origin
        assert member.post("/lists/1/follow").status_code == 403
    member.session.headers["Origin"] = deployed.root
    assert member.post("/lists/1/follow").ok


def test_absolute_links_are_public_ones(deployed):
    operator, forum = deployed.operator(), deployed.person(IN_TEXAS)
    operator.post("/operator/tokens", area="Pune", label="Town forum")
    overview = operator.get("/operator.json").json()
    (token,) = overview["tokens"]
    feed = feedparser.parse(forum.get(token["feed"]).content)
    member = deployed.person().sign_up("forgetful", email="someone@example.com")
    printed(deployed.lines, "To: someone@example.com")
    member.post(printed(deployed.lines, r"/verify/\S+"))
    deployed.person().post("/password", email="someone@example.com")
    reset = printed(deployed.lines, ".*/password/.*").strip()
    links = [token["feed"], token["widget"], overview["clients"][0]["ping_url"], reset]
    for link in links + [link.href for link in feed.feed.links]:
        assert link.startswith(f"{deployed.root}/")
        assert forum.get(link).ok
    assert forum.get("/following").url.startswith(f"{deployed.root}/login")


def test_every_kind_of_link_opens(deployed):
    """The other tests of these pages run on SQLite."""
    operator = deployed.operator()
    for path in ("/lists/1/follow", "/clients/1/follow"):
        assert operator.post(path).ok
    searches = ("restaurants near me", "top 5 restaurants in Pune", "ofer", "夜 100%_'", "a%00b")
    waiting, seen = ["/", "/area?q=Portlnd", *(f"/search?q={q}" for q in searches)], set()
    while waiting:
        page = operator.get(path := waiting.pop())
        assert page.ok, path
        if "html" not in page.headers["Content-Type"]:
            continue
        for link in lxml.html.fromstring(page.text).xpath("//a/@href"):
            link = urldefrag(urljoin(page.url, link)).url
            kind = re.sub(r"(?<=/items/)[\w-]+|\d+|=[^&]*", "", link)
            if link.startswith(f"{deployed.root}/") and kind not in seen:
                seen.add(kind)
                waiting.append(link)
    assert {"/following", "/items/", "/operator/schedules"} <= {urlsplit(s).path for s in seen}


def test_a_browser_signs_up_and_gets_live_updates(deployed):
    operator = deployed.operator()
    entry = operator.get("/entries.json?kind=notice").json()["entries"][0]
    with chromium() as browser:
        page = new_page(browser, deployed.root, None, ignore_https_errors=True)
        page.goto("/signup")
        for field, text in {
            "username": "zoë",
            "password1": PASSWORD,
            "password2": PASSWORD,
        }.items():
            page.fill(f"[name={field}]", text)
        with page.expect_response(lambda response: "/live" in response.url):
            page.keyboard.press("Enter")
        expect(page.get_by_role("button", name="Log out")).to_be_visible()
        expect(page.locator("main")).to_contain_text(entry["title"])
        page.evaluate("window.wasNotReloaded = true")
        operator.post(f"/operator/entries/{entry['id']}", action="hide")
        expect(page.locator("main")).not_to_contain_text(entry["title"])
        assert page.evaluate("window.wasNotReloaded")

        # A form returns to its page, which the browser names with https.
        page.goto("/lists/1?sort=1")
        page.get_by_role("button", name="Follow").first.click()
        expect(page.locator(".messages")).to_be_visible()
        assert page.url.startswith(f"{deployed.root}/lists/1?sort=1")
