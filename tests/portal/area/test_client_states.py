"""What the portal says of entries' details and ends, and of sites that give nothing or are busy."""

import subprocess
import sys

import feedparser
import pytest

from tests.helpers import ROOT
from tests.portal.helpers.running import PASSWORD, Person, portal

STATES = """
from datetime import UTC, date, datetime
from tests.portal.helpers import seed
seed.main()
from topkcrawl.local.clients.models import Client, Entry
now = datetime.now(UTC)
Client.objects.update(polled_at=now)
Client.objects.filter(name="Paris Mall").update(is_empty=True)
Client.objects.filter(name="Pune Mall").update(
    down_since=now,
    problem="the site closed the connection without an answer",
    waits={"http://127.0.0.1:9/": datetime(2099, 1, 2, 6, 30, tzinfo=UTC).timestamp()},
)
details = {"phone": "020 5550 0100", "place": "<b>Café</b>", "time": "19:30", "floor": "2"}
Entry.objects.filter(title="Pune Mall offer").update(details=details)
ended = Entry.objects.filter(title="Pune Mall notice")
end = datetime(2020, 3, 2, 18, 29, tzinfo=UTC)
ended.update(kind="event", date=date(2020, 3, 2), retired_at=end)
"""


@pytest.mark.slow
def test_details_ends_and_troubles_are_shown(environment, tmp_path):
    environment["TOPK_DATABASE_URL"] = f"sqlite:///{tmp_path}/store.db"
    for arguments in (["-c", STATES], ["-m", "topkcrawl", "operator", "boss"]):
        command = [sys.executable, *arguments]
        subprocess.run(command, input=PASSWORD.encode(), env=environment, cwd=ROOT, check=True)
    with portal(environment, "--no-bots") as (root, _):
        boss = Person(root)
        boss.log_in("boss")
        boss.post("/area", place="Pune")
        boss.post("/operator/tokens", area="Pune", label="Forum")
        assert "&lt;b&gt;Café&lt;/b&gt;" in boss.get("/entries").text
        entry = boss.get("/clients/1.json").json()["entries"][0]
        assert (entry["time"], entry["speciality"], len(entry["details"])) == ("19:30", None, 4)
        (token,) = boss.get("/operator.json").json()["tokens"]
        summaries = [
            item.summary for item in feedparser.parse(boss.get(token["feed"]).text).entries
        ]
        assert any("Time: 19:30 · Place: &lt;b&gt;Café" in summary for summary in summaries)
        assert "Ended 2 Mar 2020" in boss.get("/entries?past=1").text
        wait = "asked us to wait until 2 Jan 2099, 12:00 IST"
        page = boss.get("/clients/1").text
        assert wait in page and "Checked" not in page
        page = boss.get("/operator").text
        for words in (wait, "closed the connection", "Nothing read", "also registered for"):
            assert words in page
