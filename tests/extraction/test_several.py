"""Pages with several rankings, and lists under category headings."""

import pytest

from topkcrawl import extract, extract_all
from topkcrawl.urls import list_id

URL = "https://example.com/list"
GOOD = ["Alder Airways", "Birch Air", "Cedar Pacific", "Dunmore Air", "Elsby Atlantic"]
BAD = ["Gale Air", "Harrow Jet", "Isley Express", "Juniper Wings", "Kestrel Lines"]
OTHER = ["Larch Link", "Marlow Sky", "Norwood Air", "Osier Jet", "Pellam Blue"]
PROSE = "<p>We flew with it through a whole winter, and counted every delay and lost bag.</p>"


def page(title, *parts):
    return f"<title>{title}</title><h1>{title}</h1>{PROSE}{''.join(parts)}"


def headings(names, first=1):
    return "".join(f"<h3>{at}. {name}</h3>{PROSE}" for at, name in enumerate(names, first))


def table(names, caption=""):
    rows = (
        f"<tr><td>{at}</td><td>{name}</td><td>{900 - 70 * at}</td></tr>"
        for at, name in enumerate(names, 1)
    )
    header = "<tr><th>Rank</th><th>Airline</th><th>Routes</th></tr>"
    return f"<table>{caption and f'<caption>{caption}</caption>'}{header}{''.join(rows)}</table>"


def names(ranked):
    return [item.name for item in ranked.items]


def test_the_best_are_the_main_list_though_the_worst_come_first():
    worst, best = "<h2>The 5 worst airlines</h2>", "<h2>The 5 best airlines</h2>"
    html = page("The 5 Best and 5 Worst Airlines", worst, headings(BAD), best, headings(GOOD))
    main, other = extract_all(html, URL)
    assert (names(main), main.criterion, main.main, main.id) == (GOOD, "best", True, list_id(URL))
    assert (names(other), other.criterion, other.main) == (BAD, "worst", False)
    assert (other.section, other.k, other.complete) == ("The 5 worst airlines", 5, True)
    assert other.id != main.id
    assert names(extract(html, URL)) == GOOD


@pytest.mark.parametrize(
    ("best", "worst"), [("The 5 best airlines", "The 5 worst airlines"), ("Top 5", "Bottom 5")]
)
def test_the_best_are_the_main_list_of_a_title_that_names_both_ends(best, worst):
    parts = f"<h2>{worst}</h2>", headings(BAD), f"<h2>{best}</h2>", headings(GOOD)
    lists = extract_all(page("The Best and Worst Airlines", *parts), URL)
    assert list(map(names, lists)) == [GOOD, BAD]


def test_a_heading_does_not_reword_the_concept_of_the_list_that_the_title_counts():
    parts = "<h2>The top carriers</h2>", table(GOOD), "<h2>The top 6 upstarts</h2>"
    lists = extract_all(page("The 5 Largest Airlines", *parts, table([*BAD, OTHER[0]])), URL)
    assert [(each.concept, each.k) for each in lists] == [("Airlines", 5), ("upstarts", 6)]


def test_equal_tables_do_not_split_their_confidence():
    parts = [
        f"<h2>{year}<a href='/edit'>[edit]</a></h2>{table(own)}"
        for year, own in ((2026, GOOD), (2025, BAD), (2024, OTHER))
    ]
    lists = extract_all(page("List of the largest airlines", *parts), URL)
    assert list(map(names, lists)) == [GOOD, BAD, OTHER]
    assert [(each.section, each.time) for each in lists] == [
        (y, y) for y in ("2026", "2025", "2024")
    ]
    assert len({each.id for each in lists}) == 3


def test_a_heading_full_of_footnote_marks_is_read():
    heading = "North" + " [1]" * 28 + " A"
    html = page("Largest airlines", table(GOOD, heading), table(BAD, "South [2] [3]"))
    assert [each.section for each in extract_all(html, URL)] == [heading, "South"]


def test_tables_under_one_heading_are_named_by_their_captions():
    html = page("Largest airlines", "<h2>Europe</h2>", table(GOOD, "North"), table(BAD, "South"))
    assert [each.section for each in extract_all(html, URL)] == ["North", "South"]


def test_a_summary_of_the_list_is_no_second_list():
    parts = "<h2>Our 5 picks</h2>", headings(GOOD), "<h2>The 5 best again</h2>", headings(GOOD)
    [only] = extract_all(page("The 5 Best Airlines", *parts), URL)
    assert (names(only), only.section) == (GOOD, None)


def test_numbered_buying_advice_is_no_second_list():
    advice = ["Check the fees", "Look at legroom", "Read the rules", "Compare times", "Ask friends"]
    parts = "<h2>The airlines</h2>", headings(GOOD), "<h2>How to choose</h2>", headings(advice)
    assert list(map(names, extract_all(page("The 5 Best Airlines", *parts), URL))) == [GOOD]


def test_categories_that_the_title_counts_together_are_groups_of_one_list():
    parts = "<h2>Long haul</h2>", headings(GOOD), "<h2>Short haul</h2>", headings(BAD)
    [only] = extract_all(page("The 10 Best Airlines", *parts), URL)
    assert names(only) == GOOD + BAD
    assert [item.group for item in only.items] == ["Long haul"] * 5 + ["Short haul"] * 5


def test_rows_that_span_a_table_are_its_groups():
    html = table(GOOD + BAD)
    for rank, group in ((1, "Gold"), (6, "Silver")):
        html = html.replace(
            f"<tr><td>{rank}<", f"<tr><th colspan=3>{group}</th></tr><tr><td>{rank}<"
        )
    [only] = extract_all(page("The 10 Largest Airlines", html), URL)
    assert [item.group for item in only.items] == ["Gold"] * 5 + ["Silver"] * 5


def test_an_award_above_each_item_is_no_group():
    awards = ["Best overall", "Best value", "Best food", "Best seats", "Best crew"]
    parts = (
        f"<h2>{a}</h2>{headings([n], at)}"
        for at, (a, n) in enumerate(zip(awards, GOOD, strict=True), 1)
    )
    ranked = extract(page("The 5 Best Airlines", *parts), URL)
    assert [item.group for item in ranked.items] == [None] * 5
