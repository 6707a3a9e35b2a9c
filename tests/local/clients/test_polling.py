import json

import pytest

from tests.local.clients.sites import FEED_LINK, STORIES, articles, feed, paper, with_etag
from tests.local.entries.malls import EVENTS, MALLS, OFFERS, SHOPS
from tests.mockserver import Reply
from tests.mockserver.pages import CITIES, TITLE, list_page, redirect
from tests.store.scenarios import cafes


def titles(entries):
    return sorted(entry["title"] for entry in entries)


def test_two_rounds_over_sites_that_change_or_fail(new_site, add, poll, shown):
    from topkcrawl.local.clients.models import Entry

    malls, statuses = [], []
    for name, pages in MALLS.items():
        mall = new_site()
        mall.pages = dict(pages)
        malls.append(add(name, mall.url(), kind="mall"))
    mall.pages["/deals.html"] = with_etag(mall, mall.pages["/deals.html"], statuses)
    sites = {name: new_site() for name in ("edited", "feed", "failing", "challenge", "empty")}
    papers = {name: add(name, site.url()) for name, site in sites.items()}
    for site in sites.values():
        site.pages["/"] = paper()
    sites["feed"].pages = {"/": paper(head=FEED_LINK), "/feed.xml": feed(STORIES)}

    first = poll()
    for client in malls:
        assert titles(shown(client)) == sorted(SHOPS + OFFERS + EVENTS)
    assert [first[name].new for name in sites] == [4] * 5
    assert shown(papers["feed"])[0]["summary"] == "More on council."
    others = Entry.objects.exclude(client=papers["edited"]).order_by("pk")
    before = list(others.values())

    stories = ["Council drops its bridge plan", *STORIES[1:3], "Market moves to the square"]
    sites["edited"].pages["/"] = paper(stories)
    sites["feed"].pages["/feed.xml"] = "<html>Oops"
    sites["failing"].pages["/"] = Reply(status=503)
    sites["challenge"].pages["/"] = "<title>Just a moment...</title>" + articles(stories)
    sites["empty"].pages["/"] = paper([])
    second = poll()
    assert str(second["edited"]) == "edited: 1 new, 1 edited, 1 retired; 4 entries"
    assert titles(shown(papers["edited"])) == sorted(stories)
    assert list(others.values()) == before
    assert statuses == [200, 304]
    assert {name: outcome.problem for name, outcome in second.items() if outcome.problem} == {
        "failing": "HTTP 503",
        "challenge": "the site shows a challenge to bots",
        "empty": "the page suddenly shows no entries",
    }
    assert all(entry["age_seconds"] >= 0 for entry in shown(papers["failing"]))


@pytest.mark.slow
def test_a_round_with_scripts_lists_limits_and_a_guard(new_site, add, poll, shown):
    from topkcrawl.local.clients.models import LocalList

    shell, listing, polite, elsewhere, private = (new_site() for _ in range(5))
    script = f"document.querySelector('main').innerHTML = {json.dumps(articles(STORIES))}"
    shell.pages["/"] = f"<title>Courier</title><main></main><script>{script}</script>"
    listing.pages = {"/": paper(body=f'<a href="/best">{TITLE}</a>'), "/best": list_page()}
    polite.pages = MALLS["Riverside Galleria"] | {
        "/robots.txt": Reply("User-agent: *\nDisallow: /stores/", "text/plain"),
        "/whats-on/": redirect(elsewhere.url()),
    }
    footer = f"<footer>{'All rights are reserved. ' * 30}</footer>"
    shell.pages["/framed"] = shell.pages["/"] + footer
    shell.pages["/feed.xml"] = feed(STORIES)
    framed, fed = add("framed", shell.url("/framed")), add("fed", shell.url("/feed.xml"))
    private.pages["/"] = paper()
    scripted, lister = add("shell", shell.url()), add("lists", listing.url())
    mall = add("polite", polite.url(), kind="mall")
    add("untrusted", private.url(), trusted=False)

    outcomes = poll(TOPK_RENDER="auto")
    for client in (scripted, framed, fed):
        assert titles(shown(client)) == sorted(STORIES)
    assert list(LocalList.objects.values_list("client", "list__title")) == [(lister.pk, TITLE)]
    assert titles(shown(mall)) == sorted(OFFERS)
    assert "/stores/" not in polite.paths
    assert elsewhere.requests == private.requests == []
    assert outcomes["untrusted"].is_down


@pytest.mark.slow
def test_each_client_is_guarded_as_a_crawl_of_its_own(new_site, allowed, add, poll, shown):
    intranet, moved = new_site(), new_site()
    intranet.pages["/"], moved.pages["/"] = redirect(moved.url()), paper()
    moved.pages["/robots.txt"] = Reply("User-agent: *\nDisallow: /closed", "text/plain")
    allowed.pages["/"] = redirect(intranet.url("/secret"))
    inside = add("inside", intranet.url())
    add("closed", moved.url("/closed"))
    add("outside", allowed.url())
    outcomes = poll(TOPK_ALLOWED_NETWORKS=allowed.server_address[0])
    assert titles(shown(inside)) == sorted(STORIES)
    assert "not a public address" in outcomes["outside"].problem
    assert "/secret" not in intranet.paths and "/closed" not in moved.paths


@pytest.mark.slow
def test_the_environment_does_not_open_the_guard_to_strangers(private, add, poll):
    add("stranger", private.url(), trusted=False)
    assert poll(PUBLIC_ADDRESSES_ONLY=0)["stranger"].is_down
    assert private.touched == []


@pytest.mark.slow
def test_a_slow_site_holds_up_no_other_and_keeps_what_was_read(new_site, add, poll, shown):
    dead, slow, quick = new_site(), new_site(), new_site()
    dead.pages["/robots.txt"] = dead.hang
    slow.pages = MALLS["Northgate Centre"] | {"/calendar.html": slow.hang}
    quick.pages["/"] = paper()
    add("dead", dead.url())
    mall = add("slow", slow.url(), kind="mall")
    add("quick", quick.url())
    outcomes = poll(TOPK_POLL_TIME_CAP=6)
    assert next(iter(outcomes)) == "quick"
    assert outcomes["dead"].problem == "no answer within TOPK_POLL_TIME_CAP"
    assert titles(shown(mall)) == sorted(SHOPS + OFFERS)


@pytest.mark.slow
def test_bots_keep_what_is_unchanged_and_outlast_a_bad_day(site, add, poll, shown):
    from topkcrawl.store.models import Change, StoredList

    stories = ["Café prices reach ₹249 in the old town", *STORIES]
    site.revalidates = True
    site.pages["/"] = paper(stories, body='<a href="/cafes">The 6 Best Cafés</a>')
    site.pages["/cafes"] = good = cafes("The 6 Best Cafés")
    client = add("paper", site.url())
    poll()
    assert not poll()["paper"].has_changes
    assert sorted(site.unchanged) == ["/", "/cafes"]
    assert titles(shown(client)) == sorted(stories)
    site.pages["/cafes"] = redirect("/")
    poll()
    assert StoredList.objects.get().stale_reason == f"it redirects to {site.url()}"
    home, site.pages["/sport"] = site.pages["/"], paper([f"Team {n} wins the cup" for n in "ABCD"])
    site.pages["/"] = redirect("/sport")
    assert poll()["paper"].problem == f"it redirects to {site.url('/sport')}"
    site.pages |= {"/": home, "/cafes": good}
    assert not poll()["paper"].has_changes
    assert (StoredList.objects.get().stale_since, Change.objects.count()) == (None, 0)


def test_a_ranked_lists_rows_are_no_news(add, poll, site):
    from topkcrawl.local.clients.models import EntryChange

    def ranking(names):
        row = '<li><h2><a href="/city/{0}">{0}. {1}</a></h2><p>{0} May 2026</p></li>'
        rows = "".join(row.format(*pair) for pair in enumerate(names, 1))
        return f"<title>{TITLE}</title><main><h1>{TITLE}</h1><ol>{rows}</ol></main>"

    add("Courier", site.url("/cities"))
    for names in (CITIES, ["Kraków", *CITIES[:-1]]):
        site.pages["/cities"] = ranking(names)
        result = poll()["Courier"]
        assert (result.lists, result.entries, result.is_empty, result.problem) == (1, 0, False, "")
    assert not EntryChange.objects.exists()
