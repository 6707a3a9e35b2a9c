from datetime import UTC, datetime, timedelta

import pytest


@pytest.fixture
def runs(store):
    from topkcrawl.schedules import runs

    return runs


@pytest.fixture
def schedule(store):
    """Every six hours, and unattended for twenty."""
    from topkcrawl.schedules.models import Schedule

    added = datetime.now(UTC) - timedelta(hours=20)
    return Schedule.objects.create(
        name="cities",
        every=21_600,
        timezone="UTC",
        time_cap=60,
        arguments={"start": []},
        settings={},
        added_at=added,
        next_run_at=added,
    )


def test_missed_ticks_fold_into_one_run(runs, schedule):
    assert runs.begin_due() == []
    runs.finish(runs.unfinished(), "ok")
    runs.begin_due()

    schedule.refresh_from_db()
    assert schedule.runs.count() == 1
    assert schedule.next_run_at == schedule.added_at + timedelta(hours=24)


def test_a_tick_is_skipped_while_a_run_is_under_way(runs, schedule):
    assert runs.begin(schedule, "running", is_manual=True)
    assert runs.begin_due() == [schedule]
    assert runs.begin(schedule, "queued", is_manual=True) is None


def test_only_a_run_without_signs_of_life_is_lost(runs, schedule):
    run = runs.begin(schedule, "running", is_manual=False)
    runs.expire_lost()
    assert runs.unfinished().update(leased_until=datetime.now(UTC) - timedelta(seconds=1)) == 1
    runs.expire_lost()

    run.refresh_from_db()
    assert run.status == "lost"
    assert not runs.LEASE.renew(runs.unfinished(pk=run.pk))
    assert runs.begin(schedule, "queued", is_manual=True)
