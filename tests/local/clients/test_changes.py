import json
from dataclasses import replace
from datetime import UTC, date, datetime

import pytest

from tests.local.clients.saved import HOME, OFFERS, SALE, TEA, YOGA
from topkcrawl.cli import main
from topkcrawl.local.clients.results import PageResult
from topkcrawl.local.entries import FoundEntry

SHOPS = [FoundEntry("shop", f"Shop {name}", HOME + name, f"Level 1, {name}") for name in "abcdefgh"]


def news():
    from topkcrawl.local.clients.changes import entry_changes

    return [(c.kind, c.entry.title, c.field, c.old, c.new) for c in entry_changes()]


def test_an_event_of_one_day_shows_that_day_once(mall, client):
    day = date(2030, 3, 9)
    mall.shows(replace(YOGA, date=day, ends=day), replace(TEA, date=day, ends=date(2030, 3, 10)))
    printed = client("entries")
    assert f"{YOGA.title} (2030-03-09)" in printed
    assert f"{TEA.title} (2030-03-09 to 2030-03-10)" in printed


def test_an_entrys_life_is_kept_and_a_first_reading_is_no_news(mall, client):
    yoga = replace(YOGA, details={"time": "19:30", "place": "Café Ré"})
    mall.shows(SALE, yoga)
    assert news() == []
    later = replace(yoga, date=date(2030, 3, 9), details={"time": "20:00", "place": "Café Ré"})
    assert mall.shows(later, TEA) == (1, 1, 1, 0)
    mall.shows(later, TEA, SALE)
    assert news() == [
        ("edited", YOGA.title, "date", "2030-03-02", "2030-03-09"),
        ("edited", YOGA.title, "time", "19:30", "20:00"),
        ("new", TEA.title, "", None, None),
        ("retired", SALE.title, "", None, None),
        ("revived", SALE.title, "", None, None),
    ]
    printed = client("changes", "--client", "mall")
    assert "… first reading: 2 new" in printed
    assert f"~ {YOGA.title} changed its time: 19:30 → 20:00" in printed
    last = json.loads(client("changes", "--json", "--since", "2030-03-01T06:03"))
    assert (last["kind"], last["at"]) == ("revived", "2030-03-01T06:03:00Z")
    assert "time: 20:00, place: Café Ré" in client("entries")
    shown = json.loads(client("entries", "--json").splitlines()[-1])
    assert (shown["details"], shown["time"], shown["phone"]) == (later.details, "20:00", None)
    mall.client.entries.update(hidden=True)
    assert "No changes" in client("changes")


def test_a_section_that_is_first_read_late_is_no_news_but_a_new_one_is(mall):
    home = PageResult(HOME, entries=[TEA], sections=[OFFERS])
    mall.save(home, PageResult(OFFERS, "HTTP 503"))
    mall.save(home, PageResult(OFFERS, entries=SHOPS))
    home.sections.append(HOME + "events")
    mall.save(home, PageResult(OFFERS, entries=SHOPS), PageResult(HOME + "events", entries=[YOGA]))
    assert news() == [("new", YOGA.title, "", None, None)]


def test_a_new_reader_edits_nothing_and_the_sites_own_edit_is_still_told(mall):
    mall.shows(*SHOPS)
    mall.client.pages.update(reader_version=1)
    mall.save(PageResult(HOME, "HTTP 503"))
    before = mall.rows()
    reread = [replace(shop, summary=None, details={"floor": "1"}) for shop in SHOPS]
    reread[0] = replace(reread[0], title="Arden Books")
    assert mall.shows(*reread) == (0, 1, 0, 0)
    assert news() == [("edited", "Arden Books", "title", "Shop a", "Arden Books")]
    assert mall.rows()[1] == before[1] | {"summary": None, "details": {"floor": "1"}}
    assert mall.shows(*(replace(shop, details={"floor": "2"}) for shop in reread)) == (0, 8, 0, 0)


@pytest.mark.parametrize(
    ("area", "end"), [("Pune", "2030-03-02T18:29:59Z"), ("Chicago", "2030-03-03T05:59:59Z")]
)
def test_an_event_is_retired_at_the_end_of_its_own_last_day(mall, client, area, end):
    client("edit", "Mall", "--area", area)
    ancient = FoundEntry("event", "Founding day", date=date(1, 1, 1))
    mall.shows(YOGA, TEA, ancient)
    mall.shows(TEA, hours=200)
    assert json.loads(client("entries", "--json", "--all").splitlines()[0])["retired_at"] == end


def test_prune_drops_long_retired_entries_for_good(mall, client, capfd):
    from topkcrawl.local.clients.models import EntryChange

    mall.now = datetime(2020, 3, 1, tzinfo=UTC)
    past = replace(YOGA, date=date(2020, 1, 1))
    mall.shows(SALE, TEA, past, *SHOPS[:2])
    mall.client.entries.filter(title=SALE.title).update(hidden=True)
    mall.shows(past, *SHOPS[:2])
    mall.now = datetime.now(UTC)
    mall.shows(past, SHOPS[0])
    for arguments in (["--keep", "1"], ["--dry-run"], []):
        main(["prune", *arguments])
    assert capfd.readouterr().out.splitlines() == [
        "Dropped 0 old versions",
        "Would drop 0 old versions and 2 retired entries",
        "Dropped 0 old versions and 2 retired entries",
    ]
    assert mall.shows(past, SHOPS[0]) == (0, 0, 0, 0)
    assert [row["title"] for row in mall.rows()] == [SALE.title, "Shop a", "Shop b"]
    assert list(EntryChange.objects.values_list("kind", "entry__title")) == [("retired", "Shop b")]
