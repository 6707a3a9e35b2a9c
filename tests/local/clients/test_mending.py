import json

import pytest

from tests.local.clients.sites import STORIES, paper

pytestmark = pytest.mark.slow
STALLS = ["Crème Brûlée Corner", "Dune Outdoor", "Arden Books", "Indigo Loom"]


def with_stalls(names):
    rows = "".join(f'<li class="stall"><b>{name}</b> <i>Row 2</i></li>' for name in names)
    return paper(body=f"<aside><h3>Our sponsors</h3><ul>{rows}</ul></aside>")


def test_a_mend_outlives_its_examples_and_can_be_undone(client, site):
    def titles():
        return sorted(
            json.loads(line)["title"] for line in client("entries", "--json").splitlines()
        )

    site.pages["/"] = with_stalls(STALLS)
    client("add", url=site.url())
    client("poll")
    misread = titles()
    assert STORIES[0] in misread
    mend = ("mend", "Town Courier", "--like", STALLS[0], "--like")
    assert f"Mended {site.url()}: 4 entries" in client(*mend, STALLS[-1])
    assert titles() == sorted(STALLS)
    site.pages["/"] = with_stalls(later := [*STALLS[1:3], "Copper Kettle"])
    client("poll")
    assert titles() == sorted(later)
    changes = map(json.loads, client("changes", "--json").splitlines())
    assert sum(not change["first_reading"] for change in changes) == 3
    site.pages["/"] = with_stalls(STALLS)
    assert "Undid the mend" in client("mend", "Town Courier", "--undo")
    assert titles() == misread
    assert "has no mend" in client("mend", "Town Courier", "--undo", status=2)


def test_titles_that_are_not_found_mend_nothing(client, site):
    site.pages["/"] = paper()
    client("add", url=site.url())
    mend = ("mend", "Town Courier", "--like", STORIES[0], "--like", "Mayor resigns")
    assert f': "Mayor resigns" was not found on {site.url()}' in client(*mend, status=2)
    assert "not among its pages" in client(*mend, "--url", site.url("/other"), status=2)
    listed = json.loads(client("list", "--json"))
    assert (listed["mends"], listed["entries"]) == ([], 4)
