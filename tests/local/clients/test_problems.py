import json
from datetime import UTC, datetime

import pytest

from tests.local.clients.sites import STORIES, paper
from tests.mockserver import Reply
from tests.mockserver.pages import TITLE, list_page
from topkcrawl.local.clients.problems import explained, plain

LOST = "DownloadFailedError: [<twisted.python.failure.Failure error.ConnectionLost: gone.>]"
CLOSED = "the site closed the connection without an answer"


@pytest.mark.parametrize(
    ("problem", "words"),
    [
        (LOST, CLOSED),
        (f"robots.txt could not be read ({LOST})", f"robots.txt could not be read ({CLOSED})"),
        (f"https://example.com/MyPage: {LOST}", f"https://example.com/MyPage: {CLOSED}"),
        ("DownloadFailedError: [<OpenSSL.SSL.Error: []>]", "no secure connection could be made"),
        ("OSError: [Errno 101] Network is unreachable", "the site could not be reached"),
        ("the page could not be read (ValueError)", "the page could not be read"),
        ("robots.txt could not be read (HTTP 503)", "robots.txt could not be read (HTTP 503)"),
    ],
)
def test_a_failure_is_put_in_plain_words(problem, words):
    assert plain(problem) == plain(words) == words


def test_a_status_is_explained():
    assert explained("HTTP 403") == "the site refuses our bot, HTTP 403"


@pytest.mark.slow
def test_a_site_that_gives_nothing_is_not_ok(client, site):
    site.pages["/"] = "<title>Town Courier</title><h1>Welcome</h1>"
    client("add", url=site.url())
    assert "nothing was read from its pages\n  Give the page" in client("poll")
    assert json.loads(client("list", "--json"))["health"] == "empty"
    assert "client mend" in client("list")
    site.pages["/"] = paper()
    client("poll")
    assert json.loads(client("list", "--json"))["health"] == "ok"
    assert "first reading: 4 new" in client("changes")


@pytest.mark.slow
@pytest.mark.parametrize("path", ["/", "/robots.txt"])
def test_a_site_that_asks_us_to_wait_is_left_alone_and_we_say_until_when(client, site, path):
    site.pages = {"/": paper(), path: Reply(status=429, headers={"Retry-After": "7200"})}
    client("add", url=site.url())
    said = client("poll")
    assert "the site has asked us to wait until" in said
    listed, asked = json.loads(client("list", "--json")), len(site.requests)
    wait = datetime.fromisoformat(listed["waiting_until"]) - datetime.now(UTC)
    assert 7000 < wait.total_seconds() <= 7201
    assert client("poll") == said
    assert (json.loads(client("list", "--json")), len(site.requests)) == (listed, asked)
    assert listed["next_poll"] == listed["waiting_until"]


@pytest.mark.slow
def test_a_list_is_untied_when_it_has_left_and_not_while_its_site_fails(site, add, poll):
    whole = {"/": paper(body=f'<a href="/best">{TITLE}</a>'), "/best": list_page()}
    ties = add("paper", site.url()).lists

    def tied_with(pages):
        site.pages = whole | pages
        poll()
        return ties.count()

    assert tied_with({}) == 1
    for failing in ({"/": Reply(status=500)}, {"/best": Reply(status=500)}, {"/best": "<p>Oops"}):
        assert tied_with(failing) == 1
    assert [tied_with(p) for p in ({"/": paper(STORIES)}, {}, {"/best": Reply(status=404)})] == [
        0,
        1,
        0,
    ]
