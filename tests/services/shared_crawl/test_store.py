"""A shared crawl with a store in PostgreSQL."""

import time
from threading import Event

import psycopg

from tests.helpers.commands import crawl_options
from tests.mockserver import Reply, paged
from tests.mockserver.pages import list_page
from tests.services.shared_crawl.helpers import (
    QUICK,
    held,
    stored,
    wait_for,
)


def test_a_worker_that_got_only_failures_neither_fails_nor_marks_lists_stale(
    worker, server, site, environment, postgresql_url, run
):
    environment["TOPK_DATABASE_URL"] = postgresql_url
    site.pages |= {"/unlinked": list_page(), "/broken": Reply(status=403)}
    site.pages["/"] = held(list_page(paged.CITIES[:5]), is_late := Event())
    starts = f"{site.url()},{site.url('/broken')}"
    first = worker(starts, CONCURRENT_REQUESTS=1)
    wait_for(lambda: "/" in site.paths)
    assert run("topkcrawl", "extract", site.url("/unlinked"), *crawl_options(**QUICK)).printed
    with psycopg.connect(postgresql_url) as connection:
        connection.execute("UPDATE store_storedlist SET confirmed_at = now() - interval '1 day'")

    late = worker(starts)
    wait_for(lambda: "/broken" in site.paths)
    time.sleep(1)
    assert late.poll() is None  # the first still holds a page
    is_late.set()
    assert (first.wait(90), late.wait(90)) == (0, 0)
    assert "0 pages" in late.said() and "/broken: HTTP 403" in late.said()
    assert stored(postgresql_url) == {"/": False, "/unlinked": False}


def test_a_page_stays_leased_until_the_store_has_its_list(
    worker, server, site, environment, postgresql_server, postgresql_url
):
    environment["TOPK_DATABASE_URL"], name = postgresql_url, postgresql_url.rpartition("/")[2]
    site.pages["/"] = held(list_page(), is_down := Event())
    only = worker(site.url())
    wait_for(lambda: site.paths)
    with psycopg.connect(f"{postgresql_server}/postgres", autocommit=True) as admin:
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        admin.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s", [name]
        )
        is_down.set()
        wait_for(lambda: "waiting for the store" in only.said())
        time.sleep(0.6)
        assert server.keys("topk:crawl:*:leases")
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert only.wait(90) == 0
    assert stored(postgresql_url) == {"/": False}
