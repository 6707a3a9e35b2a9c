"""What a calendar says of a client's events, once polls are saved."""

from datetime import date

from tests.local.clients.saved import HOME, YOGA
from tests.local.entries.calendars import calendar, event
from topkcrawl.local.clients.results import PageResult
from topkcrawl.local.entries import FoundEntry
from topkcrawl.local.entries.calendars import calendar_events
from topkcrawl.local.entries.feeds import with_calendar
from topkcrawl.local.entries.locality import ANYWHERE


def page(entries, *events):
    body = calendar(*events).encode()
    found = calendar_events(body, HOME, ANYWHERE, date(2030, 3, 1), with_cancelled=True)
    merged = with_calendar(entries, found)
    return PageResult(HOME, entries=merged[: len(entries)], feed_entries=merged[len(entries) :])


def sitting(hour, *lines):
    lines = f"DTSTART:20300302T{hour}0000", f"URL:{YOGA.url}", *lines
    return event(YOGA.title, *lines, uid=str(hour))


def test_a_cancelled_event_goes_though_the_page_lists_it_and_the_calendar_then_fails(mall):
    news = FoundEntry("notice", f"{YOGA.title} is called off", date=YOGA.date)
    mall.save(page([YOGA, news], sitting(10)))
    assert mall.save(page([YOGA, news], sitting(10, "STATUS:CANCELLED"))) == (0, 0, 1, 0)
    assert mall.save(PageResult(HOME, entries=[YOGA, news], feed_failed=True)) == (0, 0, 0, 0)
    assert list(mall.live()) == [news.title]


def test_two_sittings_on_a_day_are_two_events(mall):
    assert mall.save(page([YOGA], sitting(10), sitting(15))) == (2, 0, 0, 0)
    assert mall.save(page([YOGA], sitting(10, "STATUS:CANCELLED"), sitting(15))) == (0, 0, 1, 0)
    assert [row["details"] for row in mall.rows() if not row["retired_at"]] == [{"time": "15:00"}]
