import psycopg
import pytest

from tests.helpers.waiting import wait_for
from tests.mockserver.faults import Held, distinct_lists
from tests.store import scenarios


def versions_in(url):
    with psycopg.connect(url) as connection:
        return connection.execute("SELECT count(*) FROM store_version").fetchone()[0]


@pytest.fixture
def crawl_in_outage(site, start_crawl, postgresql, postgresql_url):
    """The server stops before the second list, and the crawl is waiting for the fourth."""
    site.pages = distinct_lists(4)
    second, last = Held(site.pages["/list/1"]), Held(site.pages["/list/3"])
    site.pages |= {"/list/1": second, "/list/3": last}
    site.pages["/list/2"] = lambda html=site.pages["/list/2"]: second.released.wait(180) and html
    running = start_crawl(*map(site.url, site.pages), TOPK_DATABASE_URL=postgresql_url)
    second.wait()
    wait_for(lambda: versions_in(postgresql_url))
    postgresql.stop()
    second.release()
    running.wait_for("Lists are waiting for the store")
    return running, last


def test_a_store_that_goes_away_is_reported_with_what_it_lacks(
    crawl_in_outage, postgresql, postgresql_url
):
    running, last = crawl_in_outage
    last.release()
    result = running.finish()

    assert (result.status, len(result.printed)) == (1, 4)
    assert "Stored 1 list\nMissing from the store: 3 lists (" in result.stderr
    assert "error: lists are missing from the store" in result.stderr.splitlines()[-1]
    postgresql.start()
    assert versions_in(postgresql_url) == 1


def test_a_store_that_comes_back_gets_every_list(crawl_in_outage, postgresql, postgresql_url):
    running, last = crawl_in_outage
    postgresql.start()
    last.release()
    result = running.finish()

    assert (result.status, versions_in(postgresql_url)) == (0, 4)
    assert "Stored 4 lists" in result.stderr


def test_a_kill_then_a_rerun(run, site, start_crawl, postgresql_url, tmp_path):
    analyst = scenarios.Analyst(run, postgresql_url, tmp_path)
    scenarios.a_kill_then_a_rerun(analyst, site, start_crawl)
    assert versions_in(postgresql_url) == 21
