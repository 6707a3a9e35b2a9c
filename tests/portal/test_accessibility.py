"""axe on every page, in light and dark, on a desk and on a phone."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.portal.helpers.browsing import PHONE, chromium, new_page
from tests.portal.helpers.every_page import NO_PAGES, PAGES, prepare
from tests.portal.helpers.running import PUNE, portal, seeded

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("accessibility")]
AXE = Path(__file__).parent / "axe"
DESK = {"width": 1280, "height": 800}
# Nothing but colours differs in the dark.
RULES = {"light": {}, "dark": {"runOnly": ["color-contrast", "link-in-text-block"]}}
FAULTS = """async options => {
  const {violations} = await axe.run({...options, resultTypes: ["violations"]});
  const faults = violations.map(({id, nodes}) =>
    `${id} (${nodes.length}) at ${nodes[0].target}: ${nodes[0].failureSummary}`);
  const {scrollWidth, clientWidth} = document.documentElement;
  if (scrollWidth > clientWidth) faults.push(`scrolls sideways, to ${scrollWidth} px`);
  return faults;
}"""
ROUTES = """
import json
from topkcrawl.cli.stored import opened_portal
from topkcrawl.config import Config
from topkcrawl.settings import project_settings

with opened_portal(Config.from_environment()):
    from topkcrawl.portal.urls import urlpatterns
    print(json.dumps({str(url.pattern): url.pattern.regex.pattern for url in urlpatterns}))
"""


@pytest.fixture(scope="module")
def axe():
    """npm checks it against the lock file's checksum, and takes it from its cache if it can."""
    install = ["npm", "ci", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund"]
    subprocess.run(install, cwd=AXE, check=True)
    return (AXE / "node_modules/axe-core/axe.min.js").read_text()


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("accessibility")
    return seeded(folder, TOPK_ROAMING="1", TOPK_ALLOWED_NETWORKS="127.0.0.1")


@pytest.fixture(scope="module")
def served(environment):
    with portal(environment, "--demo", "--no-bots") as (root, lines):
        yield root, prepare(root, lines, environment)


@pytest.fixture(scope="module")
def tabs(served):
    """One for each kind of user."""
    with chromium() as browser:
        users = {"member": "member", "owner": "owner", "operator": "boss"}
        users |= dict.fromkeys(["visitor", "stranger"])
        yield {
            role: new_page(
                browser, served[0], role != "stranger" and PUNE, user, reduced_motion="reduce"
            )
            for role, user in users.items()
        }


def faults_of(tab, axe):
    tab.wait_for_load_state()
    tab.evaluate(axe)
    tab.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    faults = {}
    for size in (PHONE, DESK):
        tab.set_viewport_size(size)
        for scheme, rules in RULES.items():
            tab.emulate_media(color_scheme=scheme)
            for fault in tab.evaluate(FAULTS, rules):
                faults.setdefault(fault, []).append(f"{scheme} {size['width']}")
    return [f"{', '.join(where)}: {fault}" for fault, where in faults.items()]


@pytest.mark.parametrize("page", PAGES, ids=str)
def test_a_page_has_no_faults(tabs, served, axe, page):
    tab = tabs[page.role]
    response = tab.goto(page.path.format(**served[1]))
    assert response.status == page.status
    assert "/login" in page.path or "/login" not in tab.url
    for name, text in page.typed.items():
        tab.locator(f"main [name={name}]").first.fill(text)
    if page.pressed:
        with tab.expect_navigation():
            tab.locator("main").get_by_role("button", name=page.pressed).first.click()
    faults = faults_of(tab, axe)
    assert not faults, "\n".join(faults)


def test_a_lost_connection_is_told_without_faults(tabs, axe):
    tab = tabs["visitor"]
    tab.goto("/")
    tab.context.set_offline(True)
    try:
        expect(tab.locator("#connection")).to_contain_text("lost")
        assert faults_of(tab, axe) == []
    finally:
        tab.context.set_offline(False)


def test_a_stale_form_is_refused_without_faults(tabs, axe):
    tab = tabs["visitor"]
    tab.goto("/password")
    tab.context.clear_cookies()
    tab.fill("[name=email]", "late@example.com")
    with tab.expect_navigation() as navigation:
        tab.keyboard.press("Enter")
    assert (navigation.value.status, faults_of(tab, axe)) == (403, [])


def test_a_widget_renews_itself_and_keeps_the_focus(tabs, served):
    widget = tabs["visitor"].context.browser.new_page(base_url=served[0])
    widget.clock.install()
    widget.goto(served[1]["widget"])
    (link := widget.get_by_role("link").first).focus()
    widget.evaluate("document.querySelector('li:last-child a').textContent = 'Out of date'")
    widget.clock.fast_forward("02:00")
    expect(widget.locator("main")).not_to_contain_text("Out of date")
    expect(link).to_be_focused()


def test_faults_are_found(tabs, axe):
    tab = tabs["visitor"]
    tab.goto("/login")
    tab.evaluate("document.querySelector('main').append(document.createElement('input'))")
    tab.evaluate("document.body.style.width = '400px'")
    faults = "\n".join(faults_of(tab, axe))
    assert "label (1)" in faults and "375: scrolls sideways" in faults


def test_every_route_is_checked_or_is_no_page(environment, served):
    printed = subprocess.check_output([sys.executable, "-c", ROUTES], env=environment)
    routes = json.loads(printed)
    paths = [page.path.format(**served[1]).partition("?")[0][1:] for page in PAGES]
    checked = {next((r for r in routes if re.search(routes[r], path)), None) for path in paths}
    assert {route for route in routes if not route.endswith(".json")} - checked == NO_PAGES
