from tests.extraction.rules.pages import SHOPS, headings, page, sections
from topkcrawl import extract
from topkcrawl.errors import NoList
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.rules.rule import Rule
from topkcrawl.extraction.steps import extract_list
from topkcrawl.items import Source

RULE = Rule("a.test/*", items="h2", after="Before you go", until="Getting there")


def names(html):
    try:
        found = extract_list(Source("https://a.test/x", html), Options(rules=(RULE,)))
    except NoList:
        return None
    return [item.name for item in found.items]


def test_a_pattern_gives_no_list_on_a_page_that_lacks_its_bounds():
    assert names(headings(SHOPS)) == SHOPS
    assert names(page(sections("Address", "Liability", "Privacy"), "Imprint")) is None


def test_a_link_in_the_menu_is_no_item():
    assert extract(headings(SHOPS), like=[SHOPS[0], SHOPS[-1]])
    assert extract(headings(SHOPS), like=[SHOPS[0], "Home"]) is None
