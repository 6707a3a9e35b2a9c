from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topkcrawl.errors import BadInput
from topkcrawl.schedules import cron, timing

WEDNESDAY = datetime(2026, 1, 7, 12, tzinfo=UTC)
quick = settings(derandomize=True, deadline=None, max_examples=60, database=None)


def ticks(line, count=3, zone="UTC", after=WEDNESDAY):
    found = []
    for _ in range(count):
        after = cron.next_by_cron(line, zone, after)
        found.append(f"{after:%a %d %H:%M}")
    return found


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("0 6 * * 1", ["Mon 12 06:00", "Mon 19 06:00", "Mon 26 06:00"]),
        ("0 6 * * 0", ["Sun 11 06:00", "Sun 18 06:00", "Sun 25 06:00"]),
        ("0 6 * * 7", ["Sun 11 06:00", "Sun 18 06:00", "Sun 25 06:00"]),
        ("0 6 * * 1-5", ["Thu 08 06:00", "Fri 09 06:00", "Mon 12 06:00"]),
        ("0 6 * * SAT-Sun", ["Sat 10 06:00", "Sun 11 06:00", "Sat 17 06:00"]),
        ("0 6 * * */2", ["Thu 08 06:00", "Sat 10 06:00", "Sun 11 06:00"]),
        ("0 6 9 * mon", ["Fri 09 06:00", "Mon 12 06:00", "Mon 19 06:00"]),
        ("*/45 12 * jan *", ["Wed 07 12:45", "Thu 08 12:00", "Thu 08 12:45"]),
        ("0 6 * January friday-0", ["Fri 09 06:00", "Sat 10 06:00", "Sun 11 06:00"]),
        ("+0 ०६ * * sunday-sun", ["Sun 11 06:00", "Sun 18 06:00", "Sun 25 06:00"]),
        ("0 6 L * *", ["Sat 31 06:00", "Sat 28 06:00", "Tue 31 06:00"]),
        ("0 6 * * fri#2", ["Fri 09 06:00", "Fri 13 06:00", "Fri 13 06:00"]),
        ("0 6 30 2 mon", ["Mon 02 06:00", "Mon 09 06:00", "Mon 16 06:00"]),
        ("@weekly", ["Sun 11 00:00", "Sun 18 00:00", "Sun 25 00:00"]),
    ],
)
def test_a_cron_line_means_what_it_means_in_cron(line, expected):
    assert ticks(line) == expected


def test_a_time_of_day_is_local_and_comes_once_when_the_clocks_change():
    autumn, spring = datetime(2026, 10, 24, 12, tzinfo=UTC), datetime(2026, 3, 28, 12, tzinfo=UTC)
    assert ticks("30 2 * * *", 2, "Europe/Berlin", autumn) == ["Sun 25 00:30", "Mon 26 01:30"]
    assert ticks("30 2 * * *", 2, "Europe/Berlin", spring) == ["Sun 29 01:30", "Mon 30 00:30"]


@pytest.mark.parametrize(
    ("zone", "month", "day"),
    [
        ("Europe/Berlin", 3, 29),
        ("Europe/Berlin", 10, 25),
        ("America/New_York", 3, 8),
        ("America/New_York", 11, 1),
        ("America/Santiago", 9, 6),  # there is no midnight
        ("America/Havana", 11, 1),  # there are two
        ("Pacific/Chatham", 4, 5),  # at a quarter to the hour
        ("Australia/Lord_Howe", 4, 5),  # by half an hour
    ],
)
def test_no_run_is_skipped_or_doubled_around_a_change_of_the_clocks(zone, month, day):
    eve = datetime(2026, month, day, tzinfo=ZoneInfo(zone)) - timedelta(days=1)
    after = eve.astimezone(UTC) - timedelta(seconds=1)

    def shown(moments):
        return [f"{moment.astimezone(UTC):%a %d %H:%M}" for moment in moments]

    for hour in (0, 1, 2, 3, 23):
        for minute in (0, 30):
            days = [eve + timedelta(days=n, hours=hour, minutes=minute) for n in range(4)]
            assert ticks(f"{minute} {hour} * * *", 4, zone, after) == shown(days)
    halves = [eve.astimezone(UTC) + timedelta(minutes=30 * n) for n in range(150)]
    assert ticks("*/30 * * * *", 150, zone, after) == shown(halves)


@pytest.mark.parametrize(
    "line",
    [
        "",
        "0 6 * *",
        "0 0 6 * * *",
        "60 * * * *",
        "0 6 * * 8",
        "*/0 * * * *",
        "*/90 * * * *",
        "0 0 30 2 *",
    ],
)
def test_a_bad_cron_line_is_refused(line):
    with pytest.raises(BadInput, match="--cron"):
        ticks(line)


@quick
@given(
    st.lists(st.text("*/,-0123l#", min_size=1, max_size=3) | st.just("*"), min_size=5, max_size=5)
)
def test_any_cron_line_is_refused_or_comes_later(fields):
    try:
        due = cron.next_by_cron(" ".join(fields), "America/New_York", WEDNESDAY)
    except BadInput as error:
        assert "--cron" in str(error)
    else:
        assert due > WEDNESDAY


@pytest.mark.parametrize(
    ("text", "seconds"), [("6h", 21_600), ("1H 30m", 5400), ("2 weeks", 1_209_600), ("1.5m", 90)]
)
def test_durations(text, seconds):
    assert timing.parse_duration(text, "--every") == seconds


@pytest.mark.parametrize("text", ["", "6", "0s", "-1h", "1 month", "5ms", "99999d", "soon"])
def test_a_bad_duration_is_refused(text):
    with pytest.raises(BadInput, match="--every"):
        timing.parse_duration(text, "--every")


@quick
@given(st.integers(1, timing.LONGEST))
def test_a_duration_reads_back_as_it_is_shown(seconds):
    assert timing.parse_duration(timing.duration_text(seconds), "--every") == seconds


def test_an_interval_keeps_its_rhythm():
    for hours, due in ((0, 6), (6, 12), (20, 24)):
        after = WEDNESDAY + timedelta(hours=hours)
        assert timing.next_by_interval(21_600, WEDNESDAY, after) == WEDNESDAY + timedelta(hours=due)
