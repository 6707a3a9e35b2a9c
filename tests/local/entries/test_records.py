"""One page for each way in which listings are misread."""

from datetime import date

import pytest

from tests.local.entries.malls import TEXT, each
from topkcrawl.items import Source
from topkcrawl.local.entries import read_page

ROOT = "https://example.com"
EVENTS = ["Lantern Walk by the Canal", "Chess Club", "Repair Café", "An Evening of Sea Shanties"]
NEWS = [
    "Footbridge reopens after a year of repairs",
    "Swimmers ask for longer hours at the lido",
    "Bakery on Quay Street wins a county prize",
    "Night buses return to the northern estates",
]
BODIES = ["Harbour Board", "Library Trustees", "Planning Commission", "Tree Committee"]
CARDS = each(
    '<div class="c"><h3><a href="/events/{slug}">{name}</a></h3><p>1{n} March 2031</p></div>',
    EVENTS,
)


def read(heading, body, beside=""):
    menu = each('<li><a href="/{slug}">{name}</a>', ["Home", "Residents", "Business", "Visiting"])
    html = (
        f'<html lang="en"><title>{heading} | Ashby Quay</title><ul id="top">{menu}</ul>'
        f"<div><div><h1>{heading}</h1>{body}</div>{beside}</div><p>© Ashby Quay Council</p>"
    )
    return read_page(Source(f"{ROOT}/{heading.lower()}/", html)).entries


def titles(entries):
    return [entry.title for entry in entries]


def test_controls_are_no_entries():
    options = each('<li><a href="?by={slug}">{name}</a>', ["All", "Family", "Music", "Outdoors"])
    assert titles(read("Events", f"<h3>Sort By</h3><ul>{options}</ul>{CARDS}")) == EVENTS


def test_the_days_of_a_month_grid_are_no_entries():
    week = "<tr>" + "<td><h3><span>0 events,</span> <time>{}</time></h3></td>" * 7
    grid = (week * 4).format(*range(1, 29))
    assert titles(read("Events", f"<table>{grid}</table>{CARDS}")) == EVENTS


def test_service_tiles_and_sidebars_are_no_entries():
    services = ["Bins and recycling", "Parking permits", "Council tax"]
    tiles = each(
        '<div><img src="/{slug}.png"><h4><a href="/{slug}">{name}</a></h4></div>', services
    )
    popular = each('<li><a href="/news/{slug}">{name}</a>', NEWS)
    beside = f'<div class="sidebar"><h2>Most read</h2><ul>{popular}</ul></div>'
    assert titles(read("Events", f'{CARDS}<div class="services">{tiles}</div>', beside)) == EVENTS


@pytest.mark.parametrize(
    "form",
    [
        "<div><h4>Time: {n}:30 pm</h4><p><a href=/e/{slug}>{name}</a></p><p>1{n} March 2031</div>",
        "<div><h2>Monday March 1{n}, 2031</h2><div><a href=/e/{slug}>{name}</a></div></div>",
        "<p><b>{name}</b></p><p><b>DATE:</b> March 1{n}, 2031</p><p><b>LOCATION:</b> Room {n}</p>",
        "<p>1{n} March 2031</p><h3>{name}</h3><p>" + TEXT + "</p>",
    ],
)
def test_a_time_day_or_place_is_not_the_title(form):
    found = [(entry.title, entry.date) for entry in read("Events", each(form, EVENTS))]
    assert found == [(name, date(2031, 3, day)) for day, name in enumerate(EVENTS, 11)]


@pytest.mark.parametrize(
    ("around", "form"),
    [
        ("{}", "<h3>{name}</h3><p>March 1{n}, 2031</p><ul><li>AGENDA<li>MINUTES</ul>"),
        ("<table>{}</table>", "<tr><td>{name}<td>March 1{n}, 2031<td>AGENDA<td>MINUTES"),
    ],
)
def test_a_meeting_with_its_agenda_and_minutes_is_one_entry(around, form):
    form = form.replace("AGENDA", '<a href="/a{n}.pdf">{name} Agenda</a>')
    form = form.replace("MINUTES", '<a href="/m{n}.pdf">Minutes of March 1{n}</a>')
    found = [(e.title, e.date) for e in read("Meetings", around.format(each(form, BODIES)))]
    assert found == [(name, date(2031, 3, day)) for day, name in enumerate(BODIES, 11)]


@pytest.mark.parametrize(
    ("heading", "names", "form"),
    [
        ("News", NEWS, '<a href="/p/{slug}">{name}</a><br>'),
        ("News", NEWS, '<div>1{n}.03.2031</div><div><a href="/p/{slug}">{name}</a></div>'),
        ("Events", EVENTS, '<p><a href="/p/{slug}">{name}</a> - March 1{n}, 2031</p>'),
    ],
)
def test_plain_listings_give_their_titles_and_links(heading, names, form):
    entries = read(heading, each(form, names))
    assert titles(entries) == names
    assert [entry.url for entry in entries] == [each(ROOT + "/p/{slug}", [name]) for name in names]


@pytest.mark.parametrize(
    "written", [("3/4/2031", "3/18/2031", "4/1/2031"), ("04/03/31", "18/03/31", "01/04/31")]
)
def test_meetings_of_one_name_are_told_apart_by_days_in_the_pages_own_order(written):
    rows = each("<tr><td>Harbour Board Meeting<td>{name}<td>6:00 PM", written)
    days = [entry.date for entry in read("Meetings", f"<table>{rows}</table>")]
    assert days == [date(2031, 3, 4), date(2031, 3, 18), date(2031, 4, 1)]


@pytest.mark.parametrize(
    "form",
    [
        "<table><tr><td>{}<td>{}<td>{}<tr><td>{}<td>{}<td>{}</table>",
        "<p>{}<br>{}</p><div>{}<br>{}</div><table><tr><td>{}<br>{}</table>",
    ],
)
def test_each_day_of_a_schedule_is_a_meeting(form):
    days = [date(2031, month, 12) for month in range(1, 7)]
    schedule = form.format(*(f"{day:%A %B %d}" for day in days))
    entries = read("Meetings", f"<h2>2031 Harbour Board Meetings</h2>{schedule}")
    assert [entry.date for entry in entries] == days


def test_a_listing_that_is_empty_gives_nothing():
    assert read("Events", "<p>Nothing is planned for this month.</p>") == []


@pytest.mark.parametrize(
    ("row", "link"),
    [
        ('<td><a href="/m{n}">1{n} March 2031</a><td>{name}', "/m{}"),
        ('<td>1{n} March 2031<td><a href="/m{n}">{name}</a>', "/m{}"),
        ("<td>1{n} March 2031<td>{name}", "/a{}.pdf"),
    ],
)
def test_a_row_of_a_meetings_table_is_one_entry(row, link):
    names = ["Regular Council Meeting", "Special", "Work session", "Regular Council Meeting"]
    papers = '<td><a href="/a{n}.pdf">Agenda</a><td><a href="/n{n}.pdf">Minutes</a>'
    rows = "".join(f"<tr>{row}{papers}".format(n=n, name=name) for n, name in enumerate(names))
    html = f"<h1>Agendas and Minutes</h1><table><tr><th>Date<th>Meeting<th>Agenda<th>Minutes{rows}"
    entries = read_page(Source(f"{ROOT}/council/meetings", html)).entries
    assert [(entry.title, entry.date, entry.url) for entry in entries] == [
        (name, date(2031, 3, 10 + n), ROOT + link.format(n)) for n, name in enumerate(names)
    ]
