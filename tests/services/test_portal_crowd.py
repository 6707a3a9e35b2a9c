"""Many visitors at once, on PostgreSQL."""

import socket
from contextlib import ExitStack
from urllib.parse import urlsplit

import psycopg
import pytest

from tests.helpers import ROOT
from tests.portal.helpers.running import Person, portal

CONNECTIONS = "SELECT pid FROM pg_stat_activity WHERE datname = current_database()"
SESSIONS = "SELECT sessions FROM pg_stat_database WHERE datname = current_database()"


@pytest.fixture
def admin(run, environment, postgresql_url):
    environment["TOPK_DATABASE_URL"] = postgresql_url
    environment["TOPK_ALERT_INTERVAL"] = "3600"  # a round borrows connections of its own
    assert run("python", "-m", "tests.portal.helpers.seed", cwd=ROOT).status == 0
    with psycopg.connect(postgresql_url, autocommit=True) as connection:
        yield connection


def search(root, visitors, *, stay=True):
    """All ask before any is listened to. Returns the answers."""
    with ExitStack() as at_end:
        address = ("127.0.0.1", urlsplit(root).port)
        crowd = [
            at_end.enter_context(socket.create_connection(address, 120)) for _ in range(visitors)
        ]
        for visitor in crowd:
            visitor.sendall(b"GET /search?q=trees HTTP/1.0\r\nHost: localhost\r\n\r\n")
        return [visitor.makefile("rb").read() for visitor in crowd if stay]


def are_good(answers):
    return {(answer.split()[1], b"Top Trees" in answer) for answer in answers} == {(b"200", True)}


def test_600_searches_at_once_share_a_few_connections(admin, environment):
    (before,) = admin.execute(SESSIONS).fetchone()
    with portal(environment, "--no-bots") as (root, _):
        search(root, 200, stay=False)
        assert are_good(search(root, 600))
        assert len(admin.execute(CONNECTIONS).fetchall()) <= 1 + 8
    assert admin.execute(SESSIONS).fetchone()[0] - before < 15


def test_a_small_allowance_is_mostly_left_to_the_bots(admin, environment, postgresql_url):
    name = postgresql_url.rpartition("/")[2]
    admin.execute(f"CREATE ROLE {name} LOGIN CONNECTION LIMIT 8 IN ROLE topk")
    environment["TOPK_DATABASE_URL"] = postgresql_url.replace("topk@", f"{name}@")
    with portal(environment, "--no-bots") as (root, _):
        assert are_good(search(root, 100))
        assert len(admin.execute(f"{CONNECTIONS} AND usename = %s", [name]).fetchall()) == 2


def test_connections_that_the_server_dropped_cost_no_visitor_a_page(admin, environment):
    with portal(environment, "--no-bots") as (root, _):
        assert are_good(search(root, 30))
        others = f"{CONNECTIONS} AND pid != pg_backend_pid()"
        admin.execute(f"SELECT pg_terminate_backend(pid, 10000) FROM ({others}) AS others")
        assert are_good(search(root, 30))
        assert Person(root).get("/healthz").ok
