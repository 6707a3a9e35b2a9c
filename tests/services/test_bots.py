# ruff: noqa: F811 (the fixtures are imported)
import sys
import time

import pytest

from tests.local.clients.sites import STORIES, Operator, paper
from tests.mockserver import Reply
from tests.services.test_daemon import are_gone, daemon, start, wait_for  # noqa: F401

PING = """
import os
from topkcrawl.store.database import open_store
open_store(os.environ["TOPK_DATABASE_URL"])
from topkcrawl.local.clients import claims, registry
claims.request_poll(registry.client_named("Courier"))
"""
LATER = [*STORIES[1:], "Market moves to the square"]


def bots_of(process):
    return [child for child in process.children() if "topkcrawl.local.bots.bot" in child.cmdline()]


@pytest.fixture
def operator(run, environment):
    environment["TOPK_RENDER"] = "never"
    return Operator(run)


def test_the_daemon_follows_a_site_and_replaces_a_lost_bot(daemon, operator, site, environment):
    environment |= {"TOPK_POLL_MIN_INTERVAL": "1", "TOPK_POLL_MAX_INTERVAL": "2"}
    site.pages["/"] = paper()
    process = daemon("--port", "0")
    operator.add("Courier", site.url())
    wait_for(lambda: "Courier: 4 new" in process.said())
    (bot,) = bots_of(process)
    bot.kill()
    site.pages["/"] = paper(LATER)
    wait_for(lambda: "Courier: 1 new, 0 edited, 1 retired" in process.said())
    assert sorted(operator.titles()) == sorted(LATER)
    bots = bots_of(process)
    process.kill()
    wait_for(lambda: are_gone(bots))


def test_a_ping_on_postgresql(daemon, operator, run, new_site, environment, postgresql_url):
    environment |= {"TOPK_DATABASE_URL": postgresql_url, "TOPK_POLL_MIN_INTERVAL": "3600"}
    site, slow = new_site(), new_site()
    site.pages["/"], slow.pages["/"] = paper([*STORIES, "Odd \0 bytes in the town news"]), slow.hang
    operator.add("Slow", slow.url())
    operator.add("Courier", site.url())
    process = daemon("--port", "0")
    wait_for(lambda: "Courier: 5 new" in process.said())
    site.pages["/"] = paper(LATER)
    assert run("python", "-c", PING).status == 0
    wait_for(lambda: "Courier: 1 new, 0 edited, 2 retired" in process.said())
    assert operator("poll", "Courier").stdout == "Courier: 0 new, 0 edited, 0 retired; 4 entries\n"
    assert operator("list", "--json").printed[0]["health"] == "ok"
    changes = operator("changes", "--json", "--client", "courier", "--area", "Pune").printed
    assert [c["kind"] for c in changes if not c["first_reading"]] == ["new", "retired", "retired"]
    assert "exists" in operator("edit", "Slow", "--name", "courier").stderr
    assert operator("edit", "Slow", "--area", "Lyon").status == 0
    assert "2 retired entries" in run("topkcrawl", "prune", "--older-than", "0s").stdout
    assert operator("remove", "Slow").status == 0
    bots = bots_of(process)
    process.terminate()
    assert process.wait(60) == 0
    assert bots
    assert are_gone(bots)


def test_two_rounds_at_once_take_turns(start, operator, site):
    spans = []

    def slowly():
        began = time.monotonic()
        time.sleep(3)
        spans.append((began, time.monotonic()))
        return paper()

    site.pages["/"] = slowly
    operator.add("Courier", site.url())
    command = (sys.executable, "-m", "topkcrawl", "client", "poll")
    rounds = [start(*command), start(*command)]
    assert [process.wait(120) for process in rounds] == [0, 0]
    assert spans[0][1] <= spans[1][0]
    assert sorted(process.said().split()[1] for process in rounds) == ["0", "4"]


def test_a_ping_reads_robots_txt_anew(daemon, operator, run, site, environment, tmp_path):
    environment["TOPK_DATABASE_URL"] = f"sqlite:///{tmp_path}/store.db"
    environment["TOPK_POLL_MIN_INTERVAL"] = "3600"
    site.pages = {"/": paper(), "/robots.txt": Reply("User-agent: *\nDisallow: /", "text/plain")}
    operator.add("Courier", site.url())
    process = daemon("--port", "0")
    wait_for(lambda: "forbidden by robots.txt" in process.said())
    del site.pages["/robots.txt"]
    assert run("python", "-c", PING).status == 0
    wait_for(lambda: "Courier: 4 new" in process.said())
