from tests.mockserver import Reply, faults
from tests.mockserver.paged import series
from tests.mockserver.pages import CITIES, in_turn, list_page, plain_page, redirect, refresh


def found(site, result):
    return {
        record["url"].removeprefix(site.root): [item["name"] for item in record["items"]]
        for record in result.records
    }


def test_each_bad_answer_costs_its_own_page_and_is_counted(site, crawl):
    site.pages = {
        "/loop": redirect("/loop"),
        "/ping": redirect("/pong"),
        "/refresh-a": refresh("/refresh-b"),
        "/429": Reply(status=429),
        "/503": Reply(status=503, headers={"Retry-After": "soon"}),
        "/recovers": in_turn(Reply(status=503), Reply(status=429), list_page()),
        "/trickles": faults.trickle(),
        "/breaks-off": faults.broken_off(),
        "/breaks-off-chunked": faults.broken_chunks(),
        "/breaks-off-once": in_turn(faults.broken_off(), list_page()),
        "/not-gzip": Reply("plain", headers={"Content-Encoding": "gzip"}),
        "/bad-location": redirect("http://[half"),
    }
    site.pages["/"] = plain_page(*site.pages, "/onwards")
    site.pages |= {"/pong": redirect("/ping"), "/refresh-b": refresh("/refresh-a")}
    site.other_page = faults.endless_redirects

    result = crawl(site.url(), DOWNLOAD_TIMEOUT=2)

    assert found(site, result) == {"/recovers": CITIES, "/breaks-off-once": CITIES}
    assert result.counts("skipped") == {
        "redirect_loop": 3,
        "http_429": 1,
        "http_503": 1,
        "timeout": 1,
        "broken_off": 2,
        "broken_gzip": 1,
        "fetch_failed": 1,
        "no_list_title": 2,
    }
    assert site.paths.count("/503") == 3
    assert (result.status, len(result.stderr.splitlines())) == (0, 3)


def test_gzip_bombs_are_refused_in_little_memory_and_hard_pages_are_read_whole(site, crawl):
    bomb, names = faults.gzip_bomb(), [word.title() for word in faults.WORDS[:300]]
    rows = "".join(f"<tr><td>{n}<td>{name}<td>{999 - n} km" for n, name in enumerate(names, 1))
    long = f"<title>The 300 Longest Rivers</title><table><tr><th>Rank<th>River<th>Length{rows}"
    broken_json = '<script type="application/ld+json">{"@type": "ItemList", "item": [</script>'
    site.pages = {
        "/robots.txt": Reply(bomb, "text/plain", headers={"Content-Encoding": "gzip"}),
        "/packed": Reply(bomb, headers={"Content-Encoding": "gzip"}),
        "/sitemap.xml.gz": Reply(bomb, "application/gzip"),
        "/broken-json-ld": list_page(head=broken_json),
        "/in-a-sidebar": list_page().replace("<h2>1.", "<div class='sidebar widget'><h2>1."),
        "/long": long,
        "/long-again": long,
    }
    result = crawl(",".join(site.url(path) for path in site.pages if path != "/robots.txt"))

    assert result.counts("skipped") == {"too_large": 2}
    assert result.stats.get("peak_kb", 0) < 500_000
    assert found(site, result) == {
        "/broken-json-ld": CITIES,
        "/in-a-sidebar": CITIES,
        "/long": names,
        "/long-again": names,
    }
    first, second = (record["items"] for record in result.records if record["k"] == 300)
    assert first == second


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
