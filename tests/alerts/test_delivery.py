from datetime import UTC, datetime

BEFORE, AFTER = "Ash,Beech,Cedar", "Ash,Beech,Elm"
RIVERS = {"url": "https://example.org/r", "title": "The Longest Rivers", "concept": "Rivers"}


def test_only_what_is_saved_after_the_alert_is_sent_and_only_once(alert, hook, save):
    save("Ash,Beech,Oak", 1)
    save(BEFORE, 1, fetched_at="2026-01-01T10:00:00Z")
    alert("add", "trees", "--to", hook.target)
    assert (alert("send").stdout, hook.messages) == ("", [])
    save(AFTER, 2)  # fetched long before the alert was added
    assert alert("send").stdout == "trees: sent 1 list update\n"
    assert alert("send").status == 0
    (body,) = hook.bodies
    assert body.splitlines() == [
        "2026-01-02 09:00 UTC: The Best Trees",
        "https://example.com/list",
        "  + Elm entered at 3",
        "  - Cedar left from 3",
    ]


def test_a_failed_delivery_joins_the_next_digest(alert, hook, save):
    alert("add", "trees", "--to", hook.target)
    save(BEFORE, 1)
    save(AFTER, 2)
    hook.status = 500
    failed = alert("send")
    assert (failed.status, "500" in failed.error) == (1, True)
    assert "500" in alert("list", "--json").printed[0]["error"]
    hook.status = 200
    save("Ash,Dąb,Elm", 3)
    assert alert("send").status == 0
    assert hook.titles == ["trees: 2 list updates"]
    assert hook.bodies[0].index("Elm entered") < hook.bodies[0].index("Dąb entered")
    assert alert("list", "--json").printed[0]["error"] is None


def test_pruning_loses_nothing(alert, hook, save):
    from topkcrawl.store.history import prune

    alert("add", "trees", "--to", hook.target)
    for day, names in enumerate([BEFORE, AFTER, "Ash,Oak,Elm"], 1):
        save(names, day)
    assert prune(None, 1) == 2
    alert("send")
    assert "Elm entered" in hook.bodies[0]
    assert "Oak entered" in hook.bodies[0]


def test_each_flag_narrows(alert, new_hook, save):
    flags = {
        "url": ("--url", "example.org/r"),
        "query": ("--query", "best trees"),
        "item": ("--item", "cedar"),
        "both": ("--item", "Cedar", "--url", RIVERS["url"]),
    }
    hooks = {name: new_hook() for name in flags}
    for name, given in flags.items():
        assert alert("add", name, "--to", hooks[name].target, *given).status == 0
    save(BEFORE, 1)
    save(AFTER, 2)
    save("Nile,Amazon,Volga", 1, **RIVERS)
    save("Amazon,Nile,Volga", 2, **RIVERS)
    assert alert("send").status == 0
    lines = {name: "".join(hook.bodies).splitlines()[2:] for name, hook in hooks.items()}
    assert lines == {
        "url": ["  ↑ Amazon rose from 2 to 1", "  ↓ Nile fell from 1 to 2"],
        "query": ["  + Elm entered at 3", "  - Cedar left from 3"],
        "item": ["  - Cedar left from 3"],
        "both": [],
    }


def test_a_query_hears_that_its_item_has_left_and_then_no_more(alert, hook, save):
    alert("add", "cedar", "--to", hook.target, "--query", "Cedar")
    for day, names in enumerate([BEFORE, AFTER, "Ash,Oak,Elm"], 1):
        save(names, day)
    alert("send")
    (body,) = hook.bodies
    assert "Cedar left from 3" in body and "Oak" not in body


def test_a_silent_target_holds_up_nothing_and_is_not_sent_to_twice(alert, new_hook, save):
    from topkcrawl.alerts.delivery import Deliverer

    silent, other = new_hook(), new_hook()
    silent.answering.clear()
    alert("add", "silent", "--to", silent.target)
    save(BEFORE, 1)
    save(AFTER, 2)
    first = Deliverer(lambda *_: None)
    first.begin_round()
    assert silent.reached.wait(10)
    alert("add", "other", "--to", other.target)
    save("Ash,Oak,Elm", 3)
    assert alert("send").stdout == "other: sent 1 list update\n"
    silent.answering.set()
    first.finish(10)
    alert("send")
    assert [("Elm entered" in body, "Oak" in body) for body in silent.bodies] == [
        (True, False),
        (False, True),
    ]


def test_the_lease_of_a_killed_process_runs_out(alert, hook, save):
    from topkcrawl.alerts.models import Alert

    alert("add", "trees", "--to", hook.target)
    save(BEFORE, 1)
    save(AFTER, 2)
    Alert.objects.update(leased_until=datetime(2020, 1, 1, tzinfo=UTC))
    alert("send")
    assert hook.titles == ["trees: 1 list update"]


def test_a_stale_list_is_told_once_until_it_recovers(alert, new_hook, save):
    from topkcrawl.store.staleness import CrawlOutcome, known_addresses, mark_failures

    def fail():
        failures = dict.fromkeys(known_addresses(), "HTTP 503")
        mark_failures(CrawlOutcome([], datetime.now(UTC), addresses=failures))

    ash, nile = new_hook(), new_hook()
    alert("add", "ash", "--to", ash.target, "--item", "Ash")
    alert("add", "nile", "--to", nile.target, "--item", "Nile")
    save(BEFORE, 1)
    for _ in range(2):
        fail()
        alert("send")
    assert ash.titles == ["ash: 1 stale list"]
    assert ash.bodies[0].endswith("The Best Trees\nhttps://example.com/list\n  HTTP 503")
    save(BEFORE, 2)  # no round sees it well
    fail()
    alert("send")
    assert (len(ash.messages), nile.messages) == (2, [])


def test_a_failing_schedule_is_told_once_until_it_recovers(alert, new_hook, monkeypatch):
    from topkcrawl.cli import main
    from topkcrawl.schedules import runs
    from topkcrawl.schedules.models import Schedule, Status

    hook, elsewhere = new_hook(), new_hook()
    main(["schedule", "add", "daily", "--every", "1d", "-a", "start=https://example.com/"])
    alert("add", "here", "--to", hook.target, "--url", "https://example.com/list")
    alert("add", "elsewhere", "--to", elsewhere.target, "--url", RIVERS["url"])
    monkeypatch.setattr(runs, "RUNS_KEPT", 3)

    def told_after(*statuses):
        for status in statuses:
            runs.begin(Schedule.objects.get(), Status.RUNNING, is_manual=False)
            runs.finish(runs.unfinished(), Status(status), "no route")
        alert("send")
        return len(hook.messages)

    assert told_after("ok") == 0
    assert told_after("failed") == told_after("stopped", "node_down", "lost", "failed") == 1
    assert told_after("ok", "failed") == told_after("failed") == 2
    assert hook.bodies[0] == "The schedule daily is failing\n  failed: no route"
    assert elsewhere.messages == []


def test_an_item_is_followed_through_a_new_name(alert, hook, save):
    tools = {"title": "The Best Email Tools", "concept": "Email Tools"}
    alert("add", "ours", "--to", hook.target, "--item", "Sendinblue")
    save("Postwing,Sendinblue,Letterly", 1, **tools)
    save("Postwing,Brevo (formerly Sendinblue),Letterly", 2, **tools)
    save("Brevo,Postwing,Letterly", 3, **tools)
    alert("send")
    (body,) = hook.bodies
    assert "Sendinblue → Brevo (formerly Sendinblue)" in body
    assert "↑ Brevo rose from 2 to 1" in body
    assert not [word for word in ("left", "is new", "Postwing") if word in body]
