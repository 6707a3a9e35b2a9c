import pytest

from tests.mockserver import Reply, faults
from tests.mockserver.paged import series
from tests.mockserver.pages import CITIES, in_turn, list_page, plain_page, redirect, refresh


def found(site, result):
    return {
        record["url"].removeprefix(site.root): [item["name"] for item in record["items"]]
        for record in result.records
    }


@pytest.mark.slow
def test_a_bad_answer_costs_its_own_page_and_an_odd_page_is_read_whole(site, crawl):
    bomb, names = faults.gzip_bomb(), [word.title() for word in faults.WORDS[:300]]
    rows = "".join(f"<tr><td>{n}<td>{name}<td>{999 - n} km" for n, name in enumerate(names, 1))
    long = f"<title>The 300 Longest Rivers</title><table><tr><th>Rank<th>River<th>Length{rows}"
    broken_json = '<script type="application/ld+json">{"@type": "ItemList", "item": [</script>'
    site.pages = {
        "/broken-json-ld": list_page(head=broken_json),
        "/in-a-sidebar": list_page().replace("<h2>1.", "<div class='sidebar widget'><h2>1."),
        "/long": long,
        "/long-again": long,
        "/bomb": Reply(bomb, headers={"Content-Encoding": "gzip"}),
        "/loop": redirect("/loop"),
        "/ping": redirect("/pong"),
        "/refresh-a": refresh("/refresh-b"),
        "/429": Reply(status=429),
        "/503": Reply(status=503, headers={"Retry-After": "soon"}),
        "/recovers": in_turn(Reply(status=429), list_page()),
        "/trickles": faults.trickle(),
        "/breaks-off": faults.broken_off(),
        "/breaks-off-chunked": faults.broken_chunks(),
        "/breaks-off-once": in_turn(faults.broken_off(), list_page()),
        "/not-gzip": Reply("plain", headers={"Content-Encoding": "gzip"}),
        "/bad-location": redirect("http://[half"),
    }
    site.pages["/"] = plain_page(*site.pages, "/onwards")
    site.pages |= {"/pong": redirect("/ping"), "/refresh-b": refresh("/refresh-a")}
    site.pages["/sitemap.xml.gz"] = Reply(bomb, "application/gzip")
    site.other_page = faults.endless_redirects

    result = crawl(f"{site.url()},{site.url('/sitemap.xml.gz')}", DOWNLOAD_TIMEOUT=3)

    short = ["/recovers", "/breaks-off-once", "/broken-json-ld", "/in-a-sidebar"]
    assert found(site, result) == dict.fromkeys(short, CITIES) | {
        "/long": names,
        "/long-again": names,
    }
    first, second = (record["items"] for record in result.records if record["k"] == 300)
    assert first == second
    assert result.stats.get("peak_kb", 0) < 500_000
    assert result.counts("skipped") == {
        "redirect_loop": 3,
        "http_429": 1,
        "http_503": 1,
        "timeout": 1,
        "broken_off": 2,
        "broken_gzip": 1,
        "too_large": 2,
        "fetch_failed": 1,
        "no_list_title": 2,
    }
    assert site.paths.count("/503") == 3
    assert result.status == 0
    assert "ERROR" not in result.stderr
    assert "DATALOSS" not in result.stderr


@pytest.mark.slow
def test_endless_links_end_at_any_depth_and_an_archive_is_read_to_its_end(site, crawl):
    paged = ["/paged", "/paged?page=2", "/paged?page=3"]
    site.pages = faults.archive(110, empty=range(60, 100)) | series(paged)
    site.pages["/archive/109"] += "<a href=/paged>more</a>"
    site.pages["/"] = plain_page("/calendar/2026/1", "/folders/", "/archive/0")
    endless = {"calendar": faults.endless_calendar, "folders": faults.endless_folders}
    site.other_page = lambda path: endless.get(path.split("/")[1], lambda _: "")(path)

    result = crawl(site.url(), depth=1_000_000, deny="topics|guide")

    lengths = {path: len(names) for path, names in found(site, result).items()}
    assert lengths == {"/archive/110": 5, "/paged": 12}
    assert len(site.paths) < 1000
    links, pages = result.stats["topk/dead_end_links"], result.stats["topk/dead_ends"]
    assert f"Not followed: {links:,} links on {pages} dead ends, as {site.root}" in result.stderr
