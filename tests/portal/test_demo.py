import json
from datetime import timedelta
from urllib.request import ProxyHandler, build_opener

from topkcrawl.config import Config

KINDS = {
    "offers": "offer",
    "events": "event",
    "shops": "shop",
    "news": "headline",
    "notices": "notice",
    "departments": "department",
}


def test_the_demo_fills_a_store_once_and_bots_follow_its_changes(store, environment, monkeypatch):
    from topkcrawl.local.bots.supervisor import poll_now
    from topkcrawl.local.clients.models import Client, Entry, LocalList
    from topkcrawl.portal import demo
    from topkcrawl.portal.demo.sites import content
    from topkcrawl.store.models import StoredList, Version

    sites = {}  # changed from here, as the demo's own thread would outlive the test
    monkeypatch.setattr(demo, "_keep_changing", sites.update)
    config = Config(database_url=store)
    demo.start_demo(config)
    cities = demo.start_demo(config)
    assert [(city.name, city.country_code) for city in cities] == [
        ("Pune", "IN"),
        ("Portland", "US"),
    ]
    assert (Client.objects.count(), LocalList.objects.count()) == (6, 6)

    assert sorted(Entry.objects.values_list("client__name", "kind", "title", "summary")) == sorted(
        (site["name"], kind, *row[:2])
        for city in content("cities")["city"]
        for site in city["site"]
        for section, kind in KINDS.items()
        for row in site.get(section, [])
    )
    assert not Entry.objects.exclude(retired_at=None)
    assert not Entry.objects.filter(kind="offer", ends=None)
    assert not Entry.objects.filter(kind__in=["event", "headline", "notice"], date=None)
    assert not Entry.objects.filter(kind__in=["offer", "event", "headline"], image=None)
    offer, opener = Entry.objects.filter(kind="offer").first(), build_opener(ProxyHandler({}))
    with opener.open(offer.url) as page, opener.open(offer.image) as image:
        assert offer.title in page.read().decode()
        assert image.read().startswith(b"<svg")

    assert StoredList.objects.count() == 10
    for topic in content("lists").values():
        for plan in topic["lists"]:
            before, now = Version.objects.filter(list__title=plan["title"]).order_by("at")
            assert now.at - before.at >= timedelta(days=7)
            names = [item["name"] for item in json.loads(now.record)["items"]]
            assert names == [topic["rows"][at][0] for at in plan["now"]]

    for name, value in (environment | {"TOPK_RENDER": "never"}).items():
        monkeypatch.setenv(name, value)
    for site in sites:
        site.change()
    outcomes = []
    poll_now(list(Client.objects.all()), config, outcomes.append)
    assert [(o.new, o.edited, o.retired, o.problem) for o in outcomes] == [(1, 0, 0, "")] * 6
