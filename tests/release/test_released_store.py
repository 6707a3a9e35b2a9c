import gzip

import pytest

from tests.portal.helpers.running import Person
from tests.release import stores
from tests.release.pinned import FIXTURES, OLDER_ARE_SLOW, OPERATOR, SECOND, logged_in


@pytest.fixture(params=OLDER_ARE_SLOW)
def released(request, run, environment, site, tmp_path):
    path = tmp_path / "topk.sqlite3"
    path.write_bytes(gzip.decompress((FIXTURES / request.param / "sqlite.db.gz").read_bytes()))
    return stores.ReleasedStore(request.param, f"sqlite:///{path}", run, environment, site)


@pytest.mark.slow
def test_commands_print_the_same(released):
    stores.commands_print_the_same(released)


@pytest.mark.slow
def test_the_portal_answers_the_same(released):
    stores.the_portal_answers_the_same(released)


@pytest.mark.slow
def test_its_lists_are_browsed_by_topic_and_place(released):
    with released.portal() as (root, _):
        found = Person(root).get("/search.json", params={"place": "india-in"}).json()
    assert found["lists"] and found["topic"]["choices"]


@pytest.mark.slow
def test_kept_pages_are_renewed_and_read_after_a_304(released):
    stores.kept_pages_are_renewed_and_read_after_a_304(released)


@pytest.mark.slow
def test_its_lists_and_schedules_go_on(released):
    stores.its_lists_and_schedules_go_on(released)


@pytest.mark.slow
def test_the_operators_page_shows_a_schedule_that_has_never_run(released):
    with released.portal() as (root, _):
        page = logged_in(root, OPERATOR).get("/operator").text
    assert "weekly" in page and "पुणे forum" in page


@pytest.mark.slow
@pytest.mark.parametrize("released", [SECOND], indirect=True)
def test_its_merges_are_undone_and_its_alerts_and_mends_go_on(released):
    stores.its_false_merges_are_undone(released)
    stores.an_alert_sends_only_what_was_waiting(released)
    stores.a_mended_client_stays_mended(released)


@pytest.mark.slow
def test_a_kept_response_is_the_baseline(released):
    stores.a_kept_response_is_the_baseline(released)
