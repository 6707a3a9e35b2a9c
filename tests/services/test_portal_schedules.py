# ruff: noqa: F811 (the fixtures are imported)
"""Lists and schedules from the browser, on PostgreSQL and with a daemon beside the portal."""

import pytest

from tests.helpers.waiting import wait_for
from tests.mockserver.pages import CITIES, list_page, redirect
from tests.portal.helpers.running import portal
from tests.portal.operator.test_schedules import PAGE, USUAL, environment_in, named, operator_of
from tests.services.test_daemon import BIN, start  # noqa: F401

pytestmark = pytest.mark.slow

NAME = "Die 5 größten Städte"


def last_run(boss, name, after=None):
    wait_for(lambda: named(boss, name)["last_run"] not in (None, after))
    return named(boss, name)["last_run"]


def test_the_daemon_runs_them_once_and_guarded_until_the_portal_takes_over(
    tmp_path, postgresql_url, start, new_site
):
    site, private = new_site(), new_site(host="127.0.0.2")
    site.pages |= {"/list": list_page(title=NAME), "/moved": redirect(private.url())}
    environment = environment_in(tmp_path, TOPK_DATABASE_URL=postgresql_url)
    daemon = start(BIN / "topkcrawl", "daemon", "--port", "0", env=environment)
    with portal(environment) as (root, _):
        boss = operator_of(root)
        reading = boss.post("/operator/lists", url=site.url("/list")).url
        wait_for(lambda: boss.get(f"{reading}.json").json()["state"] != "reading")
        assert CITIES[0] in boss.get(reading).text
        wait_for(lambda: "Ready" in daemon.said())

        site.requests.clear()
        hook = f"json://{site.root.partition('//')[2]}/hook"
        assert "with an alert" in boss.post(reading, action="watch", every=3600, to=hook).text
        first = last_run(boss, NAME)
        assert (first["status"], first["lists"]) == ("ok", 1)
        assert first["node"] in daemon.said()
        boss.post(PAGE, name="moved", start=site.url("/moved"), **USUAL)
        assert "not a public address" in last_run(boss, "moved")["error"]
        assert [seen.path for seen in site.requests].count("/list") == 1
        assert not private.requests

        daemon.terminate()
        daemon.wait(60)
        schedule = f"{PAGE}/{named(boss, NAME)['id']}"
        boss.post(schedule, action="run")
        second = last_run(boss, NAME, after=first)
        assert (second["status"], second["node"]) == ("ok", None)
        assert NAME in boss.get("/operator").text
        for action, words in (("pause", "Paused"), ("resume", "Resumed"), ("remove", "Removed")):
            assert f"{words} “{NAME}”" in boss.post(schedule, action=action).text
