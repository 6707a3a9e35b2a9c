import gzip

import psycopg
import pytest

from tests.release import stores
from tests.release.pinned import FIXTURES, RELEASES, SECOND


@pytest.fixture(params=RELEASES)
def released(request, run, environment, site, postgresql_url):
    dump = FIXTURES / request.param / "postgresql.sql.gz"
    with psycopg.connect(postgresql_url) as connection:
        connection.execute(gzip.decompress(dump.read_bytes()))
    return stores.ReleasedStore(request.param, postgresql_url, run, environment, site)


def test_commands_print_the_same(released):
    stores.commands_print_the_same(released)


def test_the_portal_answers_the_same(released):
    stores.the_portal_answers_the_same(released)


def test_kept_pages_are_renewed_and_read_after_a_304(released):
    stores.kept_pages_are_renewed_and_read_after_a_304(released)


def test_its_lists_and_schedules_go_on(released):
    stores.its_lists_and_schedules_go_on(released)


@pytest.mark.parametrize("released", [SECOND], indirect=True)
def test_its_merges_are_undone_and_its_alerts_and_mends_go_on(released):
    stores.its_false_merges_are_undone(released)
    stores.an_alert_sends_only_what_was_waiting(released)
    stores.a_mended_client_stays_mended(released)


@pytest.mark.parametrize("released", [SECOND], indirect=True)
def test_a_kept_response_is_the_baseline(released):
    stores.a_kept_response_is_the_baseline(released)
