"""A list's page in Chromium: its table, its downloads and its chart."""

import csv

import pytest
from playwright.sync_api import expect

from tests.portal.helpers.browsing import PHONE, chromium, new_page
from tests.portal.helpers.running import portal, seeded
from tests.portal.helpers.seed import MARKUP
from tests.portal.helpers.seed_tables import FERRIES, SONGS, STORY, TOWERS, TREES

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("portal_tables")]
BY_HEIGHT = ["Zenith", "=Spire", "Éclair"]
PLACE = "[scrollY, document.querySelector('#table').scrollLeft]"


@pytest.fixture(scope="module")
def visit(tmp_path_factory):
    environment = seeded(tmp_path_factory.mktemp("tables"), "tests.portal.helpers.seed_tables")
    with portal(environment, "--no-bots") as (root, _), chromium() as browser:

        def visit(path, **options):
            page = new_page(browser, root, **options)
            svg = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
            page.route(
                "/pictures/*", lambda route: route.fulfill(body=svg, content_type="image/svg+xml")
            )
            page.goto(path)
            return page

        yield visit


def names(page):
    return page.locator(".ranked .name").all_inner_texts()


def test_a_list_links_to_the_others_of_its_page_and_shows_its_groups(visit):
    page = visit(FERRIES)
    expect(page.get_by_role("heading", level=1)).to_have_text("Ferries: Fastest")
    expect(page.get_by_role("rowheader").first).to_contain_text("Island routes")
    page.get_by_role("navigation", name="The lists on this page").get_by_role("link").last.click()
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Ferries: {MARKUP}")


def test_pictures_and_whole_descriptions_are_shown(visit):
    page = visit(TOWERS)
    expect(page.locator(".ranked img")).to_have_js_property("naturalWidth", 9)
    expect(page.locator(".ranked tbody tr").nth(1)).to_contain_text(MARKUP)
    story = page.get_by_text(STORY)
    folded = story.bounding_box()["height"]
    story.click()
    assert story.bounding_box()["height"] > folded


def test_on_a_phone_sorting_keeps_the_names_the_scroll_position_and_the_focus(visit):
    page = visit(TOWERS, viewport=PHONE)
    heading = page.get_by_role("link", name="Height")
    page.evaluate("scrollTo(0, 150)")
    heading.focus()
    place = page.evaluate(PLACE)
    assert all(place) and page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    for order, first in (("ascending", BY_HEIGHT), ("descending", BY_HEIGHT[::-1])):
        page.keyboard.press("Enter")
        expect(page.locator("#news")).to_have_text(f"Sorted by Height, {order}")
        assert (names(page)[:3], page.evaluate(PLACE)) == (first, place)
        expect(heading).to_be_focused()
        expect(page.locator(".ranked .name").first).to_be_in_viewport(ratio=1)
    page.reload()
    assert names(page)[:3] == BY_HEIGHT[::-1]


def test_without_javascript_sorting_returns_to_the_column(visit):
    page = visit(TOWERS, viewport=PHONE, java_script_enabled=False)
    heading = page.get_by_role("link", name="Height")
    heading.press("Enter")
    expect(page.locator("[aria-sort=ascending]")).to_have_text("Height")
    assert names(page)[:3] == BY_HEIGHT
    expect(heading).to_be_focused()
    assert heading.bounding_box()["x"] > page.locator(".ranked .name").first.bounding_box()["x"]
    expect(heading).to_be_in_viewport(ratio=0.9)


def test_a_download_is_the_table_as_shown_under_the_lists_name(visit):
    page = visit(TOWERS, user="boss")
    page.get_by_role("link", name="Height").click()
    expect(page.locator("[aria-sort=ascending]")).to_have_text("Height")
    texts = {}
    for link, ending in (("Download CSV", "csv"), ("Markdown", "md")):
        with page.expect_download() as download:
            page.get_by_role("link", name=link).click()
        assert download.value.suggested_filename == f"Höchste Türme 夜 2026.{ending}"
        texts[ending] = download.value.path().read_text("utf-8-sig")
    header, *rows = csv.reader(texts["csv"].splitlines())
    assert header == page.locator(".ranked thead th").all_inner_texts()
    assert [row[:2] for row in rows[:3]] == [["1", "Zenith"], ["3", "'=Spire"], ["2", "Éclair"]]
    assert rows[0][-2:] == ["900 ft", STORY]
    assert texts["md"].index("Spire") < texts["md"].index("Éclair")
    assert "Height_value" in page.request.get(f"{TOWERS}.csv").text()


def test_the_chart_keeps_former_leaders_their_true_ranks_and_old_moves(visit):
    page = visit(TREES, user="boss")
    expect(page.locator(".chart g text")).to_contain_text(["1. Cedar", "11. Ash"])
    expect(page.locator(".chart > text")).to_contain_text(["11", "not listed"])
    page.get_by_text("The chart as a table").click()
    for name, ranks in (
        ("Cedar", ["3", "1"]),
        ("Ash", ["1", "11"]),
        ("Beech", ["2", "not listed"]),
    ):
        expect(page.locator("#figures tr", has_text=name).locator("td")).to_have_text(ranks)
    leaders = page.request.get(f"{TREES}.json").json()["leaders"]
    assert leaders["items"][-1] == {"name": "Beech", "ranks": [2, None]}
    page.goto(SONGS)
    expect(page.locator("main")).to_contain_text("has not changed since it was first read")


def test_an_items_page_names_each_list_with_its_section(visit):
    page = visit("/search?q=Gull")
    expect(page.locator(".card .meta").first).to_contain_text("“Ferries: Fastest”")
    page.get_by_role("link", name="Gull", exact=True).first.click()
    headings = ["Ferries: Fastest", f"Ferries: {MARKUP}"]
    expect(page.locator("#lists a")).to_have_text(headings)
    expect(page.locator("#history a")).to_have_text(headings[::-1])
