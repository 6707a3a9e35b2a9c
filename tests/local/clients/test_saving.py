from dataclasses import replace
from datetime import UTC, date, datetime

import pytest

from tests.local.clients.saved import HOME, OFFERS, SALE, TEA, YOGA
from topkcrawl.config import Config
from topkcrawl.local.clients.results import PageResult
from topkcrawl.local.entries import FoundEntry


def test_the_same_page_again_changes_nothing(mall):
    assert mall.shows(SALE, TEA, SALE, YOGA) == (3, 0, 0, 0)
    before = mall.rows()
    tracked = replace(SALE, url=SALE.url + "?utm_source=home")
    assert mall.shows(YOGA, TEA, tracked) == (0, 0, 0, 0)
    assert mall.rows() == before
    assert before[1]["url"] == HOME


@pytest.mark.parametrize(
    ("entry", "edit"),
    [
        (SALE, {"title": "Everything must go", "summary": "Last days"}),
        (TEA, {"title": "A pot on the house"}),
        (TEA, {"title": "Free tea with every slice of cake", "summary": "Weekdays"}),
        (TEA, {"summary": "Mondays only"}),
        (YOGA, {"date": date(2030, 3, 9)}),
        (replace(YOGA, url=None), {"date": date(2030, 3, 9)}),
    ],
)
def test_an_edit_keeps_the_entry(mall, entry, edit):
    mall.shows(entry)
    assert mall.shows(replace(entry, **edit)) == (0, 1, 0, 0)
    (row,) = mall.rows()
    assert {name: row[name] for name in edit} == edit


@pytest.mark.parametrize("url", [None, SALE.url])
def test_another_form_of_the_same_text_is_no_edit(mall, url):
    mall.shows(FoundEntry("offer", "Tea & Café $5", url, "Up to 1.500 € today"))
    again = FoundEntry("offer", "Tea &amp; Cafe\u0301\u200b US$5.00", url, "Up to €1500 today")
    assert mall.shows(again) == (0, 0, 0, 0)
    assert mall.shows(replace(again, summary="Up to €1500 this week")) == (0, 1, 0, 0)


def test_a_new_tenant_is_no_edit_of_the_old_one(mall):
    mall.shows(FoundEntry("shop", "Arden Books", summary="Level 1"))
    assert mall.shows(FoundEntry("shop", "Dune Outdoor", summary="Level 1")) == (1, 0, 1, 0)


def test_an_entry_leaves_and_returns_as_it_was(mall):
    mall.shows(SALE, TEA, YOGA)
    mall.client.entries.update(hidden=True)
    before = mall.live()
    assert mall.shows(YOGA) == (0, 0, 2, 0)
    assert mall.shows(SALE, TEA, YOGA) == (0, 0, 0, 2)
    assert mall.live() == before
    assert all(row["hidden"] for row in mall.rows())


def test_entries_that_share_a_link_stay_apart(mall):
    shop = FoundEntry("shop", "Dune Outdoor", SALE.url)
    next_week = replace(YOGA, date=date(2030, 3, 9))
    home = PageResult(HOME, entries=[shop, YOGA, next_week], sections=[OFFERS])
    assert mall.save(home, PageResult(OFFERS, entries=[SALE])) == (4, 0, 0, 0)


def test_a_teaser_and_its_section_give_one_entry(mall):
    teasers = [FoundEntry("notice", "Coats!", SALE.url), FoundEntry("notice", TEA.title, OFFERS)]
    home = PageResult(HOME, entries=teasers, sections=[OFFERS])
    mall.save(home, PageResult(OFFERS, entries=[SALE, TEA]))
    assert [(r["kind"], r["title"]) for r in mall.rows()] == [
        ("offer", e.title) for e in (SALE, TEA)
    ]


def test_a_day_ends_in_the_clients_area_even_while_the_site_is_down(mall):
    ending = replace(SALE, date=date(2030, 1, 1), ends=YOGA.date)
    begun = replace(TEA, date=date(2030, 1, 1))
    old = FoundEntry("event", "Winter fair", date=date(2030, 1, 5))
    assert mall.shows(YOGA, ending, begun, old) == (3, 0, 0, 0)
    assert mall.shows(YOGA, ending, begun, old, hours=36) == (0, 0, 0, 0)  # 23:31 in Pune
    assert mall.save(PageResult(HOME, "HTTP 503"), hours=1) == (0, 0, 2, 0)
    assert mall.shows(YOGA, ending, begun, old) == (0, 0, 0, 0)
    assert list(mall.live()) == [TEA.title]


def test_a_site_that_is_down_keeps_its_entries_and_is_asked_less(mall, shown):
    mall.shows(SALE)
    waits = []
    for hours in (0.1, 0.1, 100, 100):
        assert mall.save(PageResult(HOME, "HTTP 503"), hours=hours) == (0, 0, 0, 0)
        waits.append(mall.wait())
    assert waits == [60, 360, 3600, 3600]
    assert shown(mall.client)[0]["last_confirmed"] == "2030-03-01T06:01:00Z"
    assert mall.shows(SALE) == (0, 0, 0, 0)
    assert not mall.client.down_since
    assert not shown(mall.client)[0]["stale"]


def test_an_empty_page_is_believed_once_it_has_lasted(mall):
    mall.shows(SALE)
    assert [mall.shows(hours=2)[2] for _ in range(5)] == [0, 0, 0, 1, 0]
    assert not mall.client.problem


def test_a_failing_section_is_given_up_after_days(mall):
    home = PageResult(HOME, sections=[OFFERS])
    mall.save(home, PageResult(OFFERS, entries=[SALE]))
    assert mall.save(home, PageResult(OFFERS, "HTTP 404")) == (0, 0, 0, 0)
    assert (mall.client.problem, mall.client.down_since) == (f"{OFFERS}: HTTP 404", None)
    assert [mall.save(home, PageResult(OFFERS, "HTTP 404"), hours=30)[2] for _ in "abc"] == [
        0,
        0,
        1,
    ]


def test_a_failed_feed_undoes_nothing_and_the_page_still_counts(mall):
    extra = FoundEntry("headline", "Only in the feed", HOME + "extra")
    mall.save(PageResult(HOME, entries=[SALE, TEA], feed_entries=[extra]))
    bare = PageResult(HOME, entries=[replace(SALE, summary=None)], feed_failed=True)
    assert mall.save(bare) == (0, 0, 1, 0)
    assert list(mall.live()) == [SALE.title, extra.title]
    assert mall.save(bare, hours=25) == (0, 0, 1, 0)


def test_the_interval_follows_the_rate_of_change(mall):
    waits = []
    for _ in range(13):
        mall.shows(SALE)
        waits.append(mall.wait())
    assert (waits[:3], waits[-2:]) == ([60, 90, 135], [3600, 3600])
    mall.shows(SALE, TEA)
    assert mall.wait() == 1800


def test_one_poll_at_a_time_and_no_ping_is_lost(mall):
    from topkcrawl.local.clients import claims
    from topkcrawl.local.clients.saving import save_poll

    (first,) = claims.claim_due(True, 9)
    claims.request_poll(first)
    assert claims.claim_due(True, 9) == []
    assert claims.claim_chosen([first.pk], True, 9) == ([], {first.pk})
    save_poll(first, [PageResult(HOME, entries=[SALE])], Config())
    claims.release(first)
    (second,) = claims.claim_due(True, 9)
    claims.held(second).update(held_until=datetime(2001, 1, 1, tzinfo=UTC), poll_requested=True)
    assert len(claims.claim_due(True, 9)) == 1
    assert save_poll(second, [PageResult(HOME, entries=[TEA])], Config()) is None


def test_only_active_clients_come_due_and_only_to_their_own_bot(add):
    from topkcrawl.local.clients import claims
    from topkcrawl.local.clients.models import Client

    owned = add("Owned", HOME, trusted=False)
    assert claims.claim_due(False, 9) == []
    Client.objects.update(approved=True, paused=True)
    assert claims.claim_due(False, 9) == []
    Client.objects.update(paused=False)
    assert (claims.claim_due(True, 9), claims.claim_due(False, 9)) == ([], [owned])


def test_a_directory_past_the_limit_is_not_called_ok(mall, monkeypatch):
    from topkcrawl.local.clients import overview, saving

    monkeypatch.setattr(saving, "MAX_ENTRIES", 2)
    mall.shows(SALE, TEA, YOGA)
    assert (len(mall.live()), overview.health(mall.client)) == (2, "partial")
    assert "only that many are kept" in mall.client.problem
    mall.shows(SALE, TEA)
    assert overview.health(mall.client) == "ok"
