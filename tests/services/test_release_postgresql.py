import gzip

import psycopg
import pytest

from tests.release import stores
from tests.release.pinned import FIXTURES


@pytest.fixture
def released(run, environment, site, postgresql_url):
    with psycopg.connect(postgresql_url) as connection:
        connection.execute(gzip.decompress((FIXTURES / "postgresql.sql.gz").read_bytes()))
    return stores.ReleasedStore("postgresql", postgresql_url, run, environment, site)


def test_commands_print_the_same(released):
    stores.commands_print_the_same(released)


def test_the_portal_answers_the_same(released):
    stores.the_portal_answers_the_same(released)


def test_kept_pages_are_read_after_a_304(released):
    stores.kept_pages_are_read_after_a_304(released)


def test_its_lists_and_schedules_go_on(released):
    stores.its_lists_and_schedules_go_on(released)
