import re
from urllib.parse import urljoin

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import topkcrawl
from tests.mockserver.paged import CITIES, INTRO, UNCOUNTED, entries, link, page, rows, series
from topkcrawl.extraction.page.paging.pager import Neighbour, read_paging
from topkcrawl.extraction.page.paging.repeats import joined_documents
from topkcrawl.extraction.page.parse import parse_page
from topkcrawl.extraction.steps import extract_list
from topkcrawl.items import Source

URL = "https://example.com/best"
LABELS = [
    "Next page »", "Nächste Seite", "Page suivante", "Página siguiente", "Próxima página",
    "Pagina successiva", "Следующая страница", "Next 50", "NEXT SLIDE",
]  # fmt: skip
GOES_ON = [
    '<link rel=next href="?page=2">',
    link("/best/2/", "›"),
    link("/best-2.html", "Weiter"),
    link("?after=x7f", "Next"),
    link("?start=6", "Show more"),
    f"<p><b>1</b> {link('?p=2', 2)}{link('?p=3', 3)}</p>",
    f"<p>1 of 4 {link('/other-name', 'Next')}</p>",
    "<div class=pagination><button class=active>1</button><button>2</button></div>",
    "".join(link(f"?page={n}", n) for n in (1, 2, 3)),
    "".join(link(f"/best/page/{n}/", n) for n in (1, 2, 3)),
    "".join(link(f"?page={n - 1}", n) for n in (1, 2, 3)),
    "".join(link(f"?start={n * 6 - 6}", n) for n in (1, 2, 3)),
    f"<div class=pages>{link('?page=2', 2)}{link('?page=3', 3)}</div>",
    f"<p>{link('/best-top', '1-6')}{link('/best-middle', '7-12')}{link('/best-end', '13-18')}</p>",
    "<div><button>1-6</button><button>7-12</button></div>",
    "<ul><li role=tab>Top 6<li role=tab>Ranks 7 to 12</ul>",
    f"<p>{link('#a', '#1–6')}{link('#b', '#7–12')}</p>",
    "<button>Load more</button>",
    "<button>Показать ещё</button>",
    "<div class=infinite-scroll></div>",
]
ENDS = [
    "",
    '<link rel=next href="/a-week-in-wales">',
    '<a rel=next href="/?p=124">Next post</a>',
    link("/a-week-in-wales", "Next"),
    link("/best/comment-page-2/", "Next page"),
    f"<div id=comments>{link('?page=2', 'Next')}<button>Load more</button></div>",
    "<h2>Related posts</h2><button>Load more</button>",
    "<button>Load more comments</button>",
    "<h2>Our shop</h2><h3>Maps</h3><h3>Bags</h3><button>Load more</button>",
    "<div role=tablist><button role=tab>Men</button><button role=tab>Women</button></div>",
    "<div class=paging><button class=active>2025</button><button>2026</button></div>",
    "<div>Rate this list <button>1</button><button>2</button><button>3</button></div>",
    "<div>Price <button>$1-10</button><button>$11-20</button></div>",
    "<div>Age <button>18-24</button><button>25-34</button></div>",
    "<div class=pager>Page 1 of 1 <button>Next</button></div>",
    f"<p>Sources: {link('https://a.example/x', 1)}{link('https://b.example/y', 2)}</p>",
    "<button disabled>Load more</button>",
    "<p>About the author</p><button>Show more</button>",
    "<div class=carousel><button>Previous</button><button>Next</button></div>",
]


@pytest.mark.parametrize("label", LABELS)
def test_next_links_in_every_language(label):
    found = read_paging(page("", link("/more", label)), URL).next
    assert found == Neighbour("https://example.com/more", is_sure=True)


@pytest.mark.parametrize("url", [URL, ""])
@pytest.mark.parametrize("controls", GOES_ON + ENDS)
def test_a_chart_is_complete_only_where_it_ends(controls, url):
    head = f"<link rel=canonical href={URL}>"
    ranked = topkcrawl.extract(page(entries(range(1, 7)), controls, UNCOUNTED, head=head), url)
    assert [item.name for item in ranked.items] == CITIES[:6]
    assert ranked.complete is (controls in ENDS)


@pytest.mark.parametrize(
    "paths",
    [
        ["?page=1", "?page=2", "?page=3"],
        ["?page=0", "?page=1", "?page=2"],
        ["?offset=0", "?offset=50", "?offset=100"],
        ["/best/page/1", "/best/page/2", "/best/page/3"],
    ],
)
@pytest.mark.parametrize("labels", [(1, 2, 3), ("1-50", "51-100", "101-150")])
@pytest.mark.parametrize("at", range(3))
def test_the_address_tells_the_page_where_the_pager_does_not(paths, labels, at):
    pager = f"<div class=pagination>{''.join(map(link, paths, labels))}</div>"
    urls = [urljoin(URL, path) for path in paths]
    # The links lack what a newsletter has added to this page's address.
    here = f"{urls[at]}{'&' if '?' in urls[at] else '?'}from_mail=yes"
    found = read_paging(page("", pager), here)
    links = [urljoin(here, path) for path in paths]
    assert (found.next and found.next.url) == [*links[1:], None][at]
    assert at == 0 or found.previous.url == links[at - 1]


def test_tabs_whose_rows_are_all_in_the_page_leave_nothing_unread():
    tabs = f"<p>{link('#a', '1-6')}{link('#b', '7-12')}</p>"
    body = f"{tabs}<div id=a>{entries(range(1, 7))}</div><div id=b hidden>{entries(range(7, 13))}"
    ranked = topkcrawl.extract(page(body + "</div>", title=UNCOUNTED), URL)
    assert ([item.name for item in ranked.items], ranked.complete) == (CITIES, True)


def test_a_stated_count_decides_whatever_the_pager_says():
    pager = link("?page=2", "Next")
    assert topkcrawl.extract(page(entries(range(1, 13)), pager), URL).complete
    assert topkcrawl.extract(page(entries(range(1, 12)), pager), URL) is None


def lines_of(pages):
    first, *later = (Source(f"https://example.com{path}", html) for path, html in pages.items())
    first.continuations = later
    return [line.text for line in parse_page(first, *joined_documents(first)).lines]


def test_what_every_page_repeats_is_read_once():
    lines = lines_of(series(["/a", "/a/2", "/a/3"], title=UNCOUNTED))
    assert [lines.count(text) for text in (UNCOUNTED, INTRO, "Trains", "Next")] == [1, 1, 0, 0]


def test_slides_may_be_named_by_their_main_heading():
    slides = series([f"/slides/{city}" for city in CITIES])
    first, *later = (
        Source(URL + path, re.sub("<h1>.*?</h1>", "", html).replace("h2>", "h1>", 2))
        for path, html in slides.items()
    )
    first.continuations = later
    assert [item.name for item in extract_list(first).items] == CITIES


def test_cells_that_agree_are_no_repeats():
    assert lines_of(series(["/a", "/a/2"], markup=rows)).count("Europe") == 12


PIECES = st.sampled_from(
    [
        *GOES_ON,
        *ENDS,
        "<a href='",
        "http://[",
        "'>",
        "Next",
        "²",
        "2",
        "</a>",
        "<base href='",
        "?page=",
    ]
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(PIECES | st.text(max_size=4)).map("".join))
def test_any_markup_can_be_read(html):
    found = read_paging(html, URL).next
    assert found is None or found.url != URL
