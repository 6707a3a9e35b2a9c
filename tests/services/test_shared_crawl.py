"""Several workers on one crawl, with a real Redis, PostgreSQL and Scrapyd."""

import json
import sys
import time
from contextlib import suppress
from functools import partial
from itertools import pairwise
from pathlib import Path
from threading import Event

import psutil
import psycopg
import pytest
import redis
import requests

from tests.mockserver import Reply, paged
from tests.mockserver.pages import in_turn, list_page, plain_page, redirect
from tests.services import waiting
from tests.services.waiting import free_port
from topkcrawl.crawl.redis.run import SharedRun

BIN = Path(sys.executable).parent
PASSWORD = "hunter2"
QUICK = {"TOPK_RENDER": "never", "DOWNLOAD_DELAY": 0, "AUTOTHROTTLE_ENABLED": 0, "TOPK_WORKERS": 1}
SLIDES = [f"/best/{number}" for number in (1, 2, 3, 4)]

wait_for = partial(waiting.wait_for, seconds=90, despite=[redis.ConnectionError])


def options(**given):
    pairs = (("-s" if name.isupper() else "-a", f"{name}={given[name]}") for name in given)
    return [part for pair in pairs for part in pair]


def kill(process):
    for member in [process, *process.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            member.kill()


def held(page, until):
    """A page that is answered only once the event is set."""
    return lambda: until.wait(90) and page


def lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []


def stored(url):
    """The path of each list in the store, and whether it is stale."""
    with psycopg.connect(url) as connection:
        rows = connection.execute("SELECT url, stale_since FROM store_storedlist").fetchall()
    return {"/" + url.split("/", 3)[3]: bool(stale_since) for url, stale_since in rows}


@pytest.fixture
def start(tmp_path, environment):
    """Starts a program in the background; its `said()` is its output so far."""
    started = []

    def start(*command, cwd=tmp_path):
        log = tmp_path / f"program{len(started)}.log"
        with log.open("wb") as file:
            process = psutil.Popen(
                list(map(str, command)), cwd=cwd, env=environment, stdout=file, stderr=file
            )
        process.said = log.read_text
        started.append(process)
        return process

    yield start
    for process in started:
        with suppress(psutil.NoSuchProcess):
            kill(process)
        process.wait(60)
    for process in started:
        assert "Traceback" not in process.said() and PASSWORD not in process.said(), process.said()


@pytest.fixture
def server(start, environment):
    """A Redis, which the environment names."""
    port = free_port()
    flags = ("--bind", "127.0.0.1", "--port", port, "--save", "", "--requirepass", PASSWORD)
    client = redis.Redis("127.0.0.1", port, password=PASSWORD, decode_responses=True, retry=None)
    client.process = start("redis-server", *flags)
    wait_for(client.ping)
    client.workers = lambda: sum(map(client.zcard, client.keys("topk:crawl:*:workers")))
    environment["TOPK_REDIS_URL"] = f"redis://:{PASSWORD}@127.0.0.1:{port}/0"
    environment["TOPK_REDIS_LEASE"] = "3"
    return client


@pytest.fixture
def worker(start, server, tmp_path):
    outputs = []

    def worker(url, name=None, **given):
        outputs.append(output := tmp_path / (name or f"lists{len(outputs)}.jsonl"))
        arguments = options(start=url, **QUICK | given)
        process = start(BIN / "topkcrawl", "crawl", *arguments, "-O", output)
        process.lists = lambda: lines(output)
        return process

    return worker


def paths_given(*workers):
    return sorted("/" + row["url"].split("/", 3)[3] for one in workers for row in one.lists())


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


def test_a_list_under_way_outlives_its_worker_and_a_dead_crawl_is_resumed(worker, server, site):
    site.pages |= paged.series(SLIDES) | {"/": plain_page("/done", SLIDES[1]), "/done": list_page()}
    site.pages[SLIDES[3]] = held(site.pages[SLIDES[3]], is_dead := Event())
    first = worker(site.url(), depth=1)
    wait_for(lambda: SLIDES[3] in site.paths and first.lists())
    (leases,) = server.keys("topk:crawl:*:leases")
    wait_for(lambda: server.hlen(leases) == 1)
    kill(first)
    is_dead.set()
    assert all(server.ttl(key) != -1 for key in server.scan_iter())
    (request,) = server.hvals(leases.replace("leases", "pages"))
    assert json.loads(request)[0]["url"] == site.url(SLIDES[1])

    second = worker(site.url(), depth=1)
    assert second.wait(90) == 0
    assert (paths_given(first), paths_given(second)) == (["/done"], [SLIDES[0]])
    assert [item["name"] for item in second.lists()[0]["items"]] == paged.CITIES
    assert (site.paths.count("/"), site.paths.count("/done")) == (1, 1)


def test_a_worker_with_other_settings_is_refused_until_the_others_have_gone(worker, server, site):
    site.pages |= {"/": plain_page("/late"), "/late": held(list_page(), may_end := Event())}
    first = worker(site.url(), TOPK_MIN_CONFIDENCE=0.9)
    wait_for(lambda: "/late" in site.paths)
    other = worker(site.url(), TOPK_PARTIAL=1)
    assert other.wait(90) == 1
    assert "another TOPK_MIN_CONFIDENCE and TOPK_PARTIAL." in other.said()
    assert (server.workers(), site.paths) == (1, ["/", "/late"])

    kill(first)
    may_end.set()
    (workers,) = server.keys("topk:crawl:*:workers")
    wait_for(lambda: not server.zcount(workers, time.time() * 1000, "+inf"))
    heir = worker(site.url(), TOPK_PARTIAL=1)
    assert (heir.wait(90), paths_given(heir)) == (0, ["/late"])


def test_a_resumed_crawl_does_not_replace_its_earlier_lists(worker, server, site, tmp_path):
    site.pages = {"/": plain_page("/done", "/late"), "/done": list_page()}
    site.pages["/late"] = held(list_page(), is_dead := Event())
    first = worker(site.url(), "same.jsonl")
    wait_for(lambda: "/late" in site.paths and first.lists())
    (leases,) = server.keys("topk:crawl:*:leases")
    wait_for(lambda: server.hlen(leases) == 1)
    kill(first)
    is_dead.set()

    assert worker(site.url(), "same.jsonl").wait(90) == 1
    assert paths_given(first) == ["/done"]
    assert [row["url"] for row in lines(tmp_path / "same.partial.jsonl")] == [site.url("/late")]
    assert worker(site.url(), "same.jsonl").wait(90) == 0
    assert paths_given(first) == ["/done", "/late"]


def test_a_page_that_kills_three_workers_is_given_up_alone(worker, site):
    site.pages["/"] = plain_page("/deadly", "/bystander")
    site.pages["/deadly"] = site.hang
    site.pages["/bystander"] = held(list_page(), deaths_are_over := Event())
    for deaths in range(3):
        victim = worker(site.url(), TOPK_REDIS_LEASE=1)
        wait_for(lambda: site.paths.count("/deadly") > deaths and "/bystander" in site.paths)  # noqa: B023
        kill(victim)
        time.sleep(1.2)  # its lease, or the next worker would find only the bystander to take
    deaths_are_over.set()
    last = worker(site.url())
    assert last.wait(90) == 0
    assert "Skipped: 1 killed_workers" in last.said()
    assert (paths_given(last), site.paths.count("/deadly")) == (["/bystander"], 3)


def test_a_worker_that_got_only_failures_neither_fails_nor_marks_lists_stale(
    worker, server, site, environment, postgresql_url, run
):
    environment["TOPK_DATABASE_URL"] = postgresql_url
    site.pages |= {"/unlinked": list_page(), "/broken": Reply(status=403)}
    site.pages["/"] = held(list_page(paged.CITIES[:5]), is_late := Event())
    starts = f"{site.url()},{site.url('/broken')}"
    first = worker(starts, CONCURRENT_REQUESTS=1)
    wait_for(lambda: "/" in site.paths)
    assert run("topkcrawl", "extract", site.url("/unlinked"), *options(**QUICK)).printed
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


def test_a_host_that_asked_one_worker_for_too_long_a_wait_is_spared_by_the_next(worker, site):
    site.pages["/"] = Reply(status=429, headers={"Retry-After": 600})
    worker(site.url()).wait(90)
    other = worker(site.url("/other"))
    assert other.wait(90) == 1
    assert "past TOPK_MAX_RETRY_AFTER" in other.said()
    assert [seen.path for seen in site.requests] == ["/robots.txt", "/"]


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


def test_two_scrapyd_nodes_share_a_run_that_outlives_a_killed_job(
    start, server, site, environment, postgresql_url, venv_with_libraries, run, tmp_path
):
    # The nodes have no topkcrawl and know no server: all of that comes in the egg.
    redis_url, nodes = environment.pop("TOPK_REDIS_URL"), {}
    for port in (free_port(), free_port()):
        (folder := tmp_path / f"node{port}").mkdir()
        (folder / "scrapyd.conf").write_text(f"[scrapyd]\nhttp_port = {port}\npoll_interval = 0.2")
        nodes[port] = start(venv_with_libraries / "python", "-m", "scrapyd", cwd=folder)
    environment |= {"TOPK_REDIS_URL": redis_url, "TOPK_DATABASE_URL": postgresql_url}
    paths = [f"/list{number}" for number in range(8)]
    site.pages["/"] = held(plain_page(*paths), both_there := Event())
    is_dead = Event()
    for at, path in enumerate(paths):  # the store would take equal lists for one
        site.pages[path] = held(list_page(paged.CITIES[at : at + 5]), is_dead)
    crawl = options(start=site.url(), **QUICK | {"DOWNLOAD_DELAY": 0.3, "DOWNLOAD_DELAY_JITTER": 0})
    assert run("topkcrawl", "schedule", "add", "cities", "--every", "6h", *crawl).status == 0
    with requests.Session() as session:
        session.trust_env = False
        for port in nodes:
            wait_for(lambda: session.get(f"http://127.0.0.1:{port}/", timeout=60))  # noqa: B023

    given = [f"--scrapyd=127.0.0.1:{port}" for port in nodes]
    command = start(BIN / "topkcrawl", "schedule", "run", "cities", *given)
    wait_for(lambda: server.workers() == 2)
    both_there.set()
    wait_for(lambda: len(site.paths) == 9)  # each has four requests open, which is its most
    times = [seen.at for seen in site.requests if seen.path in paths]
    assert times[-1] - times[0] > 1.6  # at a pace of their own, they would take 0.9 s
    (victim,) = nodes[min(nodes)].children()
    kill(victim)
    is_dead.set()

    assert command.wait(90) == 0, command.said()
    assert "cities: ok: 8 lists from 9 pages" in command.said()
    assert stored(postgresql_url) == dict.fromkeys(paths, False)
    assert len(site.paths) == 9 + 4
    files = Path(command.said().split()[-1])
    assert sum(len(lines(file)) for file in files.parent.glob(files.name)) == 8
    logs = "".join(log.read_text() for log in tmp_path.glob("node*/logs/**/*.log"))
    assert "queued its 4 pages again" in logs
    assert PASSWORD not in logs and "ERROR" not in logs
    wait_for(lambda: not server.keys("topk:crawl:*:*"))
