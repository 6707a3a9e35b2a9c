"""Workers share a crawl, keep one pace, and give each list once."""

import time
from itertools import pairwise
from threading import Event

from tests.mockserver import Reply, paged
from tests.mockserver.pages import in_turn, list_page, plain_page, redirect
from tests.services.shared_crawl.helpers import (
    SLIDES,
    held,
    kill_tree,
    paths_given,
    wait_for,
)


def test_two_workers_keep_one_pace_give_each_list_once_and_a_rerun_starts_afresh(
    worker, server, site
):
    singles = [f"/list{number}" for number in range(10)]
    site.pages |= dict.fromkeys(singles, list_page()) | paged.series(SLIDES)
    site.pages["/"] = held(plain_page(*SLIDES[::-1], *singles, "/moved"), both_there := Event())
    site.pages["/moved"] = redirect("/list0")
    busy = Reply(status=429, headers={"Retry-After": 2})
    site.pages["/list3"] = in_turn(busy, list_page())
    site.pages["/robots.txt"] = Reply("User-agent: *\nCrawl-delay: 0.3", "text/plain")
    workers = [worker(site.url(), depth=1) for _ in range(2)]
    wait_for(lambda: server.workers() == 2)
    both_there.set()
    assert [one.wait(90) for one in workers] == [0, 0]
    assert paths_given(*workers) == sorted([SLIDES[0], *singles])
    assert all(one.lists() for one in workers)
    assert sorted(len(row["items"]) for one in workers for row in one.lists()) == [5] * 10 + [12]
    assert [site.paths.count(path) for path in ("/", "/list0", "/list3")] == [1, 1, 2]

    # On a busy machine a request may arrive late, which shortens the gap after it.
    times = [seen.at for seen in site.requests[2:]]
    gaps = [later - earlier for earlier, later in pairwise(times)]
    assert sum(gap > 0.2 for gap in gaps) >= 0.8 * len(gaps), gaps
    refused_at = next(seen.at for seen in site.requests if seen.path == "/list3")
    assert not [at for at in times if 0.8 < at - refused_at < 1.95]

    assert not server.keys("topk:crawl:*")
    assert all(server.ttl(key) != -1 for key in server.scan_iter())
    del site.pages["/robots.txt"]
    again = worker(site.url(), depth=1)
    assert again.wait(90) == 0
    assert paths_given(again) == paths_given(*workers)


def test_a_ring_of_slides_gives_one_list_and_a_limit_ends_a_crawl_for_good(worker, server, site):
    def ring(paths, at):
        return paged.link(paths[at - 1], "Previous") + paged.link(paths[(at + 1) % 4], "Next")

    site.pages |= paged.series(SLIDES, ring)
    site.pages["/"] = held(plain_page(*SLIDES), both_there := Event())
    workers = [worker(site.url(), depth=1, DOWNLOAD_DELAY=0.1) for _ in range(2)]
    wait_for(lambda: server.workers() == 2)
    both_there.set()
    assert [one.wait(90) for one in workers] == [0, 0]
    assert [len(row["items"]) for one in workers for row in one.lists()] == [12]

    site.requests.clear()
    limited = worker(site.url(), DOWNLOAD_DELAY=60, ROBOTSTXT_OBEY=0, CLOSESPIDER_TIMEOUT=1)
    assert limited.wait(25) == 0
    assert len(site.paths) <= 1 and not server.keys("topk:crawl:*")


def test_a_worker_with_other_settings_is_refused_until_the_others_have_gone(worker, server, site):
    site.pages |= {"/": plain_page("/late"), "/late": held(list_page(), may_end := Event())}
    first = worker(site.url(), TOPK_MIN_CONFIDENCE=0.9)
    wait_for(lambda: "/late" in site.paths)
    other = worker(site.url(), TOPK_PARTIAL=1)
    assert other.wait(90) == 1
    assert "another TOPK_MIN_CONFIDENCE and TOPK_PARTIAL." in other.said()
    assert (server.workers(), site.paths) == (1, ["/", "/late"])

    kill_tree(first)
    may_end.set()
    (workers,) = server.keys("topk:crawl:*:workers")
    wait_for(lambda: not server.zcount(workers, time.time() * 1000, "+inf"))
    heir = worker(site.url(), TOPK_PARTIAL=1)
    assert (heir.wait(90), paths_given(heir)) == (0, ["/late"])


def test_a_host_that_asked_one_worker_for_too_long_a_wait_is_spared_by_the_next(worker, site):
    site.pages["/"] = Reply(status=429, headers={"Retry-After": 600})
    worker(site.url()).wait(90)
    other = worker(site.url("/other"))
    assert other.wait(90) == 1
    assert "past TOPK_MAX_RETRY_AFTER" in other.said()
    assert [seen.path for seen in site.requests] == ["/robots.txt", "/"]
