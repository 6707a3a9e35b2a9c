import json
from dataclasses import replace

import pytest

from tests.local.clients.saved import HOME, OFFERS, SALE, TEA
from topkcrawl.local.clients.results import PageResult

MOVED = "https://example.org/"


def test_a_site_that_moves_keeps_its_entries_even_past_a_mistyped_address(mall, client):
    from topkcrawl.local.clients.changes import entry_changes
    from topkcrawl.local.clients.pages import known_sections

    mall.save(
        PageResult(HOME, entries=[TEA], sections=[OFFERS]), PageResult(OFFERS, entries=[SALE])
    )
    before = mall.live()
    client("edit", "mall", "--url", "https://typo.example/", "--name", "Galería", "--kind", "Other")
    assert known_sections(mall.client)["https://typo.example/"] == []
    assert mall.save(PageResult("https://typo.example/", "HTTP 404")) == (0, 0, 0, 0)
    assert mall.client.down_since
    assert f"Saved Galería (other) in Pune, Maharashtra, India: {MOVED}" in client(
        "edit", "GALERÍA", "--url", MOVED
    )
    assert mall.save(PageResult(MOVED, entries=[TEA, replace(SALE, url=MOVED + "c")])) == (0,) * 4
    assert mall.live() == before
    assert [row["url"] for row in mall.rows()] == [MOVED + "c", MOVED]
    assert entry_changes(first_readings=True).count() == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "say what to change"),
        (["--name", ""], "1 to 100 characters"),
        (["--name", "New", "--url", "ftp://example.org/"], "no http or https"),
        (["--url", MOVED, "--name", "OTHER"], "exists in Pune"),
        (["--area", "Paris"], "ambiguous"),
        (["--name", "New", "--like", " "], "needs a title"),
    ],
)
def test_a_bad_edit_changes_nothing(mall, add, client, arguments, message):
    add("Other", MOVED)
    mall.shows(SALE)
    before = client("list", "--json")
    assert message in client("edit", "Mall", *arguments, status=2)
    assert (client("list", "--json"), mall.client.pages.get().url) == (before, HOME)


def test_only_an_owners_new_url_needs_approval_and_a_poll_under_way_is_dropped(mall):
    from topkcrawl.local.clients import claims
    from topkcrawl.local.clients.registry import edit_client

    (claimed,) = claims.claim_due(True, 1)
    assert edit_client(mall.client, name="Arcade", urls=[HOME], by_owner=True).approved
    assert not claims.held(claimed).exists()
    edited = edit_client(mall.client, urls=[HOME, MOVED], by_owner=True)
    assert (edited.name, edited.approved, edited.trusted) == ("Arcade", False, False)


def test_namesakes_and_a_url_that_is_registered_twice(client):
    assert "already" not in client("add", url="https://www.example.com/news/")
    added = client("add", area="Paris, Texas", url="http://example.com/news")
    assert "already registered for Town Courier in Pune" in added
    name = "town courier"
    for command in (["remove", name], ["poll", name], ["changes", "--client", name]):
        assert "pick one with --area: Paris, Texas" in client(*command, status=2)
    assert "pick one with --in" in client("edit", name, "--area", "Lyon", status=2)
    assert "exists in Pune" in client("edit", name, "--in", "Paris", "--area", "Pune", status=2)
    assert "(mall) in Paris" in client("edit", name, "--area", "Paris", "--kind", "mall")
    assert "in Lyon" in client("entries", "--client", name, "--area", "Lyon", status=2)
    assert "Removed Town Courier (Pune" in client("remove", name, "--area", "pune")
    assert json.loads(client("list", "--json"))["kind"] == "mall"


def test_a_listing_gives_way_to_its_home_page(mall):
    from topkcrawl.local.clients.registry import edit_client

    mend = {"like": ["A", "B"], "pattern": "li"}
    type(mall.client).objects.update(urls=[OFFERS], mends={OFFERS: mend})
    mall.save(PageResult(OFFERS, entries=[SALE, TEA], reached=OFFERS))
    before = mall.live()
    assert edit_client(mall.client, urls=[HOME]).mends == {OFFERS: mend}
    home = PageResult(HOME, sections=[OFFERS], reached=HOME)
    assert mall.save(home, PageResult(OFFERS, entries=[SALE], reached=OFFERS)) == (0, 0, 1, 0)
    assert (mall.client.problem, mall.live()) == ("", {SALE.title: before[SALE.title]})
    edit_client(mall.client, urls=[OFFERS])
    assert edit_client(mall.client, urls=[MOVED + "offers"]).mends == {MOVED + "offers": mend}


def test_an_owner_who_undoes_an_edit_is_approved_again_unless_it_was_rejected(mall):
    from topkcrawl.local.clients import decisions
    from topkcrawl.local.clients.registry import edit_client

    def is_approved_with(*urls):
        return edit_client(mall.client, urls=urls, by_owner=True).approved

    edits = [MOVED], [HOME, OFFERS], [HOME], [MOVED]
    assert [is_approved_with(*urls) for urls in edits] == [False, False, True, False]
    decisions.reject(mall.client, "Adverts")
    assert [is_approved_with(HOME), is_approved_with(HOME)] == [False, False]
