"""Alerts as real programs deliver them, on both kinds of store."""

import json
import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.alerts.receivers import SECRETS, new_hook  # noqa: F401
from tests.helpers.records import record
from tests.helpers.waiting import wait_for

# Saves a record, and commits once its standard input is closed.
SAVE = """import json, os, sys
from django.db import transaction
from topkcrawl.store.database import open_store
open_store(os.environ["TOPK_DATABASE_URL"])
from topkcrawl.records import RankedList
from topkcrawl.store.saving import save_record
with transaction.atomic():
    for record in json.loads(sys.argv[1]):
        save_record(RankedList.from_dict(record))
    print("saved", flush=True)
    sys.stdin.read()
"""


def a_change(new, url="https://example.com/list", day=1):
    names = [["Ash", "Beech", "Cedar"], ["Ash", "Beech", new]]
    return [record(own, url=url, day=day + later) for later, own in enumerate(names)]


def saving(environment, records):
    command = [sys.executable, "-c", SAVE, json.dumps(records)]
    writer = subprocess.Popen(
        command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    assert writer.stdout.readline() == b"saved\n"
    return writer


@pytest.fixture
def hooks(request):
    start = request.getfixturevalue("new_hook")
    return start(), start()


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_the_daemon_the_portal_and_cron_send_once(kind, request, environment, run, hooks, tmp_path):
    url = f"sqlite:///{tmp_path}/topk.db"
    url = url if kind == "sqlite" else request.getfixturevalue("postgresql_url")
    environment |= {"TOPK_DATABASE_URL": url, "TOPK_ALERT_INTERVAL": "1"}
    hook, silent = hooks
    silent.answering.clear()
    run("topkcrawl", "alert", "add", "silent", "--to", silent.target)
    run("topkcrawl", "alert", "add", "trees", "--to", hook.target)
    log = tmp_path / "log"

    def start(stack, command, ready):
        program = [sys.executable, "-m", "topkcrawl", command, "--port", "0"]
        count = log.read_text().count(ready)
        server = subprocess.Popen(program, env=environment, stdout=output, stderr=output)
        stack.callback(lambda: statuses.append(server.wait(15)))  # less than a silent target takes
        stack.callback(server.terminate)
        wait_for(lambda: log.read_text().count(ready) > count)

    daemon, portal, statuses = ("daemon", "Ready"), ("serve", "The portal is at"), []
    with log.open("a") as output:
        for number, servers in enumerate([[daemon], [portal], [daemon, portal]]):
            with ExitStack() as stack:
                for server in servers:
                    start(stack, *server)
                saving(environment, a_change(f"Elm {number}", day=1 + 2 * number)).communicate()
                wait_for(lambda number=number: len(hook.messages) > number)
    assert statuses == [0] * 4
    silent.answering.set()
    assert run("topkcrawl", "alert", "send").stdout == "silent: sent 5 list updates\n"
    assert ["".join(hook.bodies).count(f"Elm {number} entered") for number in range(3)] == [1] * 3
    said = log.read_text()
    assert said.count("Alert trees: sent") == 3
    assert [word for word in (*SECRETS, "Traceback") if word in said] == []


def test_a_version_that_commits_after_a_later_one_is_sent(environment, run, hooks, postgresql_url):
    environment["TOPK_DATABASE_URL"] = postgresql_url
    hook, _ = hooks
    run("topkcrawl", "alert", "add", "trees", "--to", hook.target)
    urls = {"Elm": "https://example.com/list", "Oak": "https://example.org/other"}
    # Saves that bring new names take turns, so only moves can overtake each other.
    before = [record(["Ash", "Beech", name], url=url) for name, url in urls.items()]
    elm, oak = ([record([name, "Ash", "Beech"], url=url, day=2)] for name, url in urls.items())
    saving(environment, before).communicate()
    with saving(environment, elm):
        saving(environment, oak).communicate()
        run("topkcrawl", "alert", "send")
    run("topkcrawl", "alert", "send")
    assert [("Oak" in body, "Elm" in body) for body in hook.bodies] == [
        (True, False),
        (False, True),
    ]
