"""A store in which release 1c141be merged items is repaired when it is opened."""

import gzip
import json

from tests.helpers import ROOT
from tests.release.pinned import FIXTURES, SECOND

REPORT = """
import json
from topkcrawl.cli.stored import opened_portal
from topkcrawl.config import Config

with opened_portal(Config.from_environment()):
    from django.contrib.auth.models import User
    from topkcrawl.alerts.models import Alert, Notice
    from topkcrawl.alerts.outbox import put_into_words
    from topkcrawl.alerts.scope import Scope
    from topkcrawl.portal.following.follows import Follows, update_keys
    from topkcrawl.store.history import change_as_json, changes
    from topkcrawl.store.models import Change
    from topkcrawl.store.lists import current_records

    def told(user):
        followed = Follows(user.pk)
        updates = followed.updates(update_keys(followed.list_changes(), followed.entry_changes()))
        lines = sorted(f"{line['name']} {line['words']}" for u in updates for line in u["lines"])
        return [*followed.items, lines]

    put_into_words(Scope(Alert.objects.get()))
    print(json.dumps({
        "entities": {r["url"]: [i["entity"] for i in r["items"]] for r in current_records()},
        "changes": [change_as_json(c) for _, batch in changes(None, None) for c in batch],
        "follows": {user.username: told(user) for user in User.objects.all()},
        "alert": [notice.lines[2:] for notice in Notice.objects.all()],
        "last_change": Change.objects.latest("pk").pk,
    }))
"""
RECORDED_CHANGES = 18


def test_merged_items_are_parted_and_their_history_is_corrected(run, tmp_path):
    store = tmp_path / "merges.db"
    store.write_bytes(gzip.decompress((FIXTURES / SECOND / "merges.db.gz").read_bytes()))
    env = {"TOPK_DATABASE_URL": f"sqlite:///{store}", "PYTHONPATH": str(ROOT)}
    report = json.loads(run("python", "-c", REPORT, env=env).stdout)

    def changes(site):
        own = (row for row in report["changes"] if site in row["url"])
        return {(row["kind"], row["name"], row["old"], row["new"]) for row in own}

    def entities(site):
        return report["entities"][f"https://{site}.test/list"]

    assert (
        changes("vpns")
        == changes("twin")
        == {
            ("added", "Yarrow Veil", None, 5),
            ("removed", "Elsby Mask", 5, None),
        }
    )
    assert changes("hosts") == {
        ("added", "Osprey Racks", None, 5),
        ("removed", "Nettle Space", 5, None),
    }
    assert {kind for kind, *_ in changes("return")} == {"added", "removed"}
    assert ("changed", "Quillo", "Sendwell", "Quillo") in changes("tools")
    assert changes("chart") == {("moved", "Home", 5, 1), ("moved", "Home", 1, 5)}
    assert changes("radio") == {("added", "Rain", None, 2), ("removed", "Rain", 2, None)}
    assert report["last_change"] == RECORDED_CHANGES  # so no digest tells old news again

    elsby, yarrow, (otto, mira, *_) = entities("rival")[0], entities("third")[0], entities("hits")
    assert entities("vpns")[4] == yarrow != elsby
    assert entities("chart")[::4] == [otto, mira] == [entities("radio")[0], mira] != [mira, mira]
    nell = report["follows"].pop("nell")
    assert nell[0] != entities("radio")[1] and nell[1] == ["Rain left from 2"]
    assert report["follows"] == {
        "elsby": [elsby, ["Elsby Mask left from 5"] * 2],
        "yarrow": [yarrow, ["Yarrow Veil entered at 5"] * 2],
        "mira": [mira, ["Home fell from 1 to 2", "Home fell from 1 to 5"]],
        "otto": [otto, ["Home rose from 2 to 1", "Home rose from 5 to 1"]],
    }
    assert report["alert"] == [["- Elsby Mask left from 5"]] * 2
