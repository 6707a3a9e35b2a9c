from datetime import date
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scrapy.http import Response

from tests.extraction.page.test_parse import soup
from tests.extraction.pages import STORIES, page
from tests.local.entries.malls import DAYS, EVENTS, MALLS, OFFERS, SHOPS, TEXT, each
from topkcrawl.extraction.dates.days import days_in
from topkcrawl.items import Source
from topkcrawl.local.entries import read_page, with_feed
from topkcrawl.local.entries.locality import Locality
from topkcrawl.sources.listings import parse_feed

ROOT = "https://example.com"
seeded = settings(derandomize=True, max_examples=100, deadline=None)
TEASERS = each(
    '<div><h4>Town</h4><h3><a href="/news/{slug}">{name}</a></h3><span>{n} hours ago</span></div>',
    STORIES,
)


def read(html, path="/", kind="mall"):
    return read_page(Source(ROOT + path, html), kind)


def titles(entries):
    return [entry.title for entry in entries]


def rss(names, title="Town News"):
    items = each(
        "<item><title>{name}</title><link>/news/{slug}</link><description>&lt;p&gt;Story {n}"
        "</description><pubDate>0{n} Jan 2026 09:00:00 GMT</pubDate></item>",
        names,
    )
    return f'<rss version="2.0"><channel><title>{title}</title>{items}</channel></rss>'.encode()


@pytest.mark.parametrize("mall", MALLS)
def test_a_mall_from_its_home_page(mall):
    home = read(MALLS[mall]["/"])
    assert home.entries == []
    paths = [url.removeprefix(ROOT) for url in home.sections]
    shops, offers, events = (read(MALLS[mall][path], path).entries for path in paths)
    assert [(e.kind, e.title) for e in shops] == [("shop", name) for name in SHOPS]
    assert [(e.kind, e.title, e.summary) for e in offers] == [("offer", o, TEXT) for o in OFFERS]
    assert [e.ends for e in offers] == DAYS
    assert [(e.title, e.date) for e in events] == list(zip(EVENTS, DAYS, strict=True))
    assert {e.kind for e in events} == {"event"}


def test_links_and_pictures():
    first = read(MALLS["Riverside Galleria"]["/stores/"], "/stores/").entries[0]
    assert (first.url, first.image) == (f"{ROOT}/stores/ardenbooks", f"{ROOT}/img/ardenbooks.jpg")


def test_a_front_page_gives_each_story_once_without_its_kicker_or_age():
    lead = '<section><h2><a href="/news/flood">River bursts its banks at night</a></h2></section>'
    html = page(
        "Town News", f"{lead}<h2><a href=/local>Local</a></h2>{TEASERS}<div>{TEASERS}</div>"
    )
    entries = read(html, kind="news").entries
    assert titles(entries) == ["River bursts its banks at night", *STORIES]
    assert {(entry.kind, entry.summary) for entry in entries} == {("headline", None)}


@pytest.mark.parametrize(
    ("heading", "form", "names", "kind"),
    [
        (
            "Departments",
            '<li><a href="/{slug}">{name}</a>',
            ["Heart", "Maternity", "X-ray"],
            "department",
        ),
        ("Our Doctors", "<li><h3>{name}</h3><p>Ward {n}</p>", ["Dr. A", "Dr. B"], "doctor"),
    ],
)
def test_a_hospital(heading, form, names, kind):
    entries = read(page(heading, f"<ul>{each(form, names)}</ul>"), "/a", "hospital").entries
    assert [(entry.kind, entry.title) for entry in entries] == [(kind, name) for name in names]


def test_bare_dates_take_their_heading_and_its_year():
    body = "<h2>2025 Board Meetings</h2><p>Monday, March 3, 9 a.m.</p><p>Monday, June 2, 9 a.m.</p>"
    first, _ = read(page("Meetings", body), "/board", "other").entries
    assert first.title == "2025 Board Meetings: Monday, March 3, 9 a.m."
    assert (first.kind, first.date) == ("notice", date(2025, 3, 3))


def test_the_only_offer_is_found():
    html = page("Offers", f'<div><h2><a href="/offers/a">{OFFERS[0]}</a></h2><p>{TEXT}</p></div>')
    assert titles(read(html, "/offers/").entries) == OFFERS[:1]


def test_an_article_has_no_entries():
    body = each(f"<h2>{{name}}</h2><p>{TEXT}</p>", ["Our history", "Our values", "Our building"])
    assert read(page("About us", body), "/about").entries == []


def test_only_the_pages_own_feed_is_named():
    link = '<link rel="alternate" type="application/rss+xml" href="{}" title="{}">'
    others = link.format("/comments/feed", "") + link.format("https://example.org/feed", "")
    assert read(page("News", TEASERS, head=others)).feed is None
    assert (
        read(page("News", TEASERS, head=others + link.format("/feed", ""))).feed == f"{ROOT}/feed"
    )


def test_a_feed_completes_only_the_page_that_it_describes():
    entries = read(page("News", TEASERS), kind="news").entries

    def completed(body):
        response = Response(f"{ROOT}/feed", body=body)
        return with_feed(entries, parse_feed(response), response.url, "headline")

    first = completed(rss(STORIES))[0]
    assert (first.title, first.summary, first.date) == (STORIES[0], "Story 1", date(2026, 1, 1))
    for feed in (rss(EVENTS), rss(STORIES, "Comments on: News"), b"<rss><chan", b"\xff\0"):
        assert completed(feed) == entries


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("Sat 9 January, 7pm", ["2027-01-09"]),
        ("March 3rd - 5th, 2027", ["2027-03-03", "2027-03-05"]),
        ("28 Dec - 3 Jan 2027", ["2026-12-28", "2027-01-03"]),
        ("13. bis 19. Oktober 2027", ["2027-10-13", "2027-10-19"]),
        ("5 de mayo de 2027", ["2027-05-05"]),
        ("8 марта 2027", ["2027-03-08"]),
        ("May 5 - 9 am", ["2027-05-05"]),
        ("01/02/2027, 30 February 2027 or in May 2027", []),
    ],
)
def test_days(text, days):
    assert [day.isoformat() for day in days_in(text, "en", date(2026, 12, 20))] == days


@seeded
@given(
    st.dates(date(1950, 1, 1), date(2090, 1, 1)), st.sampled_from(["%d %B %Y", "%b %d, %Y", "%F"])
)
def test_any_day_round_trips(day, form):
    assert days_in(f"On {day:{form}}.", "en", date(2026, 1, 1)) == [day]


@seeded
@given(soup)
def test_any_markup_gives_entries_with_titles(html):
    assert all(entry.title for entry in read(html, "/stores/").entries)


@pytest.mark.parametrize(
    ("clock", "zone", "day"),
    [
        ("21:30 IST", "Asia/Kolkata", 5),
        ("21:30:00 CST", "Asia/Shanghai", 5),
        ("21:30:00 GMT", "Asia/Kolkata", 6),
        ("21:30:00 -0000", "Asia/Kolkata", 6),
        ("23:30:00 CST", "America/New_York", 6),
    ],
)
def test_a_feeds_day_is_the_areas(clock, zone, day):
    body = rss(STORIES[:1]).replace(b"01 Jan 2026 09:00:00 GMT", f"05 Jan 2026 {clock}".encode())
    feed = parse_feed(Response(ROOT, body=body))
    [entry] = with_feed([], feed, ROOT, "headline", Locality(ZoneInfo(zone)))
    assert entry.date == date(2026, 1, day)


@pytest.mark.parametrize("link", ["/{slug}", "/stores/{slug}"])
def test_shops_that_are_named_like_sections_are_read_with_their_like(link):
    names = [*SHOPS, "The Candle Shop", "Toy Store"]
    body = each(f'<div class="card"><h3><a href="{link}">{{name}}</a></h3></div>', names)
    listing = read(page("Stores", body), "/stores")
    assert (titles(listing.entries), listing.sections) == (names, [f"{ROOT}/News"])


def test_the_last_days_of_offers_are_no_offers():
    body = each("<div><p>{name}</p><p>Valid until {day:%d %B %Y}</p></div>", OFFERS)
    entries = read(page("Offers", body), "/offers").entries
    assert [(entry.title, entry.ends) for entry in entries] == list(zip(OFFERS, DAYS, strict=True))
    vague = each("<div><p>{name}</p><p>Valid until the end of week {n}</p></div>", OFFERS)
    assert titles(read(page("Offers", vague), "/offers").entries) == OFFERS


def test_the_teasers_beside_a_story_are_no_entries():
    story = f"<p>{TEXT} {TEXT}</p>" * 5
    story += each('<h3><a href="/news/{slug}">{name}</a></h3><p>{n} hours ago</p>', STORIES[:4])
    html = page("Old bridge reopens after a year of repairs", story)
    assert read(html, "/news/old-bridge-reopens", "news").entries == []
    assert titles(read(page("News", story), "/news/", "news").entries) == STORIES[:4]


def test_a_link_to_no_possible_host_is_dropped():
    body = each('<h3><a href="http://{name}, Inc.">{name}</a></h3><p>Level {n}</p>', SHOPS)
    entries = read(page("Stores", body), "/stores").entries
    assert [(entry.title, entry.url) for entry in entries] == [(name, None) for name in SHOPS]


def test_a_long_directory_is_read_to_the_limit_and_says_if_it_goes_on(monkeypatch):
    html = page("Stores", each('<h3><a href="/stores/{slug}">{name}</a></h3>', SHOPS))
    assert not read(html, "/stores").is_cut
    monkeypatch.setattr("topkcrawl.local.entries.reader.MAX_ENTRIES", 3)
    listing = read(html, "/stores")
    assert (len(listing.entries), listing.is_cut) == (3, True)
