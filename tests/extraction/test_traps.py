"""Traps that need options, or input that is no fit for a file in tests/pages/traps."""

import pytest

import topkcrawl
from tests.extraction.pages import KETTLES, each, page
from topkcrawl.errors import NoList
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.steps import extract_list
from topkcrawl.items import Source

TITLE = "The 5 Best Kettles of 2025"


def extracted(html, **options):
    ranked = extract_list(Source("https://example.com/", html), Options(**options))
    return ranked.k, [item.name for item in ranked.items]


def reason(html):
    with pytest.raises(NoList) as refusal:
        extracted(html)
    return refusal.value.reason


def test_known_instances_tell_two_lists_apart(tmp_path):
    knowledge = tmp_path / "pairs.csv"
    knowledge.write_text("".join(f"kettle,{name}\n" for name in KETTLES))
    others = ["Ferris Loop 3", "Galloway Wide", "Hartwell T900", "Ivers Standard", "Jura Desk Maxi"]
    lists = [f"<ul>{each('<li>{name}</li>', names)}</ul>" for names in (others, KETTLES)]
    for ranker in ("learned", "plain"):
        html = page(TITLE, "".join(lists))
        assert extracted(html, knowledge=knowledge, ranker=ranker) == (5, KETTLES)


@pytest.mark.parametrize("html", ["", "\0", "<title>Top 5 kettles</title>", "<h1>Top 5 kettles"])
def test_empty_pages(html):
    assert topkcrawl.extract(html) is None


def test_a_page_past_a_limit_is_refused_by_name():
    assert reason(page(TITLE, "<div>" * 600)) == "too_deep"
