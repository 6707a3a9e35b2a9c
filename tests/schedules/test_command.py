import json
import time
from pathlib import Path

import pytest

from tests.mockserver.pages import CITIES, list_page, plain_page
from topkcrawl.errors import BadInput
from topkcrawl.schedules import definition

QUICK = ("-s", "TOPK_RENDER=never", "-s", "DOWNLOAD_DELAY=0", "-s", "AUTOTHROTTLE_ENABLED=0")


@pytest.fixture
def schedule(run):
    return lambda *arguments, **options: run("topkcrawl", "schedule", *arguments, **options)


@pytest.mark.slow
def test_add_replace_list_and_remove(schedule):
    start = ("-a", "start=http://me:hunter2@127.0.0.1/")
    assert schedule("add", "Weekly", "--every", "6h", *start).status == 0
    weekly = ("add", "weekly", "--cron", "0 6 * * 1", "--timezone", "asia/kolkata", *start)
    assert "--replace" in schedule(*weekly).error
    assert "Next run: Mon" in schedule(*weekly, "--replace").stdout

    listed = schedule("list", "--json")
    (shown,) = listed.printed
    assert (shown["every"], shown["timezone"], shown["last_run"]) == (None, "Asia/Kolkata", None)
    assert shown["next_run"].endswith("T00:30:00Z")
    assert "hunter2" not in listed.stdout

    assert schedule("remove", "weekly").status == 0
    assert "no schedule is named" in schedule("run", "weekly").error


@pytest.mark.parametrize(
    ("check", "typed", "cause"),
    [
        (definition.checked_name, "../up", "a name has"),
        (definition.checked_arguments, [], "-a start=URL"),
        (definition.checked_arguments, ["start"], "NAME=VALUE"),
        (definition.checked_arguments, ["start=./missing.txt"], "no such file"),
        (definition.checked_arguments, ["start=http://127.0.0.1/", "dept=1"], "dept"),
        (definition.checked_settings, ["TOPK_RENDR=never"], "closest is TOPK_RENDER"),
        (definition.checked_settings, ["DOWNLOAD_DELAY=slow"], "a number"),
        (definition.checked_settings, ["TOPK_DATABASE_URL=sqlite:///x"], "environment"),
    ],
)
def test_a_mistake_is_refused_at_once(check, typed, cause):
    with pytest.raises(BadInput, match=cause):
        check(typed)


@pytest.mark.slow
def test_a_run_needs_no_daemon_and_finds_its_file_from_any_folder(schedule, run, site, tmp_path):
    site.pages["/"] = list_page()
    (tmp_path / "urls.txt").write_text(site.url())
    (elsewhere := tmp_path / "elsewhere").mkdir()
    odd = {"TOPK_DATA_DIR": str(tmp_path / "100% données #1")}
    schedule("add", "cities", "--every", "1d", "-a", "start=urls.txt", *QUICK, env=odd)

    assert "ok: 1 list from 1 page" in schedule("run", "cities", cwd=elsewhere, env=odd).stdout
    last = schedule("list", "--json", env=odd).printed[0]["last_run"]
    record = json.loads(Path(last["output"]).read_bytes())
    assert [item["name"] for item in record["items"]] == CITIES
    assert "Lists go to" in Path(last["log"]).read_text()

    site.pages.clear()
    assert "no start page could be fetched" in schedule("run", "cities", env=odd).error
    assert "404" in schedule("list", env=odd).stdout
    (tmp_path / "urls.txt").unlink()
    assert "urls.txt: no such file" in schedule("run", "cities", env=odd).error


@pytest.mark.slow
def test_a_run_excludes_another_and_ends_at_its_time_cap_with_its_lists(schedule, site):
    site.pages = {"/": plain_page("/list", "/slow"), "/list": list_page(), "/slow": site.hang}
    start = ("-a", f"start={site.url()}")
    schedule("add", "slow", "--every", "1d", "--time-cap", "4s", *start, *QUICK)

    assert schedule("run", "slow", "--no-wait").status == 0
    assert "running already" in schedule("run", "slow").error
    for _ in range(30):
        if last := schedule("list", "--json").printed[0]["last_run"]:
            break
        time.sleep(3)
    assert (last["status"], last["lists"]) == ("capped", 1)
    assert json.loads(Path(last["output"]).read_bytes())["k"] == 5


def test_a_remote_node_is_refused_with_sqlite():
    from topkcrawl.config import Config
    from topkcrawl.schedules.nodes import given_nodes

    # This only reads the address; no node is called.
    with pytest.raises(BadInput, match="a remote node needs PostgreSQL") as refusal:
        given_nodes(["http://me:hunter2@node.invalid:6800"], Config())
    assert "hunter2" not in str(refusal.value)
