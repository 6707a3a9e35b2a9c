import json
import re
from datetime import date
from zoneinfo import ZoneInfo

import feedparser
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topkcrawl.extraction.dates.days import days_in
from topkcrawl.extraction.dates.ranges import date_range_in
from topkcrawl.extraction.dates.times import times_in
from topkcrawl.items import Source
from topkcrawl.local.entries import read_page, with_feed
from topkcrawl.local.entries.locality import Locality

CHICAGO = Locality(ZoneInfo("America/Chicago"), "US")
NAMES = {
    "Events": ["Jazz in the atrium", "Spring book fair", "Family science day", "Poetry evening"],
    "Shops": ["Arden Books", "Bright Optics", "Copper Kettle", "Denim Works"],
    "Doctors": ["Dr. Ada Alder", "Dr. Ben Birch", "Dr. Cy Cedar", "Dr. Di Dogwood"],
}


def read(heading, body):
    html = f'<html lang="en"><title>{heading}</title><main><h1>{heading}</h1>{body}</main>'
    source = Source(f"https://example.com/{heading}/", html, fetched_at="2027-03-01T12:00:00Z")
    kind = "hospital" if heading == "Doctors" else "mall"
    return read_page(source, kind, locality=CHICAGO).entries


def cards(names, inner):
    card = '<div class="card"><h3><a href="/{0}">{1}</a></h3>{2}</div>'
    return "".join(card.format(name.replace(" ", "-"), name, inner) for name in names)


@pytest.mark.parametrize(
    ("text", "language", "times"),
    [
        ("Monday, March 8, 7:30 p.m.", "en", "19:30"),
        ("7-9pm", "en", "19:00–21:00"),
        ("11 - 1 PM", "en", "11:00–13:00"),
        ("10 am to noon", "en", "10:00–12:00"),
        ("7.30pm", "en", "19:30"),
        ("12:15 AM", "en", "00:15"),
        ("March 9 - 7 pm", "en", "19:00"),
        ("8:30 - 17:00", "en", "08:30–17:00"),
        ("12.03.2027, 19.30 Uhr", "de", "19:30"),
        ("von 10 bis 18 Uhr", "de", "10:00–18:00"),
        ("de 9h30 à 12h", "fr", "09:30–12:00"),
        ("a las 20:00 h", "es", "20:00"),
        ("das 14h às 16h30", "pt", "14:00–16:30"),
        ("ore 21.15", "it", "21:15"),
        ("с 10:00 до 18:00", "ru", "10:00–18:00"),
        ("7:30", "en", ""),
        ("Open until 9 pm", "en", ""),
        ("Tickets $12.50, ages 5-12, 24h parking", "en", ""),
        ("12.03. 5 Amseln", "de", ""),
        ("2h de marche", "fr", ""),
    ],
)
def test_times_of_day(text, language, times):
    assert times_in(text, language) == times.split()


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*"0123459:.- h٣", "pm", "am", "uhr", "um ", "noon"]), max_size=12))
def test_any_time_that_is_read_is_well_formed(pieces):
    clock = r"(?:[01][0-9]|2[0-3]):[0-5][0-9]"
    assert all(re.fullmatch(f"{clock}(–{clock})?", t) for t in times_in("".join(pieces), "de"))


@pytest.mark.parametrize(
    ("texts", "first", "last"),
    [
        (["5 March"], 5, None),
        (["March 5 - 7, 2027"], 5, 7),
        (["5.–7.03.2027"], 5, 7),
        (["05.03. – 07.03.2027"], 5, 7),
        (["Starts: 5 March", "Ends: Sunday, 7 March"], 5, 7),
        (["Until 7 March"], None, 7),
        (["A walk through town on 5 March"], 5, None),
    ],
)
def test_first_and_last_days(texts, first, last):
    days = date_range_in(texts, "de", date(2027, 3, 1))
    assert days == tuple(day and date(2027, 3, day) for day in (first, last))


@pytest.mark.parametrize(
    ("heading", "inner", "details"),
    [
        ("Events", "<p>Time: 3:30 pm Venue: Hall B</p>", {"time": "15:30", "place": "Hall B"}),
        ("Events", "<dl><dt>Wo</dt><dd>Großer Saal</dd></dl>", {"place": "Großer Saal"}),
        ("Events", '<p>5 March</p><p class="event-venue">Roof</p>', {"place": "Roof"}),
        ("Events", "<p>Doors 6 pm</p><p>7 pm</p><p>Location: TBA</p>", {"time": "19:00"}),
        ("Events", "<p>2 pm and 7 pm</p><p>Location: March 9</p>", {}),
        (
            "Shops",
            "<p>Food & Drink | Level 2</p>",
            {"floor": "Level 2", "category": "Food & Drink"},
        ),
        (
            "Shops",
            "<p>1. OG</p><p>(312) 555-0142</p>",
            {"floor": "1. OG", "phone": "(312) 555-0142"},
        ),
        ("Shops", "<p>Fax: 312-555-0143 Tel: 312-555-0142</p>", {"phone": "312-555-0142"}),
        ("Shops", '<p><a href="tel:+13125550142">Call</a></p>', {"phone": "+13125550142"}),
        ("Shops", "<p>Fashion at the next level 2 you</p><p>Licence 3125550142</p>", {}),
        (
            "Doctors",
            "<p>MD, Consultant Cardiologist</p>",
            {"speciality": "Consultant Cardiologist"},
        ),
        ("Doctors", "<p>Специальность: Педиатр</p>", {"speciality": "Педиатр"}),
        ("Events", "<p>5 March</p><p>3 Mill Road, Arden</p>", {"place": "3 Mill Road, Arden"}),
        ("Events", "<p>5 March | Main Hall</p>", {"place": "Main Hall"}),
        ("Events", "<p>5 March</p><p>Bring your library card</p><p>3 miles of road</p>", {}),
        ("Shops", "<p>Location: Level 2</p>", {"floor": "Level 2"}),
        ("Shops", "<p>By the lifts, on the first floor.</p>", {"floor": "first floor"}),
        ("Doctors", "<p>Lakeside School of Medicine</p>", {}),
    ],
)
def test_details_in_a_records_lines(heading, inner, details):
    assert [e.details for e in read(heading, cards(NAMES[heading], inner))] == [details] * 4


def test_details_from_a_tables_headers():
    rows = "".join(
        f'<tr><td><a href="/{n}">{name}</a></td><td>Hobbies</td>'
        f"<td>{n}</td><td>555 010{n}</td></tr>"
        for n, name in enumerate(NAMES["Shops"])
    )
    head = "<tr><th>Shop</th><th>Category</th><th>Floor</th><th>Phone</th></tr>"
    entries = read("Shops", f"<table>{head}{rows}</table>")
    assert entries[2].details == {"floor": "2", "category": "Hobbies", "phone": "555 0102"}


@pytest.mark.parametrize(
    ("heading", "group", "name"),
    [
        ("Shops", "Ground Floor", "floor"),
        ("Shops", "Shoes", "category"),
        ("Doctors", "Neurology", "speciality"),
    ],
)
def test_details_from_the_heading_of_a_group(heading, group, name):
    one, other = (cards(NAMES[heading][at : at + 2], "<p>Open today</p>") for at in (0, 2))
    entries = read(heading, f"<h2>{group}</h2>{one}<h2>Featured</h2>{other}")
    assert [entry.details for entry in entries] == [{name: group}] * 2 + [{}] * 2


def test_marked_and_declared_times_are_turned_into_the_areas_zone():
    marked = '<p><time datetime="2027-03-06T01:00:00Z">Friday evening</time></p>'
    entry = read("Events", cards(NAMES["Events"], marked))[0]
    assert (entry.date, entry.ends, entry.details) == (date(2027, 3, 5), None, {"time": "19:00"})
    thing = {
        "@type": "Event",
        "name": "Jazz",
        "startDate": "2027-3-6T02:00+01:00",
        "endDate": "2027-03-06T06:00:00.000Z",
        "location": {"@type": "Place", "name": "Atrium"},
    }
    [entry] = read("Events", f'<script type="application/ld+json">{json.dumps(thing)}</script>')
    assert entry.date == entry.ends == date(2027, 3, 5)
    assert entry.details == {"time": "19:00–00:00", "place": "Atrium"}


@pytest.mark.parametrize(
    ("stamp", "day"), [("Sat, 06 Mar 2027 01:00:00 GMT", 5), ("2027-03-06", 6), ("06 Mar 2027", 6)]
)
def test_a_feeds_day_is_the_areas(stamp, day):
    item = f"<item><title>News</title><pubDate>{stamp}</pubDate></item>"
    feed = feedparser.parse(f'<rss version="2.0"><channel>{item}</channel></rss>')
    [entry] = with_feed([], feed, "https://example.com/feed", "headline", CHICAGO)
    assert entry.date == date(2027, 3, day)


def test_microdata_gives_an_events_days():
    dates = '<meta itemprop="startDate" content="2027-03-05T19:00">'
    dates += '<meta itemprop="endDate" content="2027-03-07"><p itemprop="location">Roof</p>'
    html = cards(NAMES["Events"], dates).replace("<div", '<div itemtype="https://schema.org/Event"')
    entry = read("Events", html)[0]
    assert (entry.date, entry.ends) == (date(2027, 3, 5), date(2027, 3, 7))
    assert entry.details == {"time": "19:00", "place": "Roof"}


def test_today_is_the_areas():
    assert CHICAGO.today("2027-01-01T03:00:00Z") == date(2026, 12, 31)


def test_a_japanese_day_is_read():
    assert days_in("日時：2027年1月9日(土) 14:00", "ja", date(2027, 1, 1)) == [date(2027, 1, 9)]


def test_a_day_beside_a_headline_is_its_date_and_no_summary():
    titles = [
        "Bridge reopens after repairs",
        "School wins chess title",
        "Market moves to the square",
    ]
    rows = (f'<li><a href="/{n}">{t}</a> February 2{n}, 2027</li>' for n, t in enumerate(titles))
    found = [(entry.date, entry.summary) for entry in read("News", f"<ul>{''.join(rows)}</ul>")]
    assert found == [(date(2027, 2, 20 + n), None) for n in range(3)]


@pytest.mark.parametrize(("there", "is_followed"), [("p3.html", True), ("p7.html", False)])
def test_a_bare_next_link_is_followed_where_its_address_counts_on(there, is_followed):
    cards = "".join(f"<h2>{name}</h2><p>Cardiology</p>" for name in NAMES["Doctors"])
    html = f'<h1>Doctors</h1>{cards}<a href="{there}">Next</a>'
    reading = read_page(Source("https://example.com/doctors/p2.html", html), "hospital")
    assert reading.next_page == (f"https://example.com/doctors/{there}" if is_followed else None)
