"""Pagers and tabs that swap a list's rows by script."""

import json

import pytest

from tests.mockserver import Reply
from tests.mockserver.paged import CITIES, COUNTED, UNCOUNTED, entries, page, rows

THIRDS = [rows(range(start, start + 4)) for start in (1, 5, 9)]
HALVES = [range(1, 7), range(7, 13)]
SWAP = "list.innerHTML = views[at]"
MARK = "document.querySelectorAll('#tabs > *').forEach((tab, n) => tab.ariaSelected = n == at)"


def turning(controls, draw=SWAP, views=THIRDS, title=UNCOUNTED, first=None):
    """A page whose function `show(n)` runs `draw` with `at` set to n."""
    script = f"""<script>const views = {json.dumps(views)}; let at = 0;
    async function show(n) {{ at = n; {draw} }}</script>"""
    return page(views[0] if first is None else first, controls + script, title)


def tabs(*labels, form="<button role=tab onclick='show({0})'>{1}</button>", box="id=tabs"):
    return f"<div {box}>{''.join(form.format(*pair) for pair in enumerate(labels))}</div>"


def renumbered(ranks):
    cells = "".join(f"<tr><td>{n}<td>{CITIES[r - 1]}<td>{99 - n}" for n, r in enumerate(ranks, 1))
    return f"<table><tr><th>Rank<th>City<th>Score{cells}</table>"


SIXES = {"views": tuple(map(rows, HALVES))}
NEXT = "<div class=pagination><button id=on onclick='show(at + 1)'>Next</button></div>"
LAST = "on.disabled = at == 2"
WHOLE = {
    "/ranges": turning(tabs("1-6", "7-12"), **SIXES),
    "/counted": turning(
        tabs("Top 6", "#7–12"), f"{SWAP}; {MARK}", tuple(map(entries, HALVES)), COUNTED
    ),
    "/countdown": turning(
        tabs("12-7", "6-1"), views=(entries(range(12, 6, -1)), entries(range(6, 0, -1)))
    ),
    "/numbers": turning(tabs(1, 2, 3, form="<a href=# onclick='show({0})'>{1}</a> ")),
    "/fetched": turning(NEXT, f"await fetch('/ping'); {SWAP}; {LAST}"),
    "/icon": turning(
        NEXT.replace("id=on", "id=on class=btn-next").replace("Next", "<svg width=9></svg>"),
        f"{SWAP}; {LAST}",
    ),
    "/ring": turning(NEXT, "list.innerHTML = views[at % 3]"),
    "/counter": turning(
        "<p><span id=where>1 of 3</span> <button onclick='show(at + 1)'>›</button></p>",
        f"{SWAP}; where.textContent = `${{at + 1}} of 3`",
    ),
    "/select": turning(
        "<select name=page onchange='show(selectedIndex)'><option>1<option>2<option>3</select>"
    ),
    "/hidden": turning(
        tabs(1, 2, 3, box="class=pager"),
        "list.querySelectorAll('tr:has(td)').forEach((row, n) => row.hidden = n >> 2 != at)",
        first=rows(range(1, 13)) + "<script>onload = () => show(0)</script>",
    ),
    "/panels": turning(
        tabs("1-6", "7-12"),
        "list.firstChild.hidden = true; list.insertAdjacentHTML('beforeend', views[at])",
        **SIXES,
    ),
}
TWO_RANKINGS = {"views": tuple(map(renumbered, HALVES))}
FIRST_ONLY = {
    "/sexes": (turning(tabs("Men", "Women"), **TWO_RANKINGS), True),
    "/years": (turning(tabs(2025, 2026), **TWO_RANKINGS), True),
    "/divisions": (turning(tabs(1, 2), **TWO_RANKINGS), False),
    "/dead": (turning(tabs("1-6", "7-12"), MARK, **SIXES), False),
    "/failing": (turning(NEXT, "list.innerHTML = 'Please try again'", **SIXES), False),
}


def outcome(record):
    return [item["name"] for item in record["items"]], record["complete"]


@pytest.mark.slow
def test_the_views_of_one_ranking_are_joined_and_no_others(site, crawl):
    site.pages = WHOLE | {path: html for path, (html, _) in FIRST_ONLY.items()}
    start = ",".join(map(site.url, site.pages))
    site.pages["/ping"] = Reply("", "text/plain")
    records = crawl(start, depth=0, TOPK_RENDER="auto").records

    found = {record["url"].removeprefix(site.root): outcome(record) for record in records}
    firsts = {path: (CITIES[:6], is_whole) for path, (_, is_whole) in FIRST_ONLY.items()}
    assert found == dict.fromkeys(WHOLE, (CITIES, True)) | firsts


@pytest.mark.slow
def test_a_list_that_is_cut_off_at_the_limit_is_not_complete(site, crawl):
    site.pages["/"] = WHOLE["/numbers"]
    (record,) = crawl(site.url(), depth=0, TOPK_RENDER="auto", TOPK_MAX_LIST_PAGES=2).records
    assert outcome(record) == (CITIES[:8], False)


def test_a_saved_page_is_turned_only_when_it_is_rendered(run, tmp_path):
    (tmp_path / "tabs.html").write_text(WHOLE["/ranges"], encoding="utf-8")
    (plain,) = run("topkcrawl", "extract", "tabs.html").printed
    (rendered,) = run("topkcrawl", "extract", "tabs.html", "--render").printed
    assert [outcome(plain), outcome(rendered)] == [(CITIES[:6], False), (CITIES, True)]
