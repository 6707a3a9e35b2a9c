"""The Atom feed, as a feed reader takes it."""

import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from urllib.parse import unquote

import feedparser
import lxml.html
import pytest

from tests.portal.helpers.running import Person, portal, seeded
from tests.portal.helpers.seed_feed import PAPER, SEEN, TEXTS

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("feed")]
SHOWN = [*TEXTS[:-1], "Bell and escape"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("feed")


@pytest.fixture(scope="module")
def read(folder):
    with portal(seeded(folder, "tests.portal.helpers.seed_feed"), "--no-bots") as (root, _):
        operator = Person(root)
        operator.log_in("boss")
        addresses = {}
        for town in ("São Paulo", "Pune"):
            operator.post("/operator/tokens", area=town, label=town)
        for token in operator.get("/operator.json").json()["tokens"]:
            addresses[token["label"]] = token["feed"]

        def read(town="São Paulo"):
            response = Person(root).get(addresses[town])
            headers = {name.lower(): value for name, value in response.headers.items()}
            feed = feedparser.parse(response.content, response_headers=headers)
            assert (feed.bozo, feed.version, feed.encoding) == (False, "atom10", "utf-8")
            links = {link.rel: link.href for link in feed.feed.links}
            assert links == {"self": addresses[town], "alternate": f"{root}/"}
            return feed

        yield read


def test_text_stays_text(read):
    feed = read()
    assert feed.feed.title == "Updates from São Paulo"
    assert [entry.title for entry in feed.entries] == SHOWN
    for entry, text in zip(feed.entries, SHOWN, strict=True):
        assert (entry.title_detail.type, entry.summary_detail.type) == ("text/plain", "text/html")
        summary = lxml.html.fragment_fromstring(entry.summary, create_parent=True)
        assert (summary.text, len(summary)) == (text, 0)
        assert (entry.author, entry.tags[0].term) == (PAPER, "headline")
        assert unquote(entry.link) == "http://127.0.0.1:9/夜?a=1&b=2"


def test_dates(read):
    feed = read()
    assert {datetime.fromisoformat(entry.published) for entry in feed.entries} == {SEEN}
    days = [(SEEN + timedelta(days=days)).utctimetuple() for days in (4, 3, 2, 1)]
    assert [entry.updated_parsed for entry in feed.entries] == days
    assert feed.feed.updated_parsed == days[0]


def test_an_entry_keeps_its_id_when_it_is_edited(read, folder):
    before = read()
    ids = [entry.id for entry in before.entries]
    assert len({before.feed.id, *ids}) == len(TEXTS) + 1
    with closing(sqlite3.connect(folder / "store.db", isolation_level=None)) as store:
        rename = "UPDATE clients_entry SET title = ? WHERE title = ?"
        store.execute(rename, ("Edited", TEXTS[0]))
        after = read()
        store.execute(rename, (TEXTS[0], "Edited"))
    assert after.entries[0].title == "Edited"
    assert (after.feed.id, [entry.id for entry in after.entries]) == (before.feed.id, ids)


def test_an_area_without_entries_has_a_valid_feed(read):
    feed = read("Pune")
    assert feed.entries == [] and feed.feed.updated_parsed
    assert feed.feed.id != read().feed.id
