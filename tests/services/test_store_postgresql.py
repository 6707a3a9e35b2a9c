import psycopg
import pytest

from tests.extraction.pages import TREES
from tests.store import scenarios


@pytest.fixture
def analyst(run, postgresql_url, tmp_path):
    return scenarios.Analyst(run, postgresql_url, tmp_path)


def test_good_error_good_then_a_change(analyst, site):
    scenarios.good_error_good_then_a_change(analyst, site)
    assert analyst("prune", "--older-than", "0s").stdout == "Dropped 1 old version\n"


def test_crawls_at_once(analyst, site):
    scenarios.crawls_at_once(analyst, site)


def test_a_dropped_connection_loses_no_list(analyst, site, postgresql_url):
    def drop_connections():
        with psycopg.connect(postgresql_url) as connection:
            connection.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
                " WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )
        return scenarios.trees(TREES)

    site.pages["/"] = drop_connections
    assert analyst.crawl(site.url()).status == 0
    assert len(analyst.lists()) == 1


def test_a_missing_database_is_one_line(analyst):
    analyst.env["TOPK_DATABASE_URL"] += "_missing"
    assert "does not exist" in analyst("changes").error


def test_a_bad_day_leaves_the_good_versions(analyst, site):
    scenarios.a_bad_day(analyst, site)


def test_a_nul_costs_that_character_alone(analyst):
    scenarios.nul_characters(analyst)


def test_a_mend_and_a_shrinking_list(analyst, site):
    scenarios.a_mend_and_a_shrinking_list(analyst, site)


def test_a_removed_clients_list_is_withdrawn_and_then_deleted(analyst, site):
    site.pages["/"] = scenarios.trees(TREES)
    analyst(
        "client", "add", "--name", "Post", "--kind", "news", "--area", "Pune", "--url", site.url()
    )
    analyst.env["TOPK_RENDER"] = "never"
    assert "0 entries, 1 top-k list" in analyst("client", "poll").stdout
    analyst("client", "remove", "Post")
    assert analyst.lists() == []
    analyst.crawl(site.url())
    assert len(analyst.lists()) == 1
    assert "Removed 1 list" in analyst("remove", site.url()).stdout
    assert "no list at" in analyst("remove", site.url()).error
