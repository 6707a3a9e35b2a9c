"""Real bots on listings of several pages, and on calendars."""

import time
from datetime import UTC, datetime, timedelta

import pytest

from tests.local.entries.calendars import calendar, event
from tests.mockserver import Reply

pytestmark = pytest.mark.slow
SHOPS = [
    f"{first} {second}"
    for first in ("Arden", "Bright", "Copper", "Denim")
    for second in ("Books", "Optics", "Kitchen", "Outfitters")
]


def listing(names, below="", heading="Shops", line="Level 2"):
    cards = "".join(
        f'<div class="card"><h3><a href="/p/{name.replace(" ", "-")}">{name}</a></h3>'
        f"<p>{line}</p></div>"
        for name in names
    )
    return f'<html lang="en"><title>{heading}</title><main><h1>{heading}</h1>{cards}{below}</main>'


def paged(names, path="/shops", size=5, **options):
    pages = {}
    for number, start in enumerate(range(0, len(names), size), 1):
        link = f'<nav class="pagination"><a href="{path}/page/{number + 1}">Next</a></nav>'
        html = listing(names[start : start + size], link * (start + size < len(names)), **options)
        pages[path if number == 1 else f"{path}/page/{number}"] = html
    return pages


def changes(outcome):
    return outcome.new, outcome.edited, outcome.retired, outcome.revived


def test_a_directory_whose_entries_slide_while_its_pages_fail(new_site, add, poll, shown):
    sites = {name: new_site() for name in ("sliding", "failing", "empty", "slow", "shrinking")}
    for name, site in sites.items():
        site.pages = paged(SHOPS[1:])
        add(name, site.url("/shops"), kind="mall")
    assert [outcome.new for outcome in poll().values()] == [15] * 5

    for site in sites.values():
        site.pages = paged(SHOPS)  # the last page has one shop
    sites["failing"].pages["/shops/page/2"] = Reply(status=500)
    sites["empty"].pages["/shops/page/2"] = listing([])
    sites["slow"].pages["/shops/page/2"] = lambda: time.sleep(12) or Reply("")
    sites["shrinking"].pages = paged(SHOPS[1:11])
    second = poll(TOPK_POLL_TIME_CAP=8)
    assert changes(second.pop("shrinking")) == (0, 0, 5, 0)
    assert {name: changes(one) for name, one in second.items()} == dict.fromkeys(
        second, (1, 0, 0, 0)
    )
    assert second["failing"].problem.endswith("/shops/page/2: HTTP 500")
    assert not second["failing"].is_down

    for site in sites.values():
        site.pages = paged(SHOPS)
    third = poll()
    assert {(changes(third[name]), third[name].problem) for name in second} == {((0, 0, 0, 0), "")}


def test_an_archive_ends_and_an_index_is_read_by_letter(new_site, add, poll, shown):
    news, index, other = new_site(), new_site(), new_site()
    stories = [f"{name} opens a new branch in town" for name in SHOPS]
    news.pages = paged(stories, "/news", 4, heading="News", line="5 March 2026")
    letters = "".join(f'<a href="/shops/{letter}">{letter}</a> ' for letter in "ABCDE")
    letters += f'<a href="{other.url()}">F</a>'
    for letter in "ABCD":
        names = [name for name in SHOPS if name[0] == letter]
        index.pages[f"/shops/{letter}"] = listing(names, f"<nav>{letters}</nav>")
    index.pages["/shops"] = index.pages["/shops/A"]
    paper, mall = add("news", news.url("/news")), add("index", index.url("/shops"), kind="mall")
    assert not poll()["index"].problem
    assert sorted(entry["title"] for entry in shown(paper)) == sorted(stories[:12])
    assert sorted(entry["title"] for entry in shown(mall)) == sorted(SHOPS)
    assert not other.requests


def test_calendars_that_are_given_and_linked(new_site, add, poll, shown):
    day = datetime.now(UTC).date() + timedelta(days=5)
    in_pune = day + timedelta(days=1)
    names = ["Jazz in the atrium", "Spring book fair", "Family science day"]
    start = f"DTSTART:{day:%Y%m%d}T193000Z"
    text = calendar(
        event("Jazz", start, "LOCATION:Atrium"), event("Quiz", start, "RRULE:FREQ=WEEKLY;COUNT=2")
    )
    given, linked, both = new_site(), new_site(), new_site()
    for site in (given, linked, both):
        link = '<a href="/all.ics">Subscribe</a>' * (site is linked)
        site.pages["/events"] = listing(names, link, "Events", f"{in_pune:%d %B %Y}")
        site.pages["/all.ics"] = Reply(text, "text/plain")
    add("given", given.url("/all.ics").replace("http:", "webcal:"), kind="other")
    add("both", both.url("/events"), both.url("/all.ics"), kind="mall")
    mall = add("linked", linked.url("/events"), kind="mall")
    assert {name: one.new for name, one in poll().items()} == {"given": 3, "linked": 5, "both": 5}
    [jazz] = [entry for entry in shown(mall) if "Jazz" in entry["title"]]
    assert jazz["details"] == {"time": "01:00", "place": "Atrium"}

    for site in (given, linked, both):
        site.pages["/all.ics"] = Reply(text[:-30], "text/calendar")
    second = poll()
    assert {changes(outcome) for outcome in second.values()} == {(0, 0, 0, 0)}
    assert second["given"].problem == "the calendar is cut short"
