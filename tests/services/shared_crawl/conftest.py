"""A real Redis, and workers that share a crawl through it."""

from contextlib import suppress

import psutil
import pytest
import redis

from tests.helpers import BIN
from tests.helpers.commands import crawl_options
from tests.helpers.outputs import records_in
from tests.helpers.waiting import free_port
from tests.services.shared_crawl.helpers import (
    PASSWORD,
    QUICK,
    kill_tree,
    wait_for,
)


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
            kill_tree(process)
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
        arguments = crawl_options(start=url, **QUICK | given)
        process = start(BIN / "topkcrawl", "crawl", *arguments, "-O", output)
        process.lists = lambda: records_in(output)
        return process

    return worker
