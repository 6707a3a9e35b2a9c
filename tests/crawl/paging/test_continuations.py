import pytest

from tests.mockserver import Reply
from tests.mockserver.paged import (
    BUTTON,
    CITIES,
    COUNTED,
    SCROLL,
    UNCOUNTED,
    entries,
    growing,
    link,
    numbers,
    page,
    rows,
    series,
    steps,
)
from tests.mockserver.pages import plain_page, redirect, sitemap

WHOLE = (CITIES, True)


def lists(site, result):
    found = {
        record["url"].removeprefix(site.root): (
            [item["name"] for item in record["items"]],
            record["complete"],
        )
        for record in result.records
    }
    assert len(found) == len(result.records)
    assert "error" not in result.counts("skipped")
    return found


def paged(stem, count=3):
    return [stem, *(f"{stem}?page={number}" for number in range(2, count + 1))]


def start(site, *paths):
    return ",".join(map(site.url, paths))


def test_pages_become_one_list_and_a_part_is_never_called_whole(site, new_site, crawl):
    other = new_site()
    slides = [f"/slides/{city.lower()}" for city in CITIES]
    site.pages = {
        "/robots.txt": Reply("User-agent: *\nDisallow: /barred?page", "text/plain"),
        **series(["/a/", "/a/2/", "/a/3/"]),
        **series(paged("/table"), numbers, UNCOUNTED, markup=rows),
        **series(paged("/countdown"), ranks=range(12, 0, -1)),
        **series(slides),
        **series([f"/down/{n}" for n in range(1, 13)], ranks=range(12, 0, -1)),
        **series(paged("/de"), lambda *place: steps(*place, "Zurück", "Nächste Seite")),
        **series(paged("/moved")),
        **series(paged("/broken")),
        **series(paged("/chart"), title=UNCOUNTED),
        **series(paged("/barred"), title=UNCOUNTED),
        **series(paged("/ring"), lambda p, at: link(p[(at + 1) % 3], "Next page"), UNCOUNTED),
        **series(
            ["/round/x", "/round/y", "/round/z"],
            lambda p, at: link(p[at - 1], "Previous slide") + link(p[at - 2], "Next slide"),
        ),
        "/whole": page(entries(range(1, 13)), link("/whole?page=2", "Next")),
        "/post": page(entries(range(1, 7)), link("/asia", "Next"), UNCOUNTED),
        "/asia": page(entries(range(7, 13)), title="The Best Cities to Visit in Asia"),
        "/away": page(entries(range(1, 7)), link(other.url("/2"), "Next page"), UNCOUNTED),
    }
    site.pages["/there"] = site.pages["/moved?page=2"]
    site.pages["/moved?page=2"] = redirect("/there")
    del site.pages["/broken?page=3"], site.pages["/chart?page=3"]
    expected = {
        **dict.fromkeys(["/a/", "/table", "/countdown", slides[0], "/down/1"], WHOLE),
        **dict.fromkeys(["/de", "/moved", "/ring", "/round/x", "/whole"], WHOLE),
        "/chart": (CITIES[:8], False),
        "/barred": (CITIES[:4], False),
        "/post": (CITIES[:6], True),
        "/away": (CITIES[:6], False),
    }
    result = crawl(start(site, *expected, "/broken"), depth=0)

    assert lists(site, result) == expected
    assert not {"/whole?page=2", "/barred?page=2"} & set(site.paths)
    assert other.requests == []
    (record,) = (record for record in result.records if record["url"] == site.url("/a/"))
    assert (record["title"], record["k"]) == (COUNTED, 12)
    last = record["items"][-1]
    assert (last["url"], last["image"]) == (site.url("/a/3/guide-12"), site.url("/a/3/12.jpg"))


def test_one_record_wherever_the_crawl_enters_the_list(site, crawl, tmp_path):
    slides = [f"/slides/{city.lower()}" for city in CITIES]

    def onwards(paths, at):
        return link(paths[at + 1], "Next") if paths[at + 1 :] else ""

    site.pages = {
        **series(paged("/late")),
        **series(paged("/linked"), numbers, UNCOUNTED),
        **series(paged("/oneway"), onwards, UNCOUNTED),
        **series(slides),
        "/index": plain_page("/linked?page=3", "/linked", "/linked?page=1"),
    }
    site.pages["/linked?page=1"] = site.pages["/linked"]
    listed = ["/late?page=3", "/index", *paged("/oneway")[::-1], *slides[::-1]]
    site.pages["/map"] = Reply(sitemap(*map(site.url, listed)), "application/xml")
    result = crawl(site.url("/map"), depth=1, deny="topics|guide", JOBDIR=tmp_path / "job")

    assert lists(site, result) == dict.fromkeys(["/late", "/linked", "/oneway", slides[0]], WHOLE)
    assert "scheduler/unserializable" not in result.stats


@pytest.mark.slow
def test_the_browser_loads_more_within_the_limit(site, crawl):
    single = [(rank,) for rank in range(5, 13)]
    site.pages = {
        "/ping": "",
        "/button": growing(BUTTON),
        "/scroll": growing(SCROLL, UNCOUNTED),
        "/endless": growing(SCROLL, UNCOUNTED, single),
        "/dead": growing("<button>Load more</button>", UNCOUNTED),
        "/whole": page(entries(range(1, 13)), "<button onclick=fetch('/more')>Load more</button>"),
        **series(paged("/mixed")),
        **series(paged("/long", 6), title=UNCOUNTED),
    }
    site.pages["/mixed?page=2"] += "<script>location = '/login'</script>"
    expected = {
        **dict.fromkeys(["/button", "/scroll", "/whole", "/mixed"], WHOLE),
        "/dead": (CITIES[:4], False),
        "/long": (CITIES[:6], False),
    }
    starts = start(site, *expected, "/endless")
    result = crawl(starts, depth=0, TOPK_RENDER="auto", TOPK_MAX_LIST_PAGES=3)

    found = lists(site, result)
    assert found.pop("/endless")[1] is False  # where a scroll stops depends on the timing
    assert found == expected
    assert result.counts("render_failed") == {"navigated_away": 1}
    assert "/more" not in site.paths
