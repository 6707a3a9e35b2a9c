"""Redis goes away, refuses the password, or loses keys."""

from threading import Event

import pytest

from tests.mockserver.pages import list_page, plain_page
from tests.services.shared_crawl.helpers import (
    PASSWORD,
    held,
    paths_given,
    wait_for,
)
from topkcrawl.crawl.redis.run import SharedRun


def test_redis_going_away_ends_the_worker_with_one_line(worker, server, site, run):
    site.pages["/"] = held(list_page(extra="<a href=/more>more</a>"), is_gone := Event())
    only = worker(site.url())
    wait_for(lambda: "/" in site.paths)
    server.process.kill()
    is_gone.set()
    assert only.wait(90) == 1
    (line,) = [line for line in only.said().splitlines() if "Redis" in line]
    assert line.startswith("topkcrawl: error: Redis at 127.0.0.1:")
    assert paths_given(only) == site.paths == ["/"]

    error = run("topkcrawl", "crawl", site.url()).error
    assert "cannot be used" in error and "refused" in error and PASSWORD not in error


def test_a_key_that_redis_loses_fails_the_crawl_and_a_rerun_is_whole(worker, server, site):
    site.pages |= {"/": plain_page("/a", "/b"), "/b": list_page()}
    site.pages["/a"] = held(list_page(), is_lost := Event())
    first = worker(site.url())
    wait_for(lambda: "/a" in site.paths)
    server.delete(*server.keys("topk:crawl:*:pages"))
    is_lost.set()
    assert first.wait(90) == 1
    assert "lost keys of this crawl" in first.said() and "noeviction" in first.said()
    again = worker(site.url())
    assert (again.wait(90), paths_given(again)) == (0, ["/a", "/b"])


@pytest.fixture
def member(server, environment):
    """Joins a run with no crawl around it. Its `failures` are what it would exit with."""
    joined = []

    def member(key):
        failures = []
        joined.append(run := SharedRun(environment["TOPK_REDIS_URL"], key, 600, failures.append))
        run.failures = failures
        run.join({}, is_once=False)
        return run

    yield member
    for run in joined:
        run.leave(has_failed=False, is_final=True)


def with_every_part(member, key):
    live, dead = member(key), member(key)
    live.ask("add", [{"priority": 0, "request": name, "mark": name} for name in "abcd"])
    for run in (live, dead):
        run.ask("take", {"held": 0, "has_suspect": False})
    dead.leave(has_failed=True, is_final=False)
    return live


def test_whichever_key_is_lost_every_worker_fails_and_none_resumes_the_rest(member, server, caplog):
    with_every_part(member, "all")
    parts = [key.rpartition(":")[2] for key in server.keys("all:*")]
    assert len(parts) == 8
    for lost in [*([part] for part in parts), ["pages", "queue", "suspects", "leases"]]:
        for is_unattended in (False, True):
            key = f"{'-'.join(lost)}-{is_unattended}"
            old = [with_every_part(member, key), member(key)]
            assert server.delete(*(f"{key}:{old[0].name}:{part}" for part in lost)) == len(lost)
            if not is_unattended:
                old[0].ask("finish_if_done")
            caplog.clear()
            new = member(key)
            assert ("starting afresh" in caplog.text) == is_unattended
            assert (new.name, new.queued, new.failures) == (new.worker, 0, [])
            for run in old:
                run.ask("beat")
                assert not run.is_over and "lost keys" in run.failures[0]
            assert not server.keys(f"{key}:{old[0].name}:*")


def test_a_live_worker_restores_the_key_that_names_its_run(member, server):
    first = with_every_part(member, "crawl")
    server.delete("crawl")
    first.ask("beat")
    assert (member("crawl").name, first.failures) == (first.name, [])
    assert server.ttl("crawl") > 0


def test_an_older_snapshot_fails_the_worker_and_can_be_resumed(member, server):
    first = with_every_part(member, "crawl")
    keys = server.keys("crawl:*")
    for key in keys:
        server.copy(key, f"saved:{key}")
    first.ask("take", {"held": 0, "has_suspect": False})
    for key in keys:
        server.rename(f"saved:{key}", key)
    first.ask("finish_if_done")
    assert "older state" in first.failures[0]
    assert member("crawl").queued == 3


def test_a_run_that_the_last_release_left_is_resumed(member, server):
    first = with_every_part(member, "crawl")
    first.leave(has_failed=False, is_final=False)
    server.hdel(f"crawl:{first.name}:state", "parts", "steps")
    second = member("crawl")
    assert (second.name, second.queued, second.failures) == (first.name, 4, [])


def test_a_wrong_password_is_named_and_leaves_the_output_alone(
    server, site, environment, run, tmp_path
):
    (tmp_path / "lists.jsonl").write_text("{}\n")
    wrong = {"TOPK_REDIS_URL": environment["TOPK_REDIS_URL"].replace(PASSWORD, PASSWORD * 2)}
    error = run("topkcrawl", "crawl", site.url(), "-O", "lists.jsonl", env=wrong).error
    assert "cannot be used" in error and "password" in error and PASSWORD not in error
    assert (site.requests, (tmp_path / "lists.jsonl").read_text()) == ([], "{}\n")
