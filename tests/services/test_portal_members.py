"""The queries of accounts, Following and the digest that differ most between databases."""

import psycopg
import pytest

from tests.portal.following.test_following import item_page, told
from tests.portal.helpers.running import PASSWORD, PUNE, Person, portal, printed, seeded
from tests.portal.helpers.seed_following import happen

pytestmark = pytest.mark.slow


def test_a_member_follows_gets_a_digest_and_leaves_on_postgresql(tmp_path, postgresql_url):
    settings = {"TOPK_DATABASE_URL": postgresql_url, "TOPK_ALERT_INTERVAL": "1"}
    environment = seeded(tmp_path, "tests.portal.helpers.seed_following", **settings)
    with portal(environment, "--no-bots") as (root, log):
        Person(root).sign_up("Zoë", email="zoe@example.com")
        (member := Person(root, PUNE)).log_in("ZOË")
        member.post(printed(log, r"/verify/\S+"))
        for path in ("/lists/2", "/clients/1", item_page(root, 1, "Elm")):
            member.post(f"{path}/follow")
        updates = told(member) + told(member, "/following.json?page=2")
        assert len(updates) == 21 and ["Elm fell from 4 to 5"] in updates
        assert "is on" in member.post("/digest").text
        happen(environment, ("read_mall", "Pune Mall", [["Kites", {}]]))
        with psycopg.connect(postgresql_url) as store:
            store.execute("UPDATE portal_member SET digest_due_at = '2020-01-01'")
        printed(log, "Kites is a new offer")
        assert "is deleted" in member.post("/account/delete", password=PASSWORD).text
