"""Fixtures that run the real programs against a real local server."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from tests.mockserver import Site
from tests.mockserver.tripwire import ALLOWED, Tripwire
from topkcrawl.settings import ITEM_PIPELINES

ROOT = Path(__file__).parent.parent
LOOPBACK_ONLY = json.dumps(["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"])
WITH_LITTLE_ROOM = """import os, resource, sys
resource.setrlimit(resource.RLIMIT_FSIZE, [int(sys.argv[1])] * 2)
os.execve(sys.argv[2], sys.argv[2:], os.environ | {"PYTHONDONTWRITEBYTECODE": "1"})"""
# No test downloads a model, or depends on one being cached, unless it names one.
os.environ["TOPK_SEARCH_MODEL"] = "none"


@dataclass
class CommandResult:
    status: int
    stdout: str
    stderr: str
    records: list = field(default_factory=list)
    stats: dict = field(default_factory=dict)

    @property
    def printed(self):
        return [json.loads(line) for line in self.stdout.splitlines()]

    @property
    def error(self):
        """The one line of a run that failed."""
        assert self.status != 0
        (line,) = self.stderr.splitlines()
        return line

    def counts(self, group):
        prefix = f"topk/{group}/"
        return {k.removeprefix(prefix): v for k, v in self.stats.items() if k.startswith(prefix)}


@pytest.fixture
def environment(tmp_path):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("TOPK_", "SCRAPY_"))}
    if browser := os.environ.get("TOPK_BROWSER_PATH"):
        inherited["TOPK_BROWSER_PATH"] = browser
    inherited["TOPK_SEARCH_MODEL"] = "none"
    inherited["TOPK_DATA_DIR"] = str(tmp_path / "data")
    return inherited | {"TOPK_BROWSER_ARGS": LOOPBACK_ONLY, "no_proxy": "127.0.0.1,localhost"}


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
        done = subprocess.run(
            [Path(sys.executable).parent / program, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            cwd=cwd,
            env=environment | (env or {}),
            timeout=180,
        )
        result = CommandResult(done.returncode, done.stdout.decode(), done.stderr.decode())
        assert "Traceback" not in result.stderr, result.stderr
        return result

    return run


@pytest.fixture
def crawl(run, tmp_path):
    """Crawls with no delays and no browser. Keywords in capitals are settings, the others -a.

    With `sources=True` the records are the pages as the spider yields them.
    """

    def crawl(start, *, sources=False, env=None, **options):
        options = {
            "start": start,
            "TOPK_RENDER": "never",
            "DOWNLOAD_DELAY": 0,
            "AUTOTHROTTLE_ENABLED": 0,
            "STATS_CLASS": "tests.mockserver.probe.SavedStats",
        } | options
        if sources:
            options["ITEM_PIPELINES"] = json.dumps(
                dict.fromkeys(ITEM_PIPELINES) | {"tests.mockserver.probe.SourceExporter": 1}
            )
        arguments = [
            part
            for name, value in options.items()
            for part in ("-s" if name.isupper() else "-a", f"{name}={value}")
        ]
        env = {"PYTHONPATH": str(ROOT)} | (env or {})
        result = run("topkcrawl", "crawl", *arguments, "-O", "lists.jsonl", env=env)
        if (lists := tmp_path / "lists.jsonl").exists():
            result.records = [json.loads(line) for line in lists.read_bytes().splitlines()]
        if (stats := tmp_path / "stats.json").exists():
            result.stats = json.loads(stats.read_text())
        return result

    return crawl


class Running:
    """A crawl under way, in a process group of its own as in a terminal."""

    def __init__(self, command, **options):
        self.process = subprocess.Popen(
            command, stderr=subprocess.PIPE, text=True, start_new_session=True, **options
        )
        self.stderr = ""

    def press_ctrl_c(self):
        os.killpg(self.process.pid, signal.SIGINT)

    def wait_for(self, words):
        while words not in self.stderr:
            line = self.process.stderr.readline()
            assert line, self.stderr
            self.stderr += line

    def finish(self):
        stdout, stderr = self.process.communicate(timeout=180)
        self.stderr += stderr
        assert "Traceback" not in self.stderr, self.stderr
        return CommandResult(self.process.returncode, stdout, self.stderr)


@pytest.fixture
def start_crawl(tmp_path, environment):
    """As `crawl`, but it returns at once. No file may grow past `room` bytes."""
    crawls = []

    def start(*arguments, room=None, stdout=subprocess.PIPE, **settings):
        quick = {"TOPK_RENDER": "never", "DOWNLOAD_DELAY": 0, "AUTOTHROTTLE_ENABLED": 0}
        options = [f"-s{name}={value}" for name, value in (quick | settings).items()]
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
            model.objects.all().delete()
    return _opened_store
