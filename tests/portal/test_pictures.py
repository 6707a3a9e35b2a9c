"""Pictures come through the portal, which fetches them behind the strict guard."""

import re
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.helpers.waiting import wait_for
from tests.mockserver import Reply, Site
from tests.mockserver.tripwire import ALLOWED, Tripwire
from tests.portal.helpers.browsing import new_page
from tests.portal.helpers.running import PUNE, Person, portal, seeded
from tests.portal.helpers.seed_tables import happen

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("portal_pictures")]
PNG = b"\x89PNG\r\n\x1a\n"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><script>{}</script></svg>'
LARGEST = PNG.ljust(5 << 20)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """A portal with an offer for each picture. `paths` has the portal's address for each."""
    site, slow, private = Site(host=ALLOWED), Site(host=ALLOWED), Tripwire()
    site.pages = {
        "/plain?key=a%2Fb": Reply(PNG, "binary/octet-stream", headers={"Set-Cookie": "seen=1"}),
        "/moved": Reply(status=302, headers={"Location": "/plain?key=a%2Fb"}),
        "/drawing": Reply(SVG.format("window.hasRun = true"), "image/svg+xml"),
        "/page": Reply("<h1>No picture</h1>", "image/png"),
        "/gone": Reply(PNG, "image/png", status=404),
        "/huge": Reply(LARGEST + b" ", "image/png", headers={"Content-Length": None}),
        "/inward": Reply(status=302, headers={"Location": private.url()}),
    } | {f"/large{n}": Reply(LARGEST, "image/png") for n in range(13)}
    slow.other_page = lambda path: Reply(LARGEST, "image/png", pause=0.5)
    urls = {path: site.url(path) for path in site.pages}
    urls |= {f"/slow{n}": slow.url(f"/{n}") for n in range(12)}
    urls |= {"/private": private.url(), "/named": private.url("localhost")}
    folder = tmp_path_factory.mktemp("pictures")
    environment = seeded(folder, "tests.portal.helpers.seed_tables", TOPK_ALLOWED_NETWORKS=ALLOWED)
    happen(environment, *(("add_offer", *offer) for offer in urls.items()))
    with private.tcp, private.udp, portal(environment, "--no-bots") as (root, _):
        page = Person(root, PUNE).sign_up("viewer")
        cards = re.findall(r'<img src="(.+?)".*?nofollow">(.+?)<', page.get("/entries").text, re.S)
        paths = {title: path for path, title in cards}
        assert paths.keys() == urls.keys()
        yield SimpleNamespace(root=root, paths=paths, site=site, slow=slow, private=private)
    site.close()
    slow.close()


def picture(served, name):
    return Person(served.root, PUNE).get(served.paths[name], headers={"Referer": served.root})


def test_a_picture_is_fetched_once_and_tells_nothing_of_its_visitors(served):
    for name in ("/plain?key=a%2Fb", "/plain?key=a%2Fb", "/moved"):
        response = picture(served, name)
        assert (response.content, response.headers["Content-Type"]) == (PNG, "image/png")
    assert served.site.paths.count("/plain?key=a%2Fb") == 2
    sent = {name for seen in served.site.requests for name in seen.headers}
    assert sent == {"Host", "User-Agent", "Accept", "Accept-Encoding"}


@pytest.mark.parametrize("name", ["/page", "/gone", "/huge", "/private", "/named", "/inward"])
def test_what_is_no_public_picture_is_refused_and_not_asked_for_again(served, name):
    assert [picture(served, name).status_code for _ in range(2)] == [502, 502]
    assert served.site.paths.count(name) <= 1 and not served.private.touched


def test_only_addresses_that_the_portal_signed_are_fetched(served):
    url, signature = served.paths["/moved"].split(":")[0], served.paths["/page"].split(":")[1]
    for path in (url, f"{url}:{signature}", "/pictures/", "/pictures/é:é"):
        assert Person(served.root).get(path).status_code == 404


def test_the_oldest_pictures_make_room(served):
    for number in (*range(13), 12, 0):
        assert picture(served, f"/large{number}").content == LARGEST
    assert [served.site.paths.count(f"/large{number}") for number in (0, 12)] == [2, 1]


def test_a_slow_host_holds_up_no_page_and_no_other_picture(served):
    with ThreadPoolExecutor(12) as pool:
        waiting = [pool.submit(picture, served, f"/slow{n}") for n in range(12)]
        wait_for(lambda: served.slow.requests)
        assert Person(served.root).get("/healthz").ok and picture(served, "/drawing").ok
        assert not any(request.done() for request in waiting) and len(served.slow.requests) <= 4
    assert {request.result().status_code for request in waiting} == {502}


def test_a_browser_asks_only_the_portal_and_runs_no_pictures_script(served, browser):
    page, asked = new_page(browser, served.root), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/search?q=drawing")
    expect(page.locator(".entry img")).to_have_js_property("naturalWidth", 9)
    page.goto("/lists/1")
    page.goto(served.paths["/drawing"])
    assert page.evaluate("window.hasRun") is None
    assert all(url.startswith(served.root) for url in asked)
