"""A scheduled run that two real Scrapyd nodes share."""

from pathlib import Path
from threading import Event

import requests

from tests.helpers import BIN
from tests.helpers.commands import crawl_options
from tests.helpers.outputs import records_in
from tests.helpers.waiting import free_port
from tests.mockserver import paged
from tests.mockserver.pages import list_page, plain_page
from tests.services.shared_crawl.helpers import (
    PASSWORD,
    QUICK,
    held,
    kill_tree,
    stored,
    wait_for,
)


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
    crawl = crawl_options(
        start=site.url(), **QUICK | {"DOWNLOAD_DELAY": 0.3, "DOWNLOAD_DELAY_JITTER": 0}
    )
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
    kill_tree(victim)
    is_dead.set()

    assert command.wait(90) == 0, command.said()
    assert "cities: ok: 8 lists from 9 pages" in command.said()
    assert stored(postgresql_url) == dict.fromkeys(paths, False)
    assert len(site.paths) == 9 + 4
    files = Path(command.said().split()[-1])
    assert sum(len(records_in(file)) for file in files.parent.glob(files.name)) == 8
    logs = "".join(log.read_text() for log in tmp_path.glob("node*/logs/**/*.log"))
    assert "queued its 4 pages again" in logs
    assert PASSWORD not in logs and "ERROR" not in logs
    wait_for(lambda: not server.keys("topk:crawl:*:*"))
