import re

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
