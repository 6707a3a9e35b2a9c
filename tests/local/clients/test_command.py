import json

import pytest

from tests.local.clients.sites import STORIES, paper


def test_add_poll_show_remove(client, site):
    site.pages["/"] = paper()
    assert "in Pune, Maharashtra, India" in client("add", url=site.url())
    assert "not polled yet" in client("list")
    assert client("poll") == "Town Courier: 4 new, 0 edited, 0 retired; 4 entries\n"
    entries = list(map(json.loads, client("entries", "--json").splitlines()))
    assert [(e["title"], e["client"]) for e in entries] == [(s, "Town Courier") for s in STORIES]
    assert entries[0]["url"] == site.url("/story/council")
    assert STORIES[0] in client("entries", "--client", "town courier", "--all")
    listed = json.loads(client("list", "--json"))
    assert (listed["health"], listed["entries"], listed["trusted"]) == ("ok", 4, True)
    assert listed["last_poll"] < listed["next_poll"]
    assert "exists" in client("add", name="TOWN  courier", status=2)
    client("remove", "town courier")
    assert client("entries", "--json", "--all") == client("list", "--json") == ""
    assert "no client is named" in client("poll", "Town Courier", status=2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"area": "Paris"}, "Paris, Texas, United States (id 4717560"),
        ({"area": "Xyzzyville"}, "no town or city"),
        ({"kind": "zoo"}, "mall, news, hospital, other"),
        ({"name": " "}, "1 to 100 characters"),
        ({"url": "file:///notes.html"}, "no http or https address"),
        ({"url": "https://me:secret@example.com/"}, "user name or password"),
    ],
)
def test_bad_input_adds_nothing(client, options, message):
    assert message in client("add", status=2, **options)
    assert "No clients" in client("list")
