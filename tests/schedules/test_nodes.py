"""What is said of a node when a proxy before it stands in the way, and which eggs it keeps."""

import json
import re
from datetime import UTC, datetime

import pytest

from tests.mockserver import Handler, Reply
from topkcrawl.schedules.egg import Egg
from topkcrawl.schedules.group import NodeGroup
from topkcrawl.schedules.nodes import NodeDown, Scrapyd

EGG = Egg(bytes(3 << 20), "0a0dev1")
OK = Reply(json.dumps({"status": "ok"}), "application/json")


class Proxy(Handler):
    def do_POST(self):
        if self.server.pages.get(self.path) != "hang up":
            self.do_GET()

    def send_response(self, *status):
        if self.path == "/delversion.json":
            self.server.deleted += re.findall(
                r"version=(\w+)", self.server.requests[-1].body.decode()
            )
        super().send_response(*status)


@pytest.fixture
def node(new_site):
    def node(**pages):
        site = new_site()
        site.RequestHandlerClass, site.other_page = Proxy, lambda _: OK
        site.pages = {f"/{name}.json": reply for name, reply in pages.items()}
        site.deleted = []
        scrapyd = Scrapyd(site.root, EGG)
        scrapyd.site = site
        return scrapyd

    return node


@pytest.fixture
def dispatched(store, tmp_path, monkeypatch):
    from topkcrawl.schedules import dispatch, overview, runs
    from topkcrawl.schedules.models import Schedule

    monkeypatch.setattr(dispatch, "PAUSES_BETWEEN_TRIES", (0, 0))

    def dispatched(*nodes):
        schedule = Schedule.objects.create(
            name="cities",
            every=60,
            timezone="UTC",
            time_cap=60,
            arguments={"start": ["http://127.0.0.1/"]},
            settings={},
            added_at=datetime.now(UTC),
            next_run_at=datetime.now(UTC),
        )
        dispatcher = dispatch.Dispatcher(nodes, tmp_path)
        dispatcher.launch(run := runs.begin(schedule, "waiting", is_manual=False))
        dispatcher.threads[run.pk].join(60)
        run.refresh_from_db()
        return overview.summary(run)

    return dispatched


@pytest.mark.parametrize("is_group", [False, True])
def test_an_egg_that_is_too_large_fails_the_run_with_the_remedy(node, dispatched, caplog, is_group):
    limited = node(addversion=Reply("<h1>413 Request Entity Too Large</h1>", status=413))
    said = dispatched(NodeGroup([limited]) if is_group else limited)
    assert said.startswith(f"failed: {limited.name} refuses the upload as too large")
    assert "client_max_body_size 5m" in said and "HTTP 413" in said
    assert "down" not in (said + caplog.text).lower()
    assert limited.site.paths.count("/addversion.json") == 1


def test_a_node_that_may_come_back_is_still_awaited(node, dispatched):
    said = dispatched(node(addversion=Reply(status=413)), node(daemonstatus=Reply(status=502)))
    assert said.startswith("node down: ")
    assert "too large" in said and "proxy that gets no answer from Scrapyd" in said


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("hang up", "broke off the upload; any proxy before Scrapyd must let 5 MB through"),
        (Reply(status=301), "has moved"),
        (Reply(status=302), "login page"),
        (Reply(status=401), "wants other credentials"),
        (Reply(status=404), "no Scrapyd"),
        (Reply(status=418), "answers HTTP 418"),
        (Reply("<p>Welcome"), "does not answer as Scrapyd does"),
    ],
)
def test_the_cause_is_named(node, reply, cause):
    with pytest.raises(NodeDown, match=cause):
        node(addversion=reply).deploy()


def test_a_group_says_why_it_goes_on_without_a_node(node, caplog, tmp_path):
    limited, sound = node(addversion=Reply(status=413)), node()
    group = NodeGroup([limited, sound])
    group.deploy()
    group.start("job", tmp_path)
    assert f"without a node: {limited.name} refuses the upload as too large" in caplog.text
    assert "/schedule.json" in sound.site.paths and "/schedule.json" not in limited.site.paths


def job_of(digest):
    return f"{digest:016x}".ljust(32, "f")


@pytest.mark.parametrize(
    ("on_node", "in_store", "deleted"),
    [
        ({}, [], ["0a0dev2", "0dev3"]),
        ({"running": job_of(2)}, [], ["0dev3"]),
        ({"pending": job_of(2)}, [], ["0dev3"]),
        ({}, [job_of(2), ""], ["0dev3"]),  # another daemon is about to start it
        ({"running": job_of(4), "finished": job_of(2)}, [], ["0a0dev2", "0dev3"]),
        ({"running": "started-by-hand"}, [], []),
    ],
)
def test_only_our_old_eggs_are_deleted_and_none_that_a_job_needs(
    store, node, on_node, in_store, deleted
):
    def answer(**fields):
        return Reply(json.dumps({"status": "ok", **fields}), "application/json")

    scrapyd = node()
    versions = [EGG.version, "0a0dev2", "0dev3", "0a77dev4", "1700000000", "r5"]
    jobs = {state: [{"id": job}] for state, job in on_node.items()}
    scrapyd.site.other_page = lambda _: answer(versions=versions, **jobs)

    scrapyd.delete_old_eggs(lambda: in_store)
    assert sorted(scrapyd.site.deleted) == deleted

    jobs.clear()
    scrapyd.delete_old_eggs(list)
    assert set(scrapyd.site.deleted) == {"0a0dev2", "0dev3"}


def test_an_egg_replaces_those_of_its_store_under_an_earlier_password():
    def egg(url):
        return Egg(b"", "new", (f"postgresql://{url}", ""))

    earlier = egg("me:old@db/lists").folder_closer().version
    assert egg("me:new@db/lists").old_versions([earlier]) == [earlier]
    assert egg("me:old@db/other").old_versions([earlier]) == []
