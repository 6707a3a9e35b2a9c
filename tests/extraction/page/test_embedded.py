"""Lists that are not in the page's own tree: in its data, shadow roots and `srcdoc` frames."""

import json
from html import escape

import pytest
from hypothesis import given, settings, strategies

from topkcrawl.errors import NoList
from topkcrawl.extraction import embedded_list
from topkcrawl.extraction.attempt import Attempt
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.page.data_lists import data_lists
from topkcrawl.extraction.page.document import parse_html
from topkcrawl.extraction.page.embedded import values_in
from topkcrawl.extraction.page.frames import has_own_frame
from topkcrawl.extraction.page.parse import parse_page
from topkcrawl.extraction.page.virtual import lacks_rows
from topkcrawl.extraction.parsed import ParsedSource
from topkcrawl.extraction.steps import extract_list
from topkcrawl.items import Source

NAMES = [
    "The Glass Weir", "Salt & Iron", "Señor Invierno", "Miller's Ledger", "Seven Orchards",
    "東京の夜", "A Far Signal", "Harbour Mist",
]  # fmt: skip
COUNTED, UNCOUNTED = "Top 8 Movies of All Time", "The Best Movies of All Time"
FILMS = [
    {"id": f"f{n}", "rank": n, "title": name, "releaseYear": 1990 + n, "url": f"/films/{n}"}
    for n, name in enumerate(NAMES, 1)
]
STATE = json.dumps({"props": {"chart": FILMS}})
seeded = settings(derandomize=True, max_examples=40, deadline=None)


def page(body="", title=COUNTED):
    return (
        f"<!DOCTYPE html><html lang=en><title>{title}</title><body><main><h1>{title}</h1>"
        f"<p>We watched them all again this winter, and this is how they rank.</p>{body}</main>"
    )


def shown(count):
    return "".join(
        f"<h2>{n}. {escape(name)}</h2><p>A film that repays a second evening, and a third.</p>"
        for n, name in enumerate(NAMES[:count], 1)
    )


def data(value):
    return f'<script id="__NEXT_DATA__" type="application/json">{json.dumps(value)}</script>'


def read(html, **options):
    try:
        return extract_list(Source("https://example.com/best", html), Options(**options))
    except NoList:
        return None


def names(html):
    return [item.name for item in ranked.items] if (ranked := read(html)) else []


def nuxt(value):
    values = [["ShallowReactive", 1]]

    def add(part):
        values.append(None)
        at = len(values) - 1
        if isinstance(part, dict):
            part = {key: add(inner) for key, inner in part.items()}
        values[at] = list(map(add, part)) if isinstance(part, list) else part
        return at

    add(value)
    return values


def streamed(text):
    calls = (json.dumps([1, part]) for part in (text[:90], text[90:]))
    return "".join(f"<script>self.__next_f.push({call})</script>" for call in calls)


CARRIERS = {
    "next": data(json.loads(STATE)),
    "assigned": f'<script>var a = {{"x": broken}}; window.__STATE__ = {STATE}; go()</script>',
    "constant": f"<script>const chart = {json.dumps(FILMS, ensure_ascii=False)};</script>",
    "parsed": f"<script>window.state = JSON.parse({json.dumps(STATE)})</script>",
    "quoted": "<script>s = JSON.parse('{}')</script>".format(
        STATE.replace("\\", "\\\\").replace("'", "\\'")
    ),
    "streamed": streamed(f'1:I[7,[],""]\n2:["$","div",null,{STATE}]\n'),
    "nuxt": data(nuxt({"data": {"chart": FILMS}})),
    "sveltekit": data({"status": 200, "body": STATE}),
    "attribute": f'<div id=app data-page="{escape(STATE)}"></div>',
    "shuffled": data({"chart": FILMS[::-1]}),
}


@pytest.mark.parametrize("count", [0, 3])
@pytest.mark.parametrize("carrier", CARRIERS)
def test_the_data_gives_what_the_text_lacks(carrier, count):
    ranked = read(page(shown(count) + CARRIERS[carrier]))

    assert [(item.name, item.stated_rank) for item in ranked.items] == [
        (name, rank) for rank, name in enumerate(NAMES, 1)
    ]
    assert ranked.complete
    last = ranked.items[-1]
    assert [(cell.label, cell.text) for cell in last.attributes.values()] == [
        ("Release year", "1998")
    ]
    assert last.url == "https://example.com/films/8"


def test_nested_records_with_no_rank():
    plot = "Two sisters keep a ferry running through the longest winter that anyone recalls."
    edges = [
        {"node": {"titleText": {"text": name}, "director": {"name": f"Director {name[-4:]}"}}}
        for name in NAMES
    ]
    for n, edge in enumerate(edges):
        edge["node"] |= {"plot": f"{plot} Part {n}.", "poster": {"url": f"/{n}.jpg"}}
    menu = [{"title": f"Section {letter}"} for letter in "ABCDEFGH"]
    ranked = read(page(data({"navigation": menu, "movies": {"edges": edges}})))

    assert [item.name for item in ranked.items] == NAMES
    first = ranked.items[0]
    assert (first.stated_rank, first.image) == (None, "https://example.com/0.jpg")
    assert first.description.startswith(plot)
    assert [cell.text for cell in first.attributes.values()] == ["Director Weir"]


@pytest.mark.parametrize("count", [0, 5])
@pytest.mark.parametrize(("total", "is_complete"), [(8, True), (80, False)])
def test_a_list_with_no_count_is_whole_unless_its_data_says_not(count, total, is_complete):
    ranked = read(page(shown(count) + data({"films": FILMS, "total": total}), UNCOUNTED))
    assert ([item.name for item in ranked.items], ranked.complete) == (NAMES, is_complete)


@pytest.mark.parametrize(
    "html",
    [
        page(data({"relatedPosts": FILMS})),
        page(data({"things": [{"title": name} for name in NAMES[:6]]})),
        page(data({"stories": [{"title": name} for name in NAMES]}), "Latest news"),
        page(shown(3) + "<p>Subscribe to continue reading.</p>" + CARRIERS["next"]),
        page("<script type=application/json>" + "[" * 100_000 + "</script>"),
    ],
    ids=["related", "other-count", "news", "paywall", "broken"],
)
def test_other_data_is_no_list(html):
    assert names(html) == []


@pytest.mark.parametrize("title", [COUNTED, UNCOUNTED])
def test_data_is_not_parsed_where_the_text_has_the_list(title, monkeypatch):
    monkeypatch.setattr(embedded_list, "values_in", lambda text: pytest.fail("parsed"))
    others = [{"rank": n, "title": f"Other {n}"} for n in range(1, 9)]
    assert names(page(shown(8) + data({"chart": others}), title)) == NAMES


def test_markup_in_data_stays_text():
    films = [film | {"note": "a &lt;td&gt; b\x00\ud800"} for film in FILMS]
    ranked = read(page(data({"chart": films})))
    assert [item.name for item in ranked.items] == NAMES


KEYS = strategies.sampled_from(["rank", "title", "data", "body", "status", "total", "", "url"])
VALUES = strategies.recursive(
    strategies.none()
    | strategies.integers(-1, 5)
    | strategies.floats()
    | strategies.text(max_size=4),
    lambda inner: strategies.lists(inner, max_size=4) | strategies.dictionaries(KEYS, inner),
    max_leaves=4,
)


@seeded
@given(
    strategies.lists(strategies.dictionaries(KEYS, VALUES, max_size=3), min_size=3, max_size=4),
    VALUES,
)
def test_any_data_gives_even_columns(records, other):
    for value in (records, [["Reactive", 1], other, *records]):
        for found in (data for part in values_in(json.dumps(value)) for data in data_lists(part)):
            found.sort()
            assert {len(texts) for texts in found.columns.values()} == {found.size}


def lines(html):
    return [line.text for line in parse_page(Source("", html)).lines]


def test_a_declarative_shadow_root_is_read_with_its_slots_filled():
    inner = "<div><template shadowrootmode=open>[<slot></slot>]</template><slot></slot></div>"
    html = f"""<x-a><template shadowrootmode=open><style>p {{}}</style>
        <h2>1. <slot name=name></slot></h2>{inner}<p><slot name=none>Fallback</slot></p></template>
        Zürich <i slot=name>Name</i><b slot=lost>Unshown</b></x-a>
        <template><p>Inert</p></template>"""
    assert lines(html) == ["1. Name", "[ Zürich ]", "Fallback"]


def test_lists_in_shadow_roots_and_srcdoc_need_no_browser():
    def framed(html, attributes=""):
        return f'<iframe {attributes} srcdoc="{escape(html)}">No frames</iframe>'

    shadow = f"<x-list><template shadowrootmode=open>{shown(8)}</template></x-list>"
    for body in (shadow, framed(shown(8)), framed(framed(shadow))):
        assert names(page(body)) == NAMES
    assert lines(framed("<p>Buy now</p>", "class=ad-slot")) == []


@pytest.mark.parametrize(
    ("frame", "is_own"),
    [
        ("<iframe width=9 src='table.html?a=1&amp;b=2'>", True),
        ("<FRAME SRC=https://example.com:443/leaders>", True),
        ("<iframe src=//other.example/table>", False),
        ("<iframe src=http://example.com/table>", False),
        ("<iframe src=/ads/top>", False),
        ("<noscript><iframe src=/table></iframe></noscript><!-- <iframe src=/old> -->", False),
        ("<noscript>Sorry</noscript><!-- chart --><iframe src=/table>", True),
        (r'<script>write("<iframe src=\"\/table\">")</script>', True),
        (r'<script>write("<iframe src=\"https:\/\/other.example\/\">")</script>', False),
        ("<iframe src=#top><iframe src=about:blank><iframe src=http://[>", False),
    ],
)
def test_only_frames_of_the_same_origin_count(frame, is_own):
    assert has_own_frame(frame, "https://example.com/best") is is_own


@pytest.mark.parametrize(
    ("holder", "is_part"),
    [
        ("style='height: 4800px'", True),
        ("style='height: 480px'", False),
        ("aria-rowcount=80", True),
        ("aria-rowcount=9", False),
    ],
)
def test_markup_tells_a_virtual_list_that_lacks_rows(holder, is_part):
    rows = "".join(f"<p style='position: absolute; top: {60 * n}px'>Row</p>" for n in range(8))
    assert lacks_rows(parse_html(f"<div {holder}>{rows}</div>").findall(".//p")) is is_part


def test_other_data_does_not_replace_a_ranking_in_doubt():
    html = page(shown(8) + data({"chart": [film | {"title": film["id"] * 3} for film in FILMS]}))
    parsed = ParsedSource(Source("", html.replace(COUNTED, UNCOUNTED)))
    choice = Attempt.on(parsed, Options()).accepted
    arguments = parsed.document, parsed.page, choice.title
    leads = choice.scored.candidate.leads
    assert embedded_list.find_embedded_list(*arguments, [], is_accepted=False)
    assert not embedded_list.find_embedded_list(*arguments, leads, is_accepted=False)


@pytest.mark.parametrize("count", [0, 5])
def test_data_past_the_limit_is_refused_as_that(count, monkeypatch):
    for module in ("embedded_list", "page.data_lists"):
        monkeypatch.setattr(f"topkcrawl.extraction.{module}.MAX_ITEMS", len(FILMS) - 1)
    html = page(shown(count) + data({"chart": FILMS}), UNCOUNTED)
    assert Attempt.on(Source("https://example.com/", html), Options()).reason == "too_many_items"
