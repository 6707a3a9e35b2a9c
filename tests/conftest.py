"""Fixtures that run the real programs against a real local server."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.helpers import LOOPBACK_ONLY, ROOT
from tests.helpers.commands import QUICK, Running, crawl_options, run_program
from tests.helpers.outputs import records_in
from tests.mockserver import Site
from tests.mockserver.tripwire import ALLOWED, Tripwire
from topkcrawl.settings import ITEM_PIPELINES

WITH_LITTLE_ROOM = """import os, resource, sys
resource.setrlimit(resource.RLIMIT_FSIZE, [int(sys.argv[1])] * 2)
os.execve(sys.argv[2], sys.argv[2:], os.environ | {"PYTHONDONTWRITEBYTECODE": "1"})"""
# No test downloads a model, or depends on one being cached, unless it names one.
os.environ["TOPK_SEARCH_MODEL"] = "none"


@pytest.fixture
def environment(tmp_path):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("TOPK_", "SCRAPY_"))}
    if browser := os.environ.get("TOPK_BROWSER_PATH"):
        inherited["TOPK_BROWSER_PATH"] = browser
    inherited["TOPK_SEARCH_MODEL"] = "none"
    inherited["TOPK_DATA_DIR"] = str(tmp_path / "data")
    return inherited | {"TOPK_BROWSER_ARGS": LOOPBACK_ONLY, "no_proxy": "127.0.0.1,localhost"}


@pytest.fixture
def isolated(environment, monkeypatch, tmp_path):
    """This process, and so its children, get the environment that the tests give a command."""
    for name in os.environ.keys() - environment.keys():
        monkeypatch.delenv(name)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def new_site():
    sites = []

    def start(**options):
        sites.append(Site(**options))
        return sites[-1]

    yield start
    for site in sites:
        site.close()


@pytest.fixture
def closed_url():
    """An address that refuses connections. Its port stays bound, so that no site is given it."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{holder.getsockname()[1]}/"


@pytest.fixture
def site(new_site):
    return new_site()


@pytest.fixture
def private():
    tripwire = Tripwire()
    with tripwire.tcp, tripwire.udp:
        yield tripwire


@pytest.fixture
def allowed(new_site):
    return new_site(host=ALLOWED)


@pytest.fixture
def run(tmp_path, environment):
    """Runs a program of this virtual environment in an empty folder."""

    def run(program, *arguments, stdin=b"", env=None, cwd=tmp_path):
        return run_program(program, arguments, stdin, cwd, environment | (env or {}))

    return run


@pytest.fixture
def crawl(run, tmp_path):
    """Crawls with no delays and no browser. Keywords in capitals are settings, the others -a.

    With `sources=True` the records are the pages as the spider yields them.
    """

    def crawl(start, *, sources=False, env=None, **options):
        options = {
            "start": start,
            **QUICK,
            "STATS_CLASS": "tests.mockserver.probe.SavedStats",
        } | options
        if sources:
            options["ITEM_PIPELINES"] = json.dumps(
                dict.fromkeys(ITEM_PIPELINES) | {"tests.mockserver.probe.SourceExporter": 1}
            )
        env = {"PYTHONPATH": str(ROOT)} | (env or {})
        result = run("topkcrawl", "crawl", *crawl_options(**options), "-O", "lists.jsonl", env=env)
        if (lists := tmp_path / "lists.jsonl").exists():
            result.records = records_in(lists)
        if (stats := tmp_path / "stats.json").exists():
            result.stats = json.loads(stats.read_text())
        return result

    return crawl


@pytest.fixture
def start_crawl(tmp_path, environment):
    """As `crawl`, but it returns at once. No file may grow past `room` bytes."""
    crawls = []

    def start(*arguments, room=None, stdout=subprocess.PIPE, **settings):
        options = [f"-s{name}={value}" for name, value in (QUICK | settings).items()]
        command = [sys.executable, "-m", "topkcrawl", "crawl", *map(str, arguments), *options]
        if room:
            command = [sys.executable, "-c", WITH_LITTLE_ROOM, str(room), *command]
        crawls.append(Running(command, stdout=stdout, cwd=tmp_path, env=environment))
        return crawls[-1]

    yield start
    for running in crawls:
        with running.process, suppress(ProcessLookupError):
            if running.process.poll() is None:
                os.killpg(running.process.pid, signal.SIGKILL)


@pytest.fixture(scope="session")
def _opened_store(tmp_path_factory):
    from topkcrawl.store.database import open_store

    url = f"sqlite:///{tmp_path_factory.mktemp('store') / 'topk.sqlite3'}"
    open_store(url)
    return url


@pytest.fixture
def store(_opened_store):
    """The address of an empty SQLite store that is open in this process."""
    from django.apps import apps

    for model in apps.get_models():
        if model._meta.managed:
            model._base_manager.all().delete()
    return _opened_store
