"""Crawls that must leave the same store on every database."""

import json
from concurrent.futures import ThreadPoolExecutor

from tests.extraction.pages import TREES, each, page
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

    def crawl(self, start):
        return self("crawl", "-a", f"start={start}", "-s", "RETRY_ENABLED=0", *FAST)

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
