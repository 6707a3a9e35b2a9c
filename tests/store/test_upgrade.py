"""The first crawl after the way of reading pages has changed."""

import json
import zlib
from datetime import UTC, datetime
from hashlib import sha256

import pytest

from tests.extraction.pages import STORIES, TREES, each, page
from tests.helpers import ROOT
from tests.helpers.records import record
from tests.mockserver.paged import series
from tests.mockserver.pages import BEST, WORST, airlines_page
from tests.store.pages import URL, source, visit
from tests.store.records import kept, recorded
from tests.store.scenarios import SWAP, SWAPPED, trees
from topkcrawl.cli import changes as changes_command
from topkcrawl.crawl.workers import rereading
from topkcrawl.errors import NoList
from topkcrawl.extraction import provenance
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.provenance import Provenance, extractor_id, pack_pages, unpack_pages
from topkcrawl.extraction.rules.rule import Rule

A, B, C, D, E, F = TREES
EARLIER, TODAY = Provenance("1"), Provenance(extractor_id(URL, Options()))


def priced(names, **prices):
    form = "<h2>{n}. {name}</h2><p>{text}</p><p>Price: $%d</p>"
    items = (each(form % prices.get(name, 43), [name], n) for n, name in enumerate(names, 1))
    return page("The 6 Best Trees", "".join(items))


def flags():
    from topkcrawl.store.models import Version

    return list(Version.objects.order_by("pk").values_list("read_differently", flat=True))


@pytest.fixture
def misread(save):
    """Stores what an earlier extractor made of a page."""

    def misread(pages, names, **fields):
        earlier = Provenance("1", pack_pages(pages))
        return save(record(names, url=pages.url, **fields), provenance=earlier)

    return misread


def test_another_reading_of_the_same_pages_needs_another_version_number():
    """The version and the hash are the last release's. Set both anew when pinning a release."""
    files = (ROOT / "tests/pages").rglob("*.json")
    hashes = sorted(sha256(file.read_bytes()).digest() for file in files)
    reads_as_released = sha256(b"".join(hashes)).hexdigest()[:8] == "5bf3e14f"
    assert reads_as_released or provenance.EXTRACTOR_VERSION > 2


@pytest.mark.parametrize(
    "names", [[f"{name} Buy now" for name in TREES], [A, "Advert", B, C], STORIES, TREES[::-1]]
)
def test_the_kept_page_is_the_baseline_and_the_old_version_stays(misread, names):
    misread(source(priced(TREES)), names, prices={B: "$4300"})
    assert not visit(source(priced(SWAPPED, Rowan=25), day=2)).stale_since
    assert recorded() == [SWAP[0], ("changed", B, "$43", "$25"), SWAP[1]]
    assert (kept(), any(flags())) == ([names, TREES, SWAPPED], False)


def test_an_upgrade_that_reads_the_same_adds_no_version(store, monkeypatch):
    visit(source(trees(TREES)))
    monkeypatch.setattr(provenance, "EXTRACTOR_VERSION", 99)
    assert visit(source(trees(TREES), day=2)).current.extractor == "99"
    assert kept() == [TREES]


def test_all_pages_of_a_list_are_kept_and_read_again(misread):
    def pages(day, old="", new=""):
        first, second = series(["/list", "/list?page=2"]).values()
        later = source(second.replace(old, new), day, f"{URL}?page=2")
        return source(first, day, continuations=[later])

    misread(pages(1), STORIES)
    visit(pages(2, "Tallinn", "Riga"))
    assert [change[:2] for change in recorded()] == [("added", "Riga"), ("removed", "Tallinn")]


def test_pages_come_back_as_the_extractor_saw_them():
    later = source("<p>\ud800 東京", url=f"{URL}/2", has_unread_rest=True)
    again = unpack_pages(pack_pages(source("<p>é", rendered=True, continuations=[later])))
    assert (again.html, again.rendered) == ("<p>é", True)
    assert [(one.html, one.has_unread_rest) for one in again.continuations] == [(later.html, True)]


def test_a_wall_on_the_day_of_an_upgrade_is_still_doubted(misread):
    misread(source(trees(TREES)), ["Home", "News", "Guides"])
    wall = page("The 6 Best Trees", f"<ol>{each('<li><a href=/{n}>{name}</a>', STORIES)}</ol>")
    stored = visit(source(wall, day=2))
    assert stored.stale_since and (kept()[-1], recorded()) == (TREES, [])


def test_pages_that_pass_a_workers_caps_count_as_not_kept(misread, monkeypatch):
    def too_slow(*_):
        raise NoList("too_slow")

    misread(source(priced(TREES)), TREES, prices={B: "$4300"})
    monkeypatch.setattr(rereading, "_read_kept", too_slow)
    visit(source(priced(SWAPPED), day=2))
    assert (recorded(), flags()) == (SWAP, [False, True])


@pytest.mark.parametrize(("price", "changes"), [("$43", 1), ("$7, from a script", 0)])
def test_an_earlier_releases_response_serves_if_it_shows_the_version(save, price, changes):
    from topkcrawl.store.models import KeptPages, StoredList

    save(record(TREES, prices={B: price}), provenance=EARLIER)
    body, headers = zlib.compress(priced(TREES).encode()), {"Content-Type": "text/html"}
    StoredList.objects.update(pages=KeptPages.objects.create(id="a", body=body, headers=headers))
    visit(source(priced(TREES, Rowan=25), day=2))
    assert recorded() == [("changed", B, "$43", "$25")][:changes]
    assert KeptPages.objects.get().headers is None


def test_without_pages_both_versions_stay_and_only_names_are_compared(save, capsys, monkeypatch):
    monkeypatch.setenv("TOPK_DATABASE_URL", "sqlite:///open already")
    save(record([f"{A}[1]", B, C, D, E], prices={C: "$4999"}), provenance=EARLIER)
    save(record([B, A, C, D, F], prices={C: "$49.99"}, day=2), provenance=TODAY)
    assert recorded() == [*SWAP, ("added", F, None, 5), ("removed", E, 5, None)]
    assert flags() == [False, True]
    changes_command.main([])
    assert "(Read differently from the version before" in capsys.readouterr().out
    changes_command.main(["--json"])
    assert all(
        json.loads(line)["read_differently"] for line in capsys.readouterr().out.splitlines()
    )


def test_without_pages_another_list_of_the_page_is_taken_and_said_to_be(save, capsys, monkeypatch):
    monkeypatch.setenv("TOPK_DATABASE_URL", "sqlite:///open already")
    save(record(["Home", "Shop", A]), provenance=EARLIER)
    assert not save(record(TREES, day=2), provenance=TODAY).stale_since
    assert (len(kept()), recorded()) == (2, [])
    changes_command.main([])
    assert f"could be compared: 2026-01-02 09:00 UTC, {URL}" in capsys.readouterr().err


@pytest.mark.parametrize(
    "failure",
    [
        record([A, B], k=6, complete=False, day=2),
        record(["Reload", "Wait"], title="Two ways to get in", concept="ways", day=2),
    ],
)
def test_without_pages_a_failure_still_leaves_the_list_stale(save, failure):
    save(record(TREES, k=6), provenance=EARLIER)
    assert save(failure, provenance=TODAY).stale_since and kept() == [TREES]


@pytest.mark.parametrize(("later", "is_said"), [(Provenance(), False), (TODAY, True)])
def test_a_programs_record_hides_no_change_of_price(save, later, is_said):
    trimmed = record(TREES, prices={B: "$43"})
    for item in trimmed["items"]:
        del item["stated_rank"]
    save(trimmed)
    save(record(TREES, prices={B: "$25"}, day=2), provenance=later)
    assert (recorded(), flags()) == ([("changed", B, "$43", "$25")], [False, is_said])


def test_a_copy_that_lags_still_undoes_nothing(save):
    copy = "https://example.com/copy"
    for url in (URL, copy):
        save(record([A, B, f"{C}*"], url=url), canonical=URL, provenance=EARLIER)
    save(record([B, A, f"{C}*"], day=2), provenance=EARLIER)
    for day in (3, 4):
        both = record([A, B, C], url=copy, day=day), record([B, A, C], day=day)
        assert len({save(one, provenance=TODAY) for one in both}) == 1
    assert recorded() == SWAP


def test_only_the_last_pages_are_kept_and_only_while_they_gave_the_version(save):
    from topkcrawl.store.history import prune
    from topkcrawl.store.models import KeptPages

    for day, names in enumerate([TREES, SWAPPED], 1):
        stored = visit(source(trees(names), day))
    save(stored.record.to_dict())  # as when a paused crawl saves its lists again
    assert unpack_pages(KeptPages.objects.get().body).html == trees(SWAPPED)
    save(record(TREES, day=3))
    assert not KeptPages.objects.exists()
    visit(source(trees(TREES), day=4))
    for day, left in ((4, 1), (5, 0)):
        prune(datetime(2026, 1, day, tzinfo=UTC), 1)
        assert KeptPages.objects.count() == left


def test_all_that_changes_a_reading_names_another_extractor(tmp_path):
    for name, text in (("a.csv", "trees,Ash"), ("b.csv", "trees,Elm"), ("c.csv", "trees,Elm")):
        (tmp_path / name).write_text(text)
    rule, elsewhere = Rule(URL, items="h2"), Rule("https://example.org/*", items="h2")
    others = [
        Options(models=tmp_path),
        Options(knowledge=tmp_path / "a.csv"),
        Options(knowledge=tmp_path / "b.csv"),
        Options(ranker="plain"),
        Options(rules=(rule,)),
        Options(rules=(Rule(URL, items="h3"),)),
    ]
    names = [extractor_id(URL, options) for options in others]
    assert len({*names, TODAY.extractor, extractor_id(URL, Options(), ["my.Stage"])}) == 8
    assert extractor_id(URL, Options(knowledge=tmp_path / "c.csv")) == names[2]
    assert extractor_id(URL, Options(0.9, partial=True, rules=(elsewhere,))) == TODAY.extractor


def test_a_list_that_is_no_longer_the_main_one_keeps_its_history(misread):
    from topkcrawl.store.lists import lists_at

    earlier = misread(source(airlines_page(), 1), WORST, title="The 5 Best and 5 Worst Airlines")
    visit(source(airlines_page(Best=BEST, Worst=[*WORST[:4], "Kite Hop"]), 2))
    assert [each.pk == earlier.pk for each in lists_at(URL)] == [False, True]
    assert recorded() == [("added", "Kite Hop", None, 5), ("removed", "Jolt Air", 5, None)]
