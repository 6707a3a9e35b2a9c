from datetime import date
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.local.entries.calendars import calendar, event
from topkcrawl.items import Source
from topkcrawl.local.entries import FoundEntry, read_page
from topkcrawl.local.entries.calendar_parts import BrokenCalendar
from topkcrawl.local.entries.calendars import calendar_events, without_webcal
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


def zone(name, offset):
    rule = f"DTSTART:16010101T000000\r\nTZOFFSETFROM:{offset}\r\nTZOFFSETTO:{offset}"
    lines = "BEGIN:VTIMEZONE", f"TZID:{name}", "BEGIN:STANDARD", rule, "END:STANDARD"
    return "\r\n".join([*lines, "END:VTIMEZONE"])


@pytest.mark.parametrize("name", ["Customized Time Zone", "GMT", "(UTC+01:00) Rome, Vienna"])
def test_a_zone_means_what_its_own_calendar_says(name):
    talk = event("Talk", f'DTSTART;TZID="{name}":20270305T100000')
    assert days(zone(name, "-0500"), talk)[0][2] == "09:00"
    assert days(talk, zone(name, "-0800"))[0][2] == "12:00"


@pytest.mark.parametrize(
    "fault",
    [
        "X-WR-CALDESC:What is on\r\nin our town",
        "X-WR-TIMEZONE:",
        "X-WR-TIMEZONE:../Nowhere",
        zone("Odd", "often"),
        "BEGIN:VEVENT\r\nSUMMARY:Without an end",
        "END:VEVENT",
        event("Own", "DTSTART:20270305T190000", "CLASS:X-COMMITTEE"),
        event("Fair", "RECURRENCE-ID:soon"),
    ],
)
def test_a_faulty_part_costs_only_itself(fault):
    assert days(fault, FAIR) == [("03-05", "03-05", None)]


def test_whole_days_and_midnight():
    at = "TZID=Asia/Tokyo:202703"
    all_day = f"DTSTART;{at}05T000000", f"DTEND;{at}06T000000", "X-MICROSOFT-CDO-ALLDAYEVENT:TRUE"
    assert days(event("Fair", *all_day)) == [("03-05", "03-05", None)]
    late = event("Film", "DTSTART:20270305T000000", "DURATION:PT2H")
    assert days(late) == [("03-05", "03-05", "00:00–02:00")]


def test_events_that_share_a_uid_are_apart_unless_one_revises_the_other():
    parts = [("Walk", 2, 0), ("Quiz", 3, 0), ("Quiz", 4, 1), ("Walk", 5, 0)]
    events = (event(t, f"DTSTART:2027030{d}T100000", f"SEQUENCE:{n}", uid="x") for t, d, n in parts)
    assert [first for first, _, _ in days(*events)] == ["03-02", "03-04", "03-05"]


def test_cancellations_without_details():
    quiz = event("Quiz", "DTSTART:20270302T190000", "RRULE:FREQ=WEEKLY;COUNT=2")
    off = event("Quiz", "STATUS:CANCELLED", "RECURRENCE-ID:20270302T190000")
    off = off.replace("SUMMARY:Quiz\r\n", "")
    assert days(quiz, off) == [("03-09", "03-09", "19:00")]
    assert days("METHOD:CANCEL", quiz) == []


@pytest.mark.parametrize(
    ("title", "encoding", "country"),
    [
        ("Crème brûlée", "cp1252", "US"),
        ("Fête à Noël", "cp1252", None),
        ("Año nuevo £5", "cp1252", "IN"),
        ("Blåbær på Ærø", "cp1252", "GB"),
        ("Święto Łodzi", "cp1250", "PL"),
        ("Святки в парке", "cp1251", "RU"),
    ],
)
def test_an_old_encoding_is_that_of_the_clients_country(title, encoding, country):
    body = calendar(event(title, "DTSTART:20270305T190000")).encode(encoding)
    [entry] = calendar_events(body, "https://example.com/a.ics", Locality(None, country), TODAY)
    assert entry.title == title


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
