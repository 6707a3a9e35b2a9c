"""Copies of the project, and environments that do not have the checkout on their path."""

import os
import shutil
import socket
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from uuid import uuid4

import psutil
import psycopg
import pytest

from tests.helpers import ROOT

PACKAGES = ("topkcrawl", "spiders", "pipelines")
FILES = ("pyproject.toml", "setup.py", "scrapyd_settings.py", "scrapy.cfg", "LICENSE", "README.md")


@pytest.fixture
def project(tmp_path):
    """A copy, since building leaves files beside the source."""
    copy = tmp_path / "project"
    for name in PACKAGES:
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in FILES:
        if (ROOT / name).exists():
            shutil.copy(ROOT / name, copy)
    return copy


@pytest.fixture
def venv(tmp_path):
    """The bin folder of an empty virtual environment."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    return tmp_path / "venv" / "bin"


@pytest.fixture
def venv_with_libraries(venv):
    """It borrows this environment's libraries. Their .pth files are not run, so not topkcrawl."""
    (packages,) = venv.parent.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    probe = [venv / "python", "-c", "import scrapy; import topkcrawl"]
    assert b"'topkcrawl'" in subprocess.run(probe, cwd=venv, capture_output=True).stderr
    return venv


class Server(NamedTuple):
    url: str
    start: Callable[[], None]
    stop: Callable[[], None]
    frozen: Callable[[], AbstractContextManager[None]]


@pytest.fixture(scope="session")
def postgresql():
    """A real server on a free loopback port. It refuses to run as root, so root lends a user."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    programs, user = Path(found).resolve().parent, "nobody" if os.geteuid() == 0 else None
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def call(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, user=user, cwd=folder, stdout=subprocess.DEVNULL)

        call("initdb", "-U", "topk", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync")
        options = f"-h 127.0.0.1 -p {port} -k {folder} -c fsync=off"

        def start():
            if not Path(folder, "data", "postmaster.pid").exists():
                call("pg_ctl", "-w", "-l", f"{folder}/log", "-o", options, "start")

        def stop():
            call("pg_ctl", "-w", "-m", "immediate", "stop")

        @contextmanager
        def frozen():
            """Its machine still accepts connections and data, but nothing answers."""
            first = psutil.Process(int(Path(folder, "data/postmaster.pid").read_text().split()[0]))
            first.suspend()
            processes = [first, *first.children()]
            try:
                for process in processes:
                    with suppress(psutil.NoSuchProcess):
                        process.suspend()
                yield
            finally:
                for process in processes:
                    with suppress(psutil.NoSuchProcess):
                        process.resume()

        start()
        yield Server(f"postgresql://topk@127.0.0.1:{port}", start, stop, frozen)
        stop()


@pytest.fixture
def postgresql_server(postgresql):
    yield postgresql.url
    postgresql.start()  # a test may have stopped it


@pytest.fixture
def postgresql_url(postgresql_server):
    """A new, empty database."""
    name = f"test_{uuid4().hex}"
    with psycopg.connect(f"{postgresql_server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{postgresql_server}/{name}"
