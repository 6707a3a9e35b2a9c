from datetime import UTC, datetime, timedelta


def test_a_row_has_one_holder_until_its_lease_is_released_or_runs_out(store):
    from topkcrawl.alerts.models import Alert
    from topkcrawl.store.lease import Lease

    Alert.objects.create(name="news", added_at=datetime.now(UTC))
    rows, lease = Alert.objects.all(), Lease("leased_until", timedelta(minutes=1))

    assert lease.take(rows, error="first") and not lease.take(rows, error="second")
    assert lease.held(rows).get().error == "first" and not lease.free(rows)
    assert lease.release(rows) and not lease.held(rows) and lease.take(rows)

    rows.update(leased_until=datetime.now(UTC) - timedelta(seconds=1))
    assert not lease.held(rows) and lease.take(rows)
