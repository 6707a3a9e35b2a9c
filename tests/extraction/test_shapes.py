"""Lists that read better as code than as files in tests/pages/shapes."""

import pytest

import topkcrawl
from tests.extraction.pages import TREES, each, page
from topkcrawl.sources.plaintext import text_to_html

TITLE = "The 6 Best Trees for Small Gardens"


def names(ranked):
    assert ranked is not None
    return [item.name for item in ranked.items]


@pytest.mark.parametrize(
    "form", ["{n}. {name}\r\n", "{n}) {name}\n   {text}\n\n", "- \x1b[32m{name}\x1b[0m\n"]
)
def test_plain_text(form):
    text = f"\ufeff{TITLE}\n=====\n\n{each(form, TREES)}"
    assert names(topkcrawl.extract(text_to_html(text))) == TREES


def test_long_chart_with_ties_is_whole():
    wanted = [f"College of {TREES[n % 6]} {n}" for n in range(1500)]
    rows = "".join(
        f"<tr><td>={n // 2 * 2 + 1}</td><td>{name}</td><td>{99 - n // 20}</td></tr>"
        for n, name in enumerate(wanted)
    )
    body = f"<table><tr><th>Rank</th><th>Name</th><th>Score</th></tr>{rows}</table>"
    assert names(topkcrawl.extract(page("Top Colleges: World Rankings 2025", body))) == wanted
