"""A visitor in real Chromium, with the real server, its bots and PostgreSQL."""

import json

from playwright.sync_api import expect, sync_playwright

from tests.extraction.pages import TREES
from tests.helpers import LOOPBACK_ONLY
from tests.local.entries.malls import OFFERS, RIVERSIDE
from tests.portal.helpers.mmdb import write_mmdb
from tests.portal.helpers.running import PASSWORD, Person, portal
from tests.store.scenarios import trees
from topkcrawl.extraction.knowledge.areas import find_areas
from topkcrawl.rendering.browser import program_on_path


def test_sign_up_search_and_watch_an_edit(run, environment, new_site, postgresql_url, tmp_path):
    write_mmdb(tmp_path / "city.mmdb", {"127.0.0.0/8": find_areas("Pune")[0]})
    environment |= {
        "TOPK_DATABASE_URL": postgresql_url,
        "TOPK_GEOIP_PATH": str(tmp_path / "city.mmdb"),
        "TOPK_RENDER": "never",
    }
    ours, theirs = new_site(), new_site()
    for site, name, area in ((ours, "Riverside", "Pune"), (theirs, "Northgate", "Stuttgart")):
        site.pages |= RIVERSIDE
        options = ("--name", name, "--kind", "mall", "--area", area, "--url", site.url())
        assert run("topkcrawl", "client", "add", *options).status == 0
    (tmp_path / "trees.html").write_text(trees(TREES))
    run("topkcrawl", "extract", "trees.html")
    run("topkcrawl", "operator", "boss", stdin=PASSWORD.encode())

    with portal(environment) as (root, _), sync_playwright() as playwright:
        program = environment.get("TOPK_BROWSER_PATH") or program_on_path()
        browser = playwright.chromium.launch(
            executable_path=program, args=json.loads(LOOPBACK_ONLY)
        )
        page = browser.new_page()
        page.goto(f"{root}/signup")
        for field, text in (
            ("username", "visitor"),
            ("password1", PASSWORD),
            ("password2", PASSWORD),
        ):
            page.fill(f"[name={field}]", text)
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text("Around Pune", timeout=20_000)
        expect(page.get_by_text(OFFERS[0], exact=True)).to_have_count(1, timeout=40_000)
        assert "Northgate" not in page.content()

        page.get_by_role("searchbox").fill("top 3 trees")
        page.keyboard.press("Enter")
        expect(page.locator("main li")).to_have_text(TREES[:3], timeout=20_000)

        page.goto(root)
        page.evaluate("window.wasNotReloaded = true")
        operator = Person(root)
        operator.log_in("boss")
        clients = operator.get("/operator.json").json()["clients"]
        ours.pages["/offers/"] = RIVERSIDE["/offers/"].replace(OFFERS[0], "Half price on all maps")
        assert operator.get(next(c["ping_url"] for c in clients if c["name"] == "Riverside")).ok
        expect(page.locator("main")).to_contain_text("Half price on all maps", timeout=30_000)
        assert page.evaluate("window.wasNotReloaded")
        browser.close()
