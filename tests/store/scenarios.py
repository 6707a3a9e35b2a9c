"""Crawls that must leave the same store on every database."""

import gzip
import json
from concurrent.futures import ThreadPoolExecutor

from tests.extraction.pages import KETTLES, STORIES, TREES, each, page
from tests.mockserver import Reply
from tests.mockserver.faults import Held, distinct_lists
from tests.mockserver.paged import series

FAST = ("-s", "TOPK_RENDER=never", "-s", "DOWNLOAD_DELAY=0", "-s", "AUTOTHROTTLE_ENABLED=0")
SWAPPED = [TREES[1], TREES[0], *TREES[2:]]
SWAP = [("moved", TREES[1], 2, 1), ("moved", TREES[0], 1, 2)]


def trees(names, title="The 6 Best Trees", extra=""):
    return page(title, each("<h2>{n}. {name}</h2><p>{text}</p>", names) + extra)


class Analyst:
    def __init__(self, run, url, folder):
        self.run, self.env, self.folder = run, {"TOPK_DATABASE_URL": url}, folder

    def __call__(self, *arguments):
        return self.run("topkcrawl", *arguments, env=self.env)

    def crawl(self, start, *options):
        return self("crawl", "-a", f"start={start}", "-s", "RETRY_ENABLED=0", *FAST, *options)

    def changes(self, *options):
        rows = self("changes", "--json", *options).printed
        return [(row["kind"], row["name"], row["old"], row["new"]) for row in rows]

    def lists(self):
        self("export", "-o", "stored.jsonl")
        return list(map(json.loads, (self.folder / "stored.jsonl").read_bytes().splitlines()))


def good_error_good_then_a_change(analyst, site):
    site.pages["/"] = home = '<title>Home</title><a href="/trees">The 6 Best Trees</a>'
    site.pages["/trees"] = trees(TREES)
    assert "Stored 1 list" in analyst.crawl(site.url()).stderr

    site.pages["/"] = Reply(status=503)
    analyst.crawl(site.url())
    (stored,) = analyst.lists()
    assert (stored["stale"], [item["name"] for item in stored["items"]]) == (True, TREES)

    site.pages |= {"/": home, "/trees": trees(TREES, extra="<aside><b>Buy seeds!</b></aside>")}
    analyst.crawl(site.url())
    assert analyst("changes").stderr == "No changes, in 1 list\n"

    site.pages["/trees"] = "<title>Just a moment...</title><p>Checking your browser</p>"
    analyst.crawl(site.url())
    assert "no list was found" in analyst("changes").stderr

    site.pages["/trees"] = trees(SWAPPED)
    analyst.crawl(site.url())
    assert analyst.changes("--url", site.url("/trees?utm_source=x"), "--since", "1h") == SWAP


def a_kill_then_a_rerun(analyst, site, start_crawl):
    """The kill comes while lists are being written, and after the first page of one was kept."""

    def tagged(html):
        def answer():
            is_known = "If-None-Match" in site.requests[-1].headers
            return Reply(status=304) if is_known else Reply(html, headers={"ETag": '"v1"'})

        return answer

    pages, paged = distinct_lists(20), series(["/paged", "/paged?page=2"])
    held = Held(paged["/paged?page=2"])
    whole = {site.url(path): 5 for path in pages} | {site.url("/paged"): 12}
    site.pages = {path: tagged(html) for path, html in (pages | paged).items()}
    site.pages["/paged?page=2"] = held
    arguments = [*whole, "-adepth=0", "-sCONCURRENT_REQUESTS=1"]

    running = start_crawl(*arguments, **analyst.env)
    held.wait()
    running.process.kill()
    running.finish()
    held.release()

    site.requests.clear()
    assert start_crawl(*arguments, **analyst.env).finish().status == 0
    assert "If-None-Match" in next(s.headers for s in site.requests if s.path == "/paged")
    stored = analyst.lists()
    assert sorted((record["url"], len(record["items"])) for record in stored) == sorted(
        whole.items()
    )
    assert not any(record["stale"] for record in stored)


def crawls_at_once(analyst, site):
    """Three crawls find a new database, and then the same change, at the same moment."""
    paths = [f"/{number}" for number in range(12)]
    site.pages["/"] = "".join(f'<a href="{path}">more</a>' for path in paths)
    for names in (TREES, SWAPPED):
        site.pages |= {path: trees(names, f"6 Best Trees for Plot {path[1:]}B") for path in paths}
        with ThreadPoolExecutor() as pool:
            assert [r.status for r in pool.map(analyst.crawl, [site.url()] * 3)] == [0, 0, 0]
    assert analyst.changes() == SWAP * len(paths)


def cafes(title, price="₹249", name="Café"):
    names = [f"{name} {tree}" for tree in TREES]
    return page(title, each(f"<h2>{{n}}. {{name}}</h2><p>{{text}}</p><p>Price: {price}</p>", names))


def every_kind_of_fetch_twice(analyst, site):
    def undeclared(*arguments):
        return cafes(*arguments).replace('<meta charset="utf-8">', "")

    def encoded(html, encoding):
        return Reply(html.encode(encoding), f"text/html; charset={encoding}")

    text = "The 6 Best Cafés in Text\n\n" + each("{n}. Café {name}\n{text}\n\n", TREES)
    scripted = json.dumps(undeclared("The 6 Best Scripted Cafés"))
    paged = series(["/paged", "/paged?page=2"], title="The 12 Best Cities – Café Edition")
    feed = "<rss><channel><item><title>Café</title><link>/fed</link></item></channel></rss>"
    lists = {
        "/header": undeclared("The 6 Best Cafés by Header"),
        "/meta": Reply(cafes("The 6 Best Cafés by Meta"), "text/html"),
        "/bom": Reply("\ufeff" + undeclared("The 6 Best Cafés by Mark"), "text/html"),
        "/western": encoded(undeclared("The 6 Best Western Cafés", "€9"), "cp1252"),
        "/chinese": encoded(undeclared("The 6 Best Tea Houses", "¥30", "茶馆"), "gb18030"),
        "/zipped": Reply(
            gzip.compress(undeclared("The 6 Best Zipped Cafés").encode()),
            headers={"Content-Encoding": "gzip"},
        ),
        "/text": Reply(text, "text/plain; charset=utf-8"),
        "/scripted": f"<title>Café</title><script>document.write({scripted})</script>",
        "/paged": paged["/paged"].replace("Lisbon", "Lisbõa"),
    }
    sitemap = "".join(f"<url><loc>{site.url(path)}</loc></url>" for path in lists)
    site.revalidates = True
    site.pages = lists | {
        "/paged?page=2": paged["/paged?page=2"].replace("Tallinn", "Łódź"),
        "/": '<title>Home</title><a href="/linked">Cafés</a><a href="/old">More</a>',
        "/linked": undeclared("The 6 Best Linked Cafés"),
        "/old": Reply(status=302, headers={"Location": "/new"}),
        "/new": undeclared("The 6 Best Redirected Cafés"),
        "/feed": Reply(feed, "application/rss+xml"),
        "/fed": undeclared("The 6 Best Fed Cafés"),
        "/map.gz": Reply(gzip.compress(f"<urlset>{sitemap}</urlset>".encode()), "application/gzip"),
    }

    def read():
        start = ",".join(map(site.url, ["/", "/feed", "/map.gz"]))
        found = analyst.crawl(start, "-a", "depth=1", "-s", "TOPK_RENDER=auto").printed
        return {record["url"]: record | {"fetched_at": ""} for record in found}

    first = read()
    assert len(first) == len(lists) + 3
    assert first[site.url("/header")]["items"][0]["attributes"]["Price"]["text"] == "₹249"
    assert read() == first
    assert set(site.unchanged) == set(site.pages) - {"/old"}
    assert analyst("changes").stderr == f"No changes, in {len(first)} lists\n"


def a_bad_day(analyst, site):
    """Each page answers with something else for one crawl, and then as before."""
    form = "<h2>{n}. {name}</h2><p>{text}</p>"
    purposes = [f"{word} Cookies" for word in "Basic Useful Video Social Advert Other".split()]
    paywall = "<p>Subscribe to continue reading.</p>"
    bad = {
        "/away": Reply(status=302, headers={"Location": "/home"}),
        "/gone": Reply(status=301, headers={"Location": "/hub"}),
        "/paywall": trees(TREES[:4], "The Best Trees for Paywall", paywall),
        "/cut": trees(TREES[:4], "The Best Trees for Cut"),
        "/asking": page(
            "The Best Trees for Asking", each(form, purposes), headline="We value your privacy"
        ),
        "/missing": page(
            "The Best Trees for Missing", each(form, STORIES), headline="Page not found"
        ),
    }
    good = {path: trees(TREES, f"The Best Trees for {path[1:].title()}") for path in bad}
    others = {path: trees(KETTLES, f"The 5 Best Kettles at {path}") for path in ("/home", "/hub")}
    start = ",".join(map(site.url, good))

    def crawl(pages):
        site.pages = pages | others
        analyst.crawl(start, "-a", "depth=0")
        stored = {record["url"].removeprefix(site.root): record for record in analyst.lists()}
        assert all([item["name"] for item in stored[path]["items"]] == TREES for path in good)
        return {path for path, record in stored.items() if record["stale"]}

    assert crawl(good) == set()
    assert crawl(bad) == set(bad)
    assert f"it redirects to {site.url('/home')}" in analyst("changes").stderr
    assert crawl(good) == set()
    assert analyst.changes() == []


def nul_characters(analyst):
    entries = [{"name": name, "brand": "Green\0wood", "description": "\0"} for name in TREES]
    data = json.dumps({"@type": "ItemList", "itemListElement": entries})
    script = f'<script type="application/ld+json">{data}</script>'
    (analyst.folder / "a.html").write_text(trees(TREES, "The 6 Best Tr\0ees", script))
    (analyst.folder / "b.html").write_text(trees(KETTLES, "The 5 Best Kettles"))
    done = analyst("extract", "a.html", "b.html")
    assert (done.status, len(done.printed)) == (0, 2)
    for record in (done.printed[0], analyst.lists()[0]):
        assert record["title"] == "The 6 Best Trees"
        assert record["items"][0]["attributes"]["Brand"]["text"] == "Greenwood"


def a_mend_and_a_shrinking_list(analyst, site):
    """The response is kept for revalidation too, and the second list has two pages."""

    def shop(kettles):
        return trees(TREES, extra=f"<aside><ul>{each('<li>{name}', kettles)}</ul></aside>")

    def crawl(*options):
        start = ",".join(map(site.url, ["/shop", "/paged", "/ten"]))
        return analyst.crawl(start, "-a", "depth=0", *options)

    ten = [*TREES, "Yew", "Holly", "Alder", "Hazel"]
    site.revalidates = True
    site.pages = series(["/paged", "/paged?page=2"])
    site.pages |= {"/shop": shop(KETTLES), "/ten": trees(ten, "The 10 Best Hedges")}
    crawl()

    later = site.pages["/paged?page=2"]
    site.pages["/paged?page=2"] = later.replace("Tallinn", "Riga").replace("guide-12", "riga")
    site.pages |= {"/shop": shop(KETTLES[:4]), "/ten": trees(ten[:7], "The 10 Best Hedges")}
    names = ("--like", KETTLES[0], "--like", KETTLES[3])
    assert analyst("extract", site.url("/shop"), *names, "--save", *FAST).status == 0
    assert analyst.changes() == [("removed", KETTLES[4], 5, None)]
    (analyst.folder / "pairs.csv").write_text("rivers,Nile")
    assert len(crawl("-s", "TOPK_KNOWLEDGE=pairs.csv").printed) == 2
    rows = analyst("changes", "--json").printed
    assert [row["name"] for row in rows] == [KETTLES[4], "Riga", "Tallinn"]
    assert not any(row["read_differently"] for row in rows)
    (stale,) = analyst("changes").stderr.splitlines()
    assert stale.endswith("/ten (the page shows 7 of 10 items)")

    assert "Withdrew 1" in analyst("extract", site.url("/ten"), "--no-list", "--save").stderr
    assert len(analyst.lists()) == 2
