"""A worker that is killed or stopped loses no page."""

import json
import time
from threading import Event

from tests.helpers.outputs import records_in
from tests.mockserver import paged
from tests.mockserver.pages import list_page, plain_page
from tests.services.shared_crawl.helpers import (
    SLIDES,
    held,
    kill_tree,
    paths_given,
    wait_for,
)


def test_a_list_under_way_outlives_its_worker_and_a_dead_crawl_is_resumed(worker, server, site):
    site.pages |= paged.series(SLIDES) | {"/": plain_page("/done", SLIDES[1]), "/done": list_page()}
    site.pages[SLIDES[3]] = held(site.pages[SLIDES[3]], is_dead := Event())
    first = worker(site.url(), depth=1)
    wait_for(lambda: SLIDES[3] in site.paths and first.lists())
    (leases,) = server.keys("topk:crawl:*:leases")
    wait_for(lambda: server.hlen(leases) == 1)
    kill_tree(first)
    is_dead.set()
    assert all(server.ttl(key) != -1 for key in server.scan_iter())
    (request,) = server.hvals(leases.replace("leases", "pages"))
    assert json.loads(request)[0]["url"] == site.url(SLIDES[1])

    second = worker(site.url(), depth=1)
    assert second.wait(90) == 0
    assert (paths_given(first), paths_given(second)) == (["/done"], [SLIDES[0]])
    assert [item["name"] for item in second.lists()[0]["items"]] == paged.CITIES
    assert (site.paths.count("/"), site.paths.count("/done")) == (1, 1)


def test_a_resumed_crawl_does_not_replace_its_earlier_lists(worker, server, site, tmp_path):
    site.pages = {"/": plain_page("/done", "/late"), "/done": list_page()}
    site.pages["/late"] = held(list_page(), is_dead := Event())
    first = worker(site.url(), "same.jsonl")
    wait_for(lambda: "/late" in site.paths and first.lists())
    (leases,) = server.keys("topk:crawl:*:leases")
    wait_for(lambda: server.hlen(leases) == 1)
    kill_tree(first)
    is_dead.set()

    assert worker(site.url(), "same.jsonl").wait(90) == 1
    assert paths_given(first) == ["/done"]
    assert [row["url"] for row in records_in(tmp_path / "same.partial.jsonl")] == [
        site.url("/late")
    ]
    assert worker(site.url(), "same.jsonl").wait(90) == 0
    assert paths_given(first) == ["/done", "/late"]


def test_a_page_that_kills_three_workers_is_given_up_alone(worker, site):
    site.pages["/"] = plain_page("/deadly", "/bystander")
    site.pages["/deadly"] = site.hang
    site.pages["/bystander"] = held(list_page(), deaths_are_over := Event())
    for deaths in range(3):
        victim = worker(site.url(), TOPK_REDIS_LEASE=1)
        wait_for(lambda: site.paths.count("/deadly") > deaths and "/bystander" in site.paths)  # noqa: B023
        kill_tree(victim)
        time.sleep(1.2)  # its lease, or the next worker would find only the bystander to take
    deaths_are_over.set()
    last = worker(site.url())
    assert last.wait(90) == 0
    assert "Skipped: 1 killed_workers" in last.said()
    assert (paths_given(last), site.paths.count("/deadly")) == (["/bystander"], 3)


def test_a_worker_that_is_stopped_hands_back_what_waits_its_turn(worker, server, site):
    site.pages |= {"/": plain_page("/a", "/b"), "/a": list_page(), "/b": list_page()}
    site.pages["/"] = held(site.pages["/"], is_held := Event())
    first = worker(site.url(), TOPK_REDIS_LEASE=600)
    wait_for(lambda: site.paths)
    # As if a worker elsewhere had been told to wait.
    server.hset("topk:host:127.0.0.1", "next", (server.time()[0] + 100) * 1000)
    is_held.set()
    (pages,) = server.keys("topk:crawl:*:pages")
    wait_for(lambda: server.hlen(pages) == server.hlen(pages[:-5] + "leases") == 2)
    first.terminate()
    first.wait(60)
    assert site.paths == ["/"]
    server.delete("topk:host:127.0.0.1")
    second = worker(site.url())
    assert second.wait(90) == 0
    assert "Resuming" in second.said() and "silent" not in second.said()
    assert (paths_given(second), site.paths.count("/")) == (["/a", "/b"], 1)
