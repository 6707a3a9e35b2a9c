import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from netrc import netrc
from pathlib import Path

import psutil
import pytest
import requests

from tests.extraction.rules.pages import OTHERS, SHOPS, cards
from tests.helpers import BIN
from tests.helpers.waiting import are_gone, free_port, wait_for
from tests.mockserver.pages import CITIES, list_page

QUICK = ("-s", "DOWNLOAD_DELAY=0", "-s", "AUTOTHROTTLE_ENABLED=0", "-a", "depth=0")
PASSWORD = "hunter2"


def api(port, method="GET", path="daemonstatus.json", **options):
    with requests.Session() as session:
        session.trust_env = False
        return session.request(method, f"http://127.0.0.1:{port}/{path}", timeout=60, **options)


def credentials(tmp_path, port):
    user, _, password = netrc(tmp_path / f"data/scrapyd/{port}/netrc").authenticators("127.0.0.1")
    return user, password


@pytest.fixture
def start(tmp_path, environment):
    """Starts a program in the background; its `said()` is its output so far."""
    started = []

    def start(*command, cwd=tmp_path, env=None):
        log = tmp_path / f"program{len(started)}.log"
        with log.open("wb") as file:
            process = psutil.Popen(
                list(map(str, command)), cwd=cwd, env=env or environment, stdout=file, stderr=file
            )
        process.said = log.read_text
        started.append(process)
        return process

    yield start
    for process in started:
        with suppress(psutil.NoSuchProcess):
            process.terminate()
            process.wait(60)
    assert not [process.said() for process in started if "Traceback" in process.said()]


@pytest.fixture
def daemon(start):
    def daemon(*arguments, program=(BIN / "topkcrawl",)):
        process = start(*program, "daemon", *arguments)
        wait_for(lambda: "Ready" in process.said() or process.poll() is not None)
        assert process.poll() is None, process.said()
        return process

    return daemon


@pytest.fixture
def node(start, tmp_path, environment, venv_with_libraries):
    """Starts a Scrapyd that has no topkcrawl, knows no store, and deletes old items."""

    def node(port):
        (folder := tmp_path / f"node{port}").mkdir()
        (folder / "scrapyd.conf").write_text(
            f"[scrapyd]\nhttp_port = {port}\nitems_dir = items\njobs_to_keep = 1\n"
            f"poll_interval = 0.2\nusername = me\npassword = p@ss/{PASSWORD}\n"
        )
        own = {name: value for name, value in environment.items() if name != "TOPK_DATABASE_URL"}
        process = start(venv_with_libraries / "python", "-m", "scrapyd", cwd=folder, env=own)
        wait_for(lambda: api(port).status_code == 401)
        return process

    return node


@pytest.fixture
def schedules(run):
    class Schedules:
        def __call__(self, *arguments):
            return run("topkcrawl", "schedule", *arguments)

        def add(self, name, url, *when, render="never"):
            crawl = ("-a", f"start={url}", "-s", f"TOPK_RENDER={render}", *QUICK)
            assert self("add", name, *(when or ("--every", "6h")), *crawl).status == 0

        def shown(self, name):
            return next(row for row in self("list", "--json").printed if row["name"] == name)

        def last(self, name):
            return self.shown(name)["last_run"] or {}

    return Schedules()


def test_a_schedule_runs_twice_and_the_store_shows_exactly_the_changes(
    daemon, schedules, run, site, tmp_path
):
    site.pages["/"] = list_page()
    first = daemon("--port", port := free_port())
    assert f"listens on http://127.0.0.1:{port}/" in first.said()
    (scrapyd,) = first.children()
    listening = [c.laddr for c in scrapyd.net_connections() if c.status == psutil.CONN_LISTEN]
    assert listening == [("127.0.0.1", port)]
    auth = credentials(tmp_path, port)
    assert [api(port, auth=given).status_code for given in (None, auth)] == [401, 200]
    assert api(port, auth=auth, headers={"Origin": site.root}).status_code == 403
    assert f"port {port}" in run("topkcrawl", "daemon", "--port", port).error

    schedules.add("cities", site.url())
    earlier = wait_for(lambda: schedules.last("cities"))
    next_run = schedules.shown("cities")["next_run"]
    first.send_signal(signal.SIGINT)
    assert first.wait(60) == 0
    daemon("--port", port)
    assert api(port, auth=auth).status_code == 401

    site.pages["/"] = list_page(["Málaga", "Zürich", "Besançon", "Tromsø", "Ghent"])
    assert schedules("run", "cities").status == 0
    later = schedules.last("cities")
    assert later["node"] == earlier["node"] == f"http://127.0.0.1:{port}/"
    assert (site.paths, schedules.shown("cities")["next_run"]) == (["/", "/"], next_run)
    leaders = [json.loads(Path(r["output"]).read_bytes())["items"][0] for r in (earlier, later)]
    assert [item["name"] for item in leaders] == ["Zürich", "Málaga"]

    changes = run("topkcrawl", "changes", "--json").printed
    assert sorted((c["kind"], c["name"], c["old"], c["new"]) for c in changes) == [
        ("added", "Ghent", None, 5),
        ("moved", "Málaga", 2, 1),
        ("moved", "Zürich", 1, 2),
        ("removed", "Lisbon", 5, None),
    ]


def test_the_daemons_scrapyd_serves_its_owner_and_shows_its_password_nowhere(
    daemon, schedules, run, site, project, tmp_path
):
    site.pages["/"] = list_page()
    usual_umask = os.umask(0)
    try:
        running = daemon("--port", port := free_port())
    finally:
        os.umask(usual_umask)
    folder, auth = tmp_path / f"data/scrapyd/{port}", credentials(tmp_path, port)
    assert str(folder / "netrc") in running.said()
    secret = ["", "netrc", "scrapy.cfg", "scrapyd.log", "eggs/topkcrawl", "..", "../.."]
    paths = [*(folder / name for name in secret), *folder.glob("eggs/*/*.egg")]
    assert [path for path in paths if path.stat().st_mode & 0o077] == []

    schedules.add("cities", site.url(), "--cron", "0 0 29 2 *")
    assert schedules("run", "cities", "--scrapyd", f"localhost:{port}").status == 0

    config = project / "scrapy.cfg"
    config.write_text(config.read_text().replace(":6800", f":{port}"))
    assert run("scrapyd-deploy", cwd=project).status != 0
    assert run("scrapyd-deploy", cwd=project, env={"NETRC": str(folder / "netrc")}).status == 0
    form = {"project": "topkcrawl", "spider": "topk", "start": site.url(), "depth": 0}
    form["setting"] = "TOPK_RENDER=never"
    job = api(port, "POST", "schedule.json", auth=auth, data=form).json()["jobid"]
    wait_for(lambda: api(port, auth=auth).json()["running"])
    shown = [f"{each.cmdline()} {each.environ()}" for each in running.children(recursive=True)]
    wait_for(lambda: api(port, auth=auth).json()["finished"] == 2)
    (output,) = tmp_path.glob(f"data/jobs/*-{job}.jsonl")
    assert json.loads(output.read_bytes())["k"] == 5

    shown += [path.read_text() for path in tmp_path.rglob("*.log")]
    shown.append(schedules("list", "--json").stdout)
    assert not [text for text in shown if auth[1] in text]
    running.kill()
    wait_for(lambda: {path.name for path in folder.iterdir()} == {"logs", "scrapyd.log"})


def test_a_node_keeps_only_the_eggs_that_are_needed_or_not_ours(
    node, schedules, site, environment, tmp_path
):
    site.pages = {"/": list_page(), "/slow": site.hang}
    node(port := free_port())
    on_node = f"--scrapyd=me:p%40ss%2F{PASSWORD}@127.0.0.1:{port}"
    (eggs := tmp_path / f"node{port}/eggs/topkcrawl").mkdir(parents=True)
    foreign = {"1700000000", "0a1dev2"}  # by hand, and of another store
    for version in (*foreign, "0dev12345"):
        (eggs / f"{version}.egg").touch()

    def versions():
        return {egg.stem for egg in eggs.iterdir()} - foreign

    def run_from_a_new_egg(*arguments):
        with (tmp_path / "data/rules.toml").open("a") as rules:
            rules.write("# changed\n")
        assert schedules("run", *arguments, on_node).status == 0

    schedules.add("slow", site.url("/slow"), "--cron", "0 0 29 2 *")
    schedules.add("cities", site.url(), "--cron", "0 0 29 2 *")
    run_from_a_new_egg("slow", "--no-wait")
    (in_use,) = versions()
    assert not (eggs.stat().st_mode | (eggs / f"{in_use}.egg").stat().st_mode) & 0o077

    run_from_a_new_egg("cities")
    (second,) = versions() - {in_use}
    assert in_use in versions()

    assert schedules("remove", "slow").status == 0
    wait_for(lambda: not api(port, auth=("me", f"p@ss/{PASSWORD}")).json()["running"])
    run_from_a_new_egg("cities")
    (last,) = versions()
    assert last not in (in_use, second)
    assert all((eggs / f"{version}.egg").exists() for version in foreign)


def test_a_timed_run_that_a_restart_cuts_short_is_made_up_for(daemon, schedules, site):
    site.pages["/"] = site.hang
    schedules.add("slow", site.url())
    running = daemon("--port", 0)
    wait_for(lambda: site.paths)
    next_run = schedules.shown("slow")["next_run"]
    running.terminate()
    assert running.wait(60) == 0
    assert schedules.last("slow")["status"] == "stopped"
    assert schedules.shown("slow")["next_run"] < next_run


def test_a_node_obeys_a_rule_that_is_saved_while_the_daemon_runs(
    node, daemon, schedules, run, site, environment, tmp_path
):
    site.pages["/"] = cards(SHOPS)
    node(port := free_port())
    environment["TOPK_RULES"] = str(tmp_path / "unknown to the node.toml")
    Path(environment["TOPK_RULES"]).touch()
    daemon("--scrapyd", f"me:p%40ss%2F{PASSWORD}@127.0.0.1:{port}")
    like = ("--like", SHOPS[0], "--like", SHOPS[-1], "-sTOPK_RENDER=never")
    assert run("topkcrawl", "extract", site.url(), *like, "--save").status == 0

    site.pages["/"] = cards(OTHERS)
    schedules.add("shops", site.url())

    output = Path(wait_for(lambda: schedules.last("shops"))["output"])
    assert [item["name"] for item in json.loads(output.read_bytes())["items"]] == OTHERS


def test_two_daemons_never_overlap_and_leave_no_child_however_they_end(daemon, schedules, site):
    site.pages["/"] = site.hang
    daemons = [daemon("--port", 0), daemon("--port", 0)]
    schedules.add("slow", site.url(), "--every", "1s")
    wait_for(lambda: site.paths)
    assert "running already" in schedules("run", "slow").error
    wait_for(lambda: sum(each.said().count("tick skipped") for each in daemons) > 4)
    assert site.paths == ["/"]

    owner, other = sorted(daemons, key=lambda each: "sent to" not in each.said())
    children = owner.children(recursive=True)
    assert len(children) > 1
    owner.terminate()
    assert owner.wait(60) == 0
    assert are_gone(children)
    wait_for(lambda: len(site.paths) == 2)
    assert schedules.last("slow")["status"] == "stopped"

    children = other.children(recursive=True)
    other.kill()
    wait_for(lambda: are_gone(children))
    site.pages["/"] = list_page()
    wait_for(lambda: time.sleep(4) or schedules.last("slow")["status"] == "lost")
    assert schedules("run", "slow").status == 0


def test_nodes_are_retried_and_chosen_by_load_and_no_password_shows(
    daemon, node, schedules, site, postgresql_url, environment, tmp_path
):
    environment["TOPK_DATABASE_URL"] = postgresql_url.replace("@", f":{PASSWORD}@")
    site.pages = {"/": list_page(), "/slow": site.hang}
    ports = free_port(), free_port()
    nodes = [f"--scrapyd=http://me:p%40ss%2F{PASSWORD}@127.0.0.1:{port}" for port in ports]
    schedules.add("slow", site.url("/slow"))
    daemon(*nodes)
    down = wait_for(lambda: schedules.last("slow"))
    assert down["status"] == "node_down"
    assert f"127.0.0.1:{ports[1]}/ does not answer" in down["error"]

    node(ports[0])
    wait_for(lambda: site.paths)
    node(ports[1])
    schedules.add("cities", site.url(), "--cron", "0 0 29 2 *")
    outputs = []
    for through in (nodes, [], []):
        assert schedules("run", "cities", *through).status == 0
        last = schedules.last("cities")
        assert last["node"] == f"http://127.0.0.1:{ports[1]}/"
        outputs.append(Path(last["output"]))
    assert len(list(tmp_path.glob(f"node{ports[1]}/items/**/*.jl"))) < 3
    assert [json.loads(output.read_bytes())["k"] for output in set(outputs)] == [5, 5, 5]

    refused = schedules("run", "cities", f"--scrapyd=http://me:no{PASSWORD}@127.0.0.1:{ports[1]}")
    assert "credentials" in refused.error
    logs = [path.read_text() for path in tmp_path.rglob("*.log")]
    shown = [refused.error, schedules("list").stdout, schedules("list", "--json").stdout]
    assert not [text for text in logs + shown if PASSWORD in text]

    assert schedules("remove", "slow").status == 0
    wait_for(lambda: not api(ports[0], auth=("me", f"p@ss/{PASSWORD}")).json()["running"])


def test_an_installed_wheel_deploys_and_renders(
    daemon, schedules, site, project, venv_with_libraries
):
    pip = [sys.executable, "-m", "pip", "--python", venv_with_libraries / "python", "install"]
    subprocess.run([*pip, "--quiet", "--no-deps", "--ignore-installed", project], check=True)
    site.pages["/"] = list_page()
    schedules.add("cities", site.url(), render="always")
    daemon("--port", 0, program=[venv_with_libraries / "topkcrawl"])

    last = wait_for(lambda: schedules.last("cities"))
    record = json.loads(Path(last["output"]).read_bytes())
    assert (record["rendered"], [item["name"] for item in record["items"]]) == (True, CITIES)
    assert "ERROR" not in Path(last["log"]).read_text()
