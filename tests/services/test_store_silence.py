# ruff: noqa: F811 (the fixtures are imported)
"""SQLite locked by another program, and PostgreSQL frozen. Neither ends before the program does."""

import signal
import sqlite3
import sys
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

import pytest

from tests.helpers.waiting import free_port, wait_for
from tests.local.clients.sites import Operator, paper
from tests.mockserver.faults import Held, distinct_lists
from tests.portal.helpers.running import Person
from tests.services.test_daemon import are_gone, daemon, start  # noqa: F401

WARNING = "The store has not answered"
TOPKCRAWL = (sys.executable, "-m", "topkcrawl")
# Far more than a stop needs, and less than any wait for the store that it must cut short.
STOP_SECONDS = 14


class Store(NamedTuple):
    is_sqlite: bool
    silent: Any


@contextmanager
def locked(path):
    with closing(sqlite3.connect(path, timeout=60)) as other:
        other.execute("BEGIN EXCLUSIVE")
        yield


@pytest.fixture(params=["sqlite", "postgresql"])
def any_store(request, environment, tmp_path):
    environment["TOPK_RENDER"] = "never"
    if request.param == "sqlite":
        environment["TOPK_DATABASE_URL"] = f"sqlite:///{tmp_path}/topk.db"
        return Store(True, lambda: locked(tmp_path / "topk.db"))
    environment["TOPK_DATABASE_URL"] = request.getfixturevalue("postgresql_url")
    return Store(False, request.getfixturevalue("postgresql").frozen)


@pytest.fixture
def silenced_crawl(any_store, site, start_crawl):
    @contextmanager
    def silenced():
        site.pages = {path: Held(page) for path, page in distinct_lists(3).items()}
        running = start_crawl(*map(site.url, site.pages), "-O", "lists.json")
        for page in site.pages.values():
            page.wait()
        with any_store.silent():
            for page in site.pages.values():
                page.release()
            running.wait_for(WARNING)
            yield running

    return silenced


def lists_in(path):
    return path.read_text().count('"fetched_at"')


def test_a_crawl_ends_with_its_files_whole(silenced_crawl, tmp_path):
    with silenced_crawl() as running:
        result = running.finish()
    assert (result.status, lists_in(tmp_path / "lists.json")) == (1, 3)
    assert "Missing from the store: 3 lists (no answer" in result.stderr


def test_a_store_that_answers_again_gets_every_list(silenced_crawl, tmp_path):
    with silenced_crawl() as running:
        running.wait_for("Lists are waiting for the store")
    result = running.finish()
    assert (result.status, "Stored 3 lists" in result.stderr) == (0, True)
    assert not (tmp_path / "topk.db-wal").exists()  # so a copy of the one file is whole


def test_one_ctrl_c_ends_the_wait_and_keeps_the_files(silenced_crawl, tmp_path):
    with silenced_crawl() as running:
        running.press_ctrl_c()
        assert running.process.wait(STOP_SECONDS) == 1
    assert lists_in(tmp_path / "lists.json") == 3
    assert "Missing from the store: 3 lists" in running.finish().stderr


def test_a_second_ctrl_c_stops_at_once(any_store, site, start_crawl):
    site.pages = {path: Held(page) for path, page in distinct_lists(2).items()}
    running = start_crawl(*map(site.url, site.pages))
    for page in site.pages.values():
        page.wait()
    with any_store.silent():
        site.pages["/list/0"].release()
        running.wait_for(WARNING)
        running.press_ctrl_c()
        running.wait_for("Ctrl-C again")
        running.press_ctrl_c()
        assert running.process.wait(STOP_SECONDS) == 130
    site.pages["/list/1"].release()


def test_ctrl_c_while_the_store_opens(any_store, site, start_crawl):
    with any_store.silent():
        running = start_crawl(site.url())
        running.wait_for(WARNING)
        running.press_ctrl_c()
        assert running.process.wait(STOP_SECONDS) == 130
    assert (running.finish().stdout, site.paths) == ("", [])


def test_ctrl_c_while_a_resumed_job_waits_for_the_store(run, site, start_crawl, tmp_path):
    site.pages = distinct_lists(1)
    arguments, url = (site.url("/list/0"), "-sJOBDIR=job"), f"sqlite:///{tmp_path}/topk.db"
    assert start_crawl(*arguments).finish().status == 0
    assert run("topkcrawl", "client", "list", env={"TOPK_DATABASE_URL": url}).status == 0
    with locked(tmp_path / "topk.db"):
        running = start_crawl(*arguments, TOPK_DATABASE_URL=url)
        running.wait_for(WARNING)
        running.press_ctrl_c()
        assert running.process.wait(STOP_SECONDS) == 130
    assert "Stored 1 list" in start_crawl(*arguments, TOPK_DATABASE_URL=url).finish().stderr


def test_a_round_of_polls_warns_and_stops(any_store, run, start, site):
    site.pages["/"] = page = Held(paper())
    Operator(run).add("Courier", site.url())
    process = start(*TOPKCRAWL, "client", "poll")
    page.wait()
    bots = process.children()
    with any_store.silent():
        page.release()
        wait_for(lambda: WARNING in process.said())
        process.send_signal(signal.SIGINT)
        assert process.wait(STOP_SECONDS) == 130
        assert are_gone(bots)


def test_the_daemon_warns_and_stops_with_all_that_it_started(any_store, run, daemon, site):
    site.pages["/"] = paper()
    Operator(run).add("Courier", site.url())
    process = daemon("--port", "0")
    wait_for(lambda: "Courier: 4 new" in process.said())
    children = process.children()
    with any_store.silent():
        wait_for(lambda: WARNING in process.said())
        process.terminate()
        assert process.wait(STOP_SECONDS) == 1
        wait_for(lambda: are_gone(children), STOP_SECONDS)
    assert "stopped without an answer from the store" in process.said()


def test_the_portal_says_so_and_stops(any_store, start):
    process = start(*TOPKCRAWL, "serve", "--port", port := free_port())
    visitor = Person(f"http://127.0.0.1:{port}")
    wait_for(lambda: visitor.get("/healthz").ok)
    visitor.get("/login")
    form = {
        "username": "x",
        "password": "y",
        "csrfmiddlewaretoken": visitor.session.cookies["csrftoken"],
    }
    with any_store.silent():
        assert visitor.session.post(f"{visitor.root}/login", form, timeout=30).status_code == 503
        assert WARNING in process.said()
        assert visitor.get("/healthz").status_code == (200 if any_store.is_sqlite else 503)
        process.terminate()
        assert process.wait(STOP_SECONDS) == 1


def test_extract_writes_its_file_before_it_waits_for_the_store(run, start, environment, tmp_path):
    environment["TOPK_DATABASE_URL"] = f"sqlite:///{tmp_path}/topk.db"
    assert run("topkcrawl", "client", "list").status == 0
    for number, page in enumerate(distinct_lists(3).values()):
        (tmp_path / f"{number}.html").write_text(page)
    with locked(tmp_path / "topk.db"):
        process = start(*TOPKCRAWL, "extract", ".", "-o", "lists.json")
        wait_for(lambda: lists_in(tmp_path / "lists.json") == 3)
        assert WARNING in process.said()
        process.send_signal(signal.SIGINT)
        assert process.wait(STOP_SECONDS) == 130
