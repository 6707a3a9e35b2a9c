import json

import topkcrawl
from tests.helpers.records import record

TREES = ["Oak", "Ash", "Érable", "Yew"]


def test_a_store_takes_an_import_and_outlasts_a_restart(postgresql, postgresql_url, run):
    versions = [record(TREES, day=2), record(["Ash", "Oak", "Érable", "Yew"])]
    lines = "\n".join(map(json.dumps, versions)).encode()
    env = {"TOPK_DATABASE_URL": postgresql_url}
    said = [run("topkcrawl", "import", "-", stdin=lines, env=env).stderr for _ in range(2)]
    assert said == ["Read 2 lists: 1 new, 1 changed\n", "Read 2 lists: 2 unchanged\n"]
    with topkcrawl.open_store(postgresql_url) as store:
        assert store.search("Érable")[0].match["rank"] == 3
        postgresql.stop()
        postgresql.start()
        assert [(change["old"], change["new"]) for change in store.changes(item="Oak")] == [(2, 1)]
        assert store.item("Oak")["name"] == "Oak"
