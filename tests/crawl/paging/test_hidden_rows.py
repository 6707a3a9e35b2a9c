"""Lists that only a browser can reach: in shadow roots, in frames and in virtual scrollers."""

import json

import pytest

from tests.mockserver import Reply
from tests.mockserver.paged import CITIES, entries, page, rows
from tests.mockserver.pages import redirect
from tests.mockserver.tripwire import ALLOWED, GUARDED

ALL = range(1, 13)
FIRMS = [
    f"{tree} {trade}"
    for tree in ("Alder", "Birch", "Cèdre", "Elm", "Hazel", "Larch")
    for trade in ("Labs", "Foods", "Motors", "Energy", "Health", "Freight", "Media", "Steel")
]
UNCOUNTED = "The Largest Companies in Europe"
ROWS = f"""const names = {json.dumps(FIRMS)};
const row = (n, style = "") => `<div style="height: 60px; overflow: hidden; ${{style}}">
  <b>${{n + 1}}. ${{names[n]}}</b><div>Revenue: $${{900 - n}} million</div></div>`;
const placed = (n) => row(n, `position: absolute; top: ${{n * 60}}px`);
const near = (top, size = 8) => [...names.keys()].slice(Math.max(0, top / 60 | 0)).slice(0, size);
"""
BOX = """<div id=box style="height: 300px; overflow: auto">
<div id=track style="position: relative; height: 2880px"></div></div>"""


def virtual(draw, markup=BOX, title=UNCOUNTED):
    start = "(window.box ?? window).addEventListener('scroll', draw); draw()"
    return page(
        f"{markup}<script>{ROWS} async function draw() {{ {draw} }} {start}</script>", title=title
    )


def read(site, crawl, paths, **settings):
    start = ",".join(map(site.url, paths))
    records = crawl(start, depth=0, TOPK_RENDER="auto", **settings).records
    return {record["url"].removeprefix(site.root): record for record in records}


def outcomes(records):
    return {
        path: ([item["name"] for item in record["items"]], record["complete"])
        for path, record in records.items()
    }


@pytest.mark.slow
def test_lists_in_shadow_roots_and_frames(site, new_site, crawl):
    other = new_site()
    other.pages["/table"] = rows(ALL)
    cards = "".join(
        f"<x-card rank={n}><span slot=name>{CITIES[n - 1]}</span></x-card>" for n in ALL
    )
    define = """<script>for (const card of document.querySelectorAll("x-card"))
      card.attachShadow({ mode: "open" }).innerHTML = `<style>h2 { color: red }</style>
        <h2>${card.getAttribute("rank")}. <slot name=name></slot></h2><p>Worth three days.</p>`
    </script>"""
    nested = f"""<x-list id=outer></x-list><script>
      const root = outer.attachShadow({{ mode: "open" }});
      root.innerHTML = "<div></div><button>Load more</button>";
      const inner = root.firstChild.attachShadow({{ mode: "open" }});
      inner.innerHTML = {json.dumps(entries(range(1, 7)))};
      root.lastChild.onclick = () => {{
        inner.innerHTML += {json.dumps(entries(range(7, 13)))};
        root.lastChild.remove();
      }}</script>"""
    late = "<body><script>fetch('/rows').then(r => r.text()).then(t => document.body.innerHTML = t)"
    lists = {
        "/slots": page(cards + define),
        "/nested": page(nested),
        "/frame": page("<iframe src=/parts/list></iframe>"),
        "/lazy": page("<div style='height: 9000px'></div><iframe loading=lazy src=/late></iframe>"),
        "/frameset": page("").partition("<body>")[0] + "<frameset><frame src=/rows></frameset>",
        "/hung": page(entries(ALL) + "<iframe src=/never></iframe>"),
    }
    strangers = {
        "/foreign": page(f"<iframe src={other.url('/unasked')}></iframe>"),
        "/bounced": page("<iframe src=/bounce></iframe>"),
    }
    site.pages = lists | strangers
    site.pages |= {"/parts/list": entries(ALL), "/late": late + "</script>", "/rows": rows(ALL)}
    site.pages |= {"/never": site.hang, "/bounce": redirect(other.url("/table"))}
    records = read(site, crawl, lists | strangers)

    found = {path: found for path, found in outcomes(records).items() if "Lisbon" in found[0]}
    assert found == dict.fromkeys(lists, (CITIES, True))
    assert records["/frame"]["items"][0]["url"] == site.url("/parts/guide-1")
    assert "/unasked" not in other.paths


@pytest.mark.slow
def test_virtual_lists_are_read_to_their_end_or_are_not_complete(site, crawl):
    inner = "track.innerHTML = near(box.scrollTop).map(placed).join('')"
    whole = {
        "/window": virtual(
            "track.innerHTML = near(scrollY - track.offsetTop, 18).map(placed).join('')",
            "<div id=track style='position: relative; height: 2880px'></div>",
            "The 48 Largest Companies in Europe",
        ),
        "/box": virtual(inner),
        "/moved": virtual(
            """const shown = near(box.scrollTop);
            track.innerHTML = `<div style="transform: translateY(${shown[0] * 60}px)">
              ${shown.map((n) => row(n)).join("")}</div>`"""
        ),
        "/recycled": virtual(
            """if (!track.children.length) track.innerHTML = "<div></div>".repeat(8);
            for (const n of near(box.scrollTop)) {
              track.children[n % 8].style.cssText = `position: absolute; top: ${n * 60}px`;
              track.children[n % 8].innerHTML = row(n);
            }"""
        ),
        "/table": virtual(
            """const shown = near(box.scrollTop), gap = (n) => `<tr style="height: ${n * 60}px">`;
            box.innerHTML = `<table cellspacing=0><thead><tr><th>Rank<th>Company<th>Staff<tbody>
              ${gap(shown[0])}${shown
              .map((n) => `${gap(1)}<td>${n + 1}<td>${names[n]}<td>${900 - n}`)
              .join("")}${gap(47 - shown.at(-1))}</table>`"""
        ),
        "/fetched": virtual(
            f"""const wait = (n) => `<p style="position:absolute; margin:0; top: ${{n * 60}}px">…`;
            track.innerHTML = near(box.scrollTop).map(wait).join("");
            await fetch("/ping"); {inner}"""
        ),
    }
    parts = {
        "/stuck": virtual(f"if (box.scrollTop < 700) {inner}"),
        "/endless": virtual(
            f"""await fetch("/ping");
            names.push(...names.slice(0, 8).map((name) => `${{name}} ${{names.length}}`));
            track.style.height = `${{names.length * 60}}px`; {inner}"""
        ),
    }
    site.pages = whole | parts | {"/ping": Reply("", "text/plain")}
    records = read(site, crawl, whole | parts, TOPK_MAX_LIST_PAGES=3)

    found = outcomes(records)
    for path in parts:
        names, is_complete = found.pop(path)
        assert (names[:12], is_complete) == (FIRMS[:12], False)
    assert found == dict.fromkeys(whole, (FIRMS, True))
    assert "853" in str(records["/box"]["items"][-1]["attributes"])


def test_a_row_that_is_only_pushed_down_is_no_new_row(site, crawl):
    room = "<style>main { padding-bottom: 2000px }</style><div>…</div>"
    grow = "<script>onscroll = () => list.style.paddingBottom = scrollY / 9 + 'px'</script>"
    site.pages["/"] = page(entries(ALL), room + grow, "The Best Cities to Visit in Europe")
    assert outcomes(read(site, crawl, ["/"])) == {"/": (CITIES, True)}


def test_a_frame_reaches_no_private_address(new_site, crawl):
    allowed, private = new_site(host=ALLOWED), new_site()
    script = f"<script src={private.url('/script')}></script>"
    frames = (private.url("/direct"), "/bounce", "/table")
    allowed.pages = {
        "/": page("".join(f"<iframe src={address}></iframe>" for address in frames)),
        "/bounce": redirect(private.url("/bounced")),
        "/table": rows(ALL) + script + f"<iframe src={private.url('/nested')}></iframe>",
    }
    # So that the guard alone stands in the way.
    flags = json.dumps(["--disable-features=LocalNetworkAccessChecks"])
    result = crawl(allowed.url(), TOPK_RENDER="auto", TOPK_BROWSER_ARGS=flags, **GUARDED)

    assert [item["name"] for item in result.records[0]["items"]] == CITIES
    assert "/bounce" in allowed.paths
    assert result.stats["topk/browser_connections_refused"] >= 2
    assert private.requests == []
