"""WARC files on real processes: local workers, wget, and a Dask scheduler with two workers."""

import json
import os
import signal
import subprocess
import time
from itertools import count
from threading import Event

import psutil
import pytest
from distributed import Client

from tests.crawl.archives.warcs import Fragile, packed, response, urls, urls_in, write_warc
from tests.helpers import BIN
from tests.helpers.waiting import wait_for
from tests.mockserver import Reply
from tests.mockserver.pages import CITIES, list_page, plain_page
from topkcrawl.crawl.archives.dispatch import MIN_FILES_TO_SHARE, Dispatcher
from topkcrawl.crawl.workers.pool import Pool
from topkcrawl.extraction.options import Options

DASK_PATIENCE = "DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT"


@pytest.fixture
def start(tmp_path, environment):
    started = []

    def start(program, *arguments):
        started.append(
            subprocess.Popen(
                [BIN / program, *map(str, arguments)],
                cwd=tmp_path,
                env=environment | {"TOPK_WORKERS": "2", DASK_PATIENCE: "5s"},
                stderr=subprocess.PIPE if program == "topkcrawl" else subprocess.DEVNULL,
                text=True,
                start_new_session=True,
            )
        )
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def serve_warcs(site, names, held):
    """The archive named `held` is not sent wait_for the returned event is set."""
    release = Event()
    for name in names:
        reply = Reply(packed(*map(response, urls(name, 3))))
        site.pages[f"/{name}.warc.gz"] = reply
        if name == held:
            site.pages[f"/{name}.warc.gz"] = lambda reply=reply: release.wait(120) and reply
    return [site.url(f"/{name}.warc.gz") for name in names], release


def test_what_wget_wrote_and_many_saved_pages_keep_their_order(site, run, tmp_path):
    paths = [f"/{number}" for number in range(40)]
    site.pages = dict.fromkeys(paths, list_page()) | {"/": plain_page(*paths, "/gone")}
    wget = ["wget", "-q", "--no-proxy", "-r", "--delete-after", "--warc-file=site", site.url()]
    subprocess.run(wget, cwd=tmp_path, check=False)
    saved = [tmp_path / f"{number:03}.html" for number in range(MIN_FILES_TO_SHARE)]
    for path in saved:
        path.write_text(list_page())

    result = run("topkcrawl", "extract", ".", env={"TOPK_WORKERS": "2"})

    expected = [*(path.as_uri() for path in saved), *map(site.url, paths)]
    assert ([record["url"] for record in result.printed], result.status) == (expected, 0)
    assert [item["name"] for item in result.printed[-1]["items"]] == CITIES
    assert "Skipped: 2 http_404, 1 no_list_title" in result.stderr


def test_a_page_that_kills_its_workers_is_the_only_one_lost(tmp_path):
    first = write_warc(tmp_path / "a.warc.gz", urls("a", 2) + urls("deadly") + urls("b", 20))
    second = write_warc(tmp_path / "c.warc.gz", urls("c"))
    with Pool(2, busy_calls=1, retries=0) as pool:
        dispatcher = Dispatcher(Fragile(Options(), 0), pool, 2)
        readings = dispatcher.archives([str(first), str(second)], in_order=True)
        batches = [batch for _, parts in readings for batch in parts]
    found = [record["url"] for batch in batches for record in batch.records]
    assert found == urls("a", 2) + urls("b", 20) + urls("c")
    (fault,) = (fault for batch in batches for fault in batch.faults)
    assert fault.startswith(f"could not read {urls('deadly')[0]}")


def test_ctrl_c_ends_the_workers_and_a_rerun_completes_the_shards(site, start, tmp_path):
    addresses, release = serve_warcs(site, "abc", held="a")
    command = start("topkcrawl", "extract", *addresses, "-o", "out/")
    wait_for(lambda: len(list(tmp_path.glob("out/*.jsonl"))) == 2)
    workers = psutil.Process(command.pid).children()
    os.killpg(command.pid, signal.SIGINT)
    assert "Traceback" not in command.communicate(timeout=30)[1]
    assert (command.returncode, len(workers)) == (130, 2)
    assert not any(worker.is_running() for worker in workers)

    release.set()
    assert start("topkcrawl", "extract", *addresses, "-o", "out/").wait(120) == 0
    assert sorted(site.paths) == [f"/{name}.warc.gz" for name in "aabc"]
    assert urls_in(*sorted(tmp_path.glob("out/*"))) == [u for n in "abc" for u in urls(n, 3)]


def throttled(site, start, tmp_path, *options):
    """One worker is told to wait, and the other, which is not, must wait as well."""
    arrivals = count()

    def serve(path):
        if not next(arrivals):
            return Reply(status=403, headers={"Retry-After": 4})
        time.sleep(1)  # so that the other's next download falls into the pause
        return Reply(packed(*map(response, urls(path[1], 3))))

    site.other_page = serve
    addresses = [site.url(f"/{name}.warc.gz") for name in "wxyz"]
    command = start("topkcrawl", "extract", *addresses, "-o", "slow/", *options)
    report = command.communicate(timeout=120)[1]
    assert (command.returncode, len(urls_in(*tmp_path.glob("slow/*.jsonl")))) == (0, 12), report
    assert "Waiting for 127.0.0.1" in report and "Traceback" not in report
    assert not [seen for seen in site.requests if 0.9 < seen.at - site.requests[0].at < 4]


def test_worker_processes_share_a_pause(site, start, tmp_path):
    throttled(site, start, tmp_path)


def test_dask_outlasts_a_killed_worker_and_reports_a_killed_scheduler(
    site, new_site, start, tmp_path
):
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    scheduler = start("dask", "scheduler", *local, "--port", 0, "--scheduler-file", "dask.json")
    file = tmp_path / "dask.json"
    address = json.loads(wait_for(lambda: file.exists() and file.read_text()))["address"]
    options = [*local, "--no-nanny", "--nthreads", 1, "--local-directory", tmp_path]
    workers = [start("dask", "worker", address, *options) for _ in range(2)]
    with Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=120)
        pids = client.run(os.getpid)
        addresses, release = serve_warcs(site, "abcdef", held="c")
        command = start("topkcrawl", "extract", *addresses, "-o", "out/", "--scheduler", address)

        def stuck_worker():
            stacks = client.call_stack()
            is_settled = "/c.warc.gz" in site.paths and len(stacks) == 1
            return is_settled and len(list(tmp_path.glob("out/*.jsonl"))) > 2 and pids[min(stacks)]

        victim = wait_for(stuck_worker)
    assert victim in [worker.pid for worker in workers]
    os.kill(victim, signal.SIGKILL)
    wait_for(lambda: site.paths.count("/c.warc.gz") == 2)
    release.set()
    report = command.communicate(timeout=120)[1]
    assert command.returncode == 0, report
    assert report.startswith("Reading 6 archives with 2 workers\n[1/6] ")
    assert urls_in(*sorted(tmp_path.glob("out/*"))) == [u for n in "abcdef" for u in urls(n, 3)]

    workers.append(start("dask", "worker", address, *options))
    with Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=120)
    throttled(new_site(), start, tmp_path, "--scheduler", address)

    more, release = serve_warcs(site, "g", held="g")
    command = start("topkcrawl", "extract", *addresses, *more, "-o", "out/", "--scheduler", address)
    wait_for(lambda: "/g.warc.gz" in site.paths)
    scheduler.kill()
    report = command.communicate(timeout=120)[1]
    release.set()
    assert (command.returncode, len(list(tmp_path.glob("out/*")))) == (1, 6)
    assert report.splitlines()[-1].endswith(f"the Dask scheduler at {address} went away")
    assert "Traceback" not in report
