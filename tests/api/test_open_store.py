import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import psutil
import pytest

import topkcrawl
from tests.helpers.records import record

pytestmark = pytest.mark.usefixtures("isolated")
TREES = ["Oak", "Ash", "Érable", "Yew"]
HOST = """
import django, topkcrawl
from django.conf import settings
settings.configure(DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "own"}})
django.setup()
print(topkcrawl.open_store("lists.db").lists(), settings.INSTALLED_APPS)
"""


@pytest.mark.slow
def test_a_store_answers_as_the_commands_do_inside_a_running_loop(run):
    async def cell():
        with topkcrawl.open_store() as store:
            assert store.lists() == store.search("trees") == store.changes() == []
            assert store.consensus("trees") is store.item("Oak") is None
            assert store.add(topkcrawl.RankedList.from_dict(record(TREES))) == 1
            later = record(["Ash", "Oak", "Érable", "Elm"], day=3)
            assert store.add([later, record(TREES[::-1], url="https://example.org/")]) == 2
            assert store.add(later) == 0
            assert [each.url for each in store.lists("example.org")] == ["https://example.org/"]
            assert store.changes(since=datetime(2026, 1, 4)) == store.changes(since="1s") == []
            return {
                ("search", "Érable"): [found.to_dict() for found in store.search("Érable")],
                ("search", "best trees", "--consensus"): [store.consensus("best trees")],
                ("item", "Yew"): [store.item("Yew")],
                ("changes", "--item", "Elm"): store.changes(item="Elm"),
            }

    for command, answer in asyncio.run(cell()).items():
        assert answer and answer == run("topkcrawl", *command, "--json").printed


@pytest.mark.slow
def test_two_stores_stay_apart_and_take_threads(tmp_path):
    urls = [f"https://example.com/{n}" for n in range(8)]
    with topkcrawl.open_store("é #1.db") as one, topkcrawl.open_store("sqlite:///two.db") as two:
        with ThreadPoolExecutor(4) as pool:
            assert sum(pool.map(one.add, [record([u, *TREES], url=u) for u in urls])) == 8
        two.add({"url": urls[0], "title": "Top Teas", "items": [{"rank": 1, "name": "Sencha"}]})
        assert sorted(each.url for each in one.lists()) == urls
        assert two.lists()[0].to_pandas()["name"].tolist() == ["Sencha"]
    assert (tmp_path / "é #1.db").exists()
    with pytest.raises(topkcrawl.StoreError, match="closed"):
        one.lists()


@pytest.mark.slow
def test_bad_input_saves_nothing_and_a_lost_process_is_replaced():
    before = set(psutil.Process().children())
    with topkcrawl.open_store("lists.db") as store:
        with pytest.raises(TypeError, match="NoneType"):
            store.add(None)
        with pytest.raises(ValueError, match='"url"'):
            store.add([record(TREES), record(TREES, url="")])
        for call in (store.search, store.item, lambda text: store.changes(since=text + "soon")):
            with pytest.raises(ValueError, match=r"empty|takes an age"):
                call(" ")
        (child,) = set(psutil.Process().children()) - before
        child.kill()
        os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
        assert store.lists() == []
    assert set(psutil.Process().children()) <= before


@pytest.mark.slow
def test_a_store_that_cannot_be_opened_raises(tmp_path):
    (tmp_path / "notes.txt").write_text("Not a database. " * 20)
    with pytest.raises(topkcrawl.StoreError, match="cannot open the store"):
        topkcrawl.open_store(tmp_path / "notes.txt")
    with pytest.raises(ValueError, match="must be sqlite") as refusal:
        topkcrawl.open_store("mysql://me:secret@127.0.0.1/lists")
    assert "secret" not in str(refusal.value)


@pytest.mark.slow
def test_a_host_keeps_its_own_django(run, tmp_path):
    result = run("python", "-X", "dev", "-c", HOST)
    assert (result.stdout, result.stderr) == ("[] []\n", "")
    assert not (tmp_path / "own").exists()
