from datetime import date
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.local.entries.calendars import calendar, event
from topkcrawl.items import Source
from topkcrawl.local.entries import FoundEntry, read_page
from topkcrawl.local.entries.calendars import BrokenCalendar, calendar_events, without_webcal
from topkcrawl.local.entries.feeds import with_calendar
from topkcrawl.local.entries.locality import Locality

CHICAGO, TODAY = Locality(ZoneInfo("America/Chicago"), "US"), date(2027, 3, 1)
FAIR = event("Fair", "DTSTART;VALUE=DATE:20270305")


def read(text):
    body = text if isinstance(text, bytes) else text.encode()
    return calendar_events(body, "https://example.com/events.ics", CHICAGO, TODAY)


def days(*parts):
    return [
        (f"{e.date:%m-%d}", f"{e.ends:%m-%d}", e.details.get("time"))
        for e in read(calendar(*parts))
    ]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("DTSTART:20270306T010000Z DTEND:20270306T030000Z", ("03-05", "03-05", "19:00–21:00")),
        ("DTSTART;TZID=Europe/Berlin:20270306T030000", ("03-05", "03-05", "20:00")),
        ('DTSTART;TZID="Tokyo_Standard_Time":20270306T100000', ("03-05", "03-05", "19:00")),
        ("DTSTART:20270305T190000 DURATION:PT5H", ("03-05", "03-05", "19:00–00:00")),
        ("DTSTART:20270305T220000 DTEND:20270306T020000", ("03-05", "03-06", "22:00–02:00")),
        ("DTSTART;VALUE=DATE:20270305", ("03-05", "03-05", None)),
        ("DTSTART;VALUE=DATE:20270305 DTEND;VALUE=DATE:20270305", ("03-05", "03-05", None)),
        ("DTSTART;VALUE=DATE:20270225 DTEND;VALUE=DATE:20270308", ("02-25", "03-07", None)),
        ("DTSTART:20270305T000000 DTEND:20270306T000000", ("03-05", "03-05", None)),
    ],
)
def test_days_and_times_are_the_areas(lines, expected):
    assert days(event("Fair", *(line.replace("_", " ") for line in lines.split()))) == [expected]


def test_a_series_keeps_its_clock_time_and_its_exceptions():
    at = "TZID=America/Chicago:202703"
    assert days(
        event(
            "Quiz", f"DTSTART;{at}02T190000", "RRULE:FREQ=WEEKLY;COUNT=5", f"EXDATE;{at}09T190000"
        ),
        event("Quiz", f"RECURRENCE-ID;{at}23T190000", f"DTSTART;{at}24T200000"),
        event("Quiz", f"RECURRENCE-ID;{at}30T190000", f"DTSTART;{at}30T190000", "STATUS:CANCELLED"),
    ) == [("03-02", "03-02", "19:00"), ("03-16", "03-16", "19:00"), ("03-24", "03-24", "20:00")]


def test_a_series_without_end_is_bounded():
    start = "DTSTART:20260105T100000"
    assert len(days(event("Tour", start, "RRULE:FREQ=DAILY"))) == 10
    assert len(days(event("Tour", start, "RRULE:FREQ=MONTHLY"))) == 2
    assert days(event("Tick", start, "RRULE:FREQ=SECONDLY")) == []


def test_a_calendars_own_zone_applies_to_times_without_one():
    talk = event("Talk", "DTSTART:20270305T190000")
    assert days("X-WR-TIMEZONE:America/New_York", talk) == [("03-05", "03-05", "18:00")]


def test_past_cancelled_private_and_broken_events_are_left_out():
    others = [
        event("Past", "DTSTART:20270228T190000"),
        event("Off", "DTSTART:20270305T190000", "STATUS:Cancelled"),
        event("Own", "DTSTART:20270305T190000", "CLASS:PRIVATE"),
        event("Undated"),
        event("Garbled", "DTSTART:soon"),
        event("Odd", "DTSTART:20270305T190000", "RRULE:FREQ=OFTEN"),
    ]
    assert [entry.title for entry in read(calendar(*others, FAIR))] == ["Fair"]


def test_files_as_people_save_them():
    lines = "DTSTART:20270305T190000", r"LOCATION:Saal 2\, Rathaus", "URL:javascript:alert(1)"
    text = calendar(event("Märchen", *lines))
    split = text.encode().replace(b"\xc3\xa4", b"\xc3\r\n \xa4")
    encoded = [text.encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")]
    for body in (split, split.replace(b"\r\n", b"\n"), *encoded):
        [entry] = read(body)
        assert (entry.title, entry.details["place"], entry.url) == (
            "Märchen",
            "Saal 2, Rathaus",
            None,
        )


@pytest.mark.parametrize("text", ["", "<html>Oops", calendar(FAIR)[:-20]])
def test_a_broken_file_is_refused(text):
    with pytest.raises(BrokenCalendar):
        read(text)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, 120), st.binary(max_size=8))
def test_damage_gives_events_or_a_reason(at, noise):
    body = calendar(FAIR).encode()
    try:
        assert all(entry.title and entry.date for entry in read(body[:at] + noise + body[at:]))
    except BrokenCalendar as why:
        assert "calendar" in str(why)


def test_the_pages_own_events_are_completed_and_not_repeated():
    quiz = event("Quiz", "DTSTART:20270302T190000", "RRULE:FREQ=WEEKLY;COUNT=2", "LOCATION:Bar")
    shown = [
        FoundEntry("event", "Quiz at the bar", date=date(2027, 3, 9)),
        FoundEntry("event", "FAIR"),
    ]
    entries = with_calendar(shown, read(calendar(quiz, FAIR)))
    assert [(e.title, e.date.day, e.details.get("place")) for e in entries] == [
        ("Quiz at the bar", 9, "Bar"),
        ("FAIR", 5, None),
        ("Quiz", 2, "Bar"),
    ]


def test_which_calendars_a_page_names():
    def named(*links):
        html = "".join(f'<a href="{link}">Calendar</a>' for link in links)
        return read_page(Source("https://example.com/events/", html)).calendars

    each = [f"/events/{number}/?ical=1" for number in range(5)]
    assert named("webcal://example.com/all", *each) == ["https://example.com/all"]
    assert named("?ical=1", *each) == ["https://example.com/events/?ical=1"]
    assert named(*each) == named("https://example.org/all.ics") == []
    assert without_webcal("WEBCAL://example.com/a.ics") == "https://example.com/a.ics"
