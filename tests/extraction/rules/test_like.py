import pytest

import topkcrawl
from tests.extraction.rules.pages import (
    OTHERS,
    SHAPES,
    SHOPS,
    cards,
    headings,
    numbered,
    page,
    sections,
    table,
)
from tests.mockserver.pages import CITIES, list_page
from topkcrawl.errors import NoList
from topkcrawl.extraction.attempt import Attempt
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.rules.learning import rule_from
from topkcrawl.extraction.rules.rule import Rule, rule_like
from topkcrawl.extraction.steps import extract_list
from topkcrawl.items import Source

URL = "https://example.com/town"


def names(ranked):
    return [item.name for item in ranked.items]


def one_row_of_cards(names):
    return cards(names).partition('<section class="more">')[0]


def read(html, *rules, **options):
    return extract_list(Source(URL, html), Options(rules=rules, **options))


def taught(html, like):
    found = Attempt.on(Source(URL, html), Options(rules=(rule_like(like),))).found
    return rule_from(URL, found.taught, found.survey)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_ends_give_the_list_and_its_rule_outlasts_the_names(shape):
    ends = [SHOPS[0], SHOPS[-1]]
    assert names(topkcrawl.extract(shape(SHOPS), like=ends)) == SHOPS
    assert names(read(shape(OTHERS), taught(shape(SHOPS), ends))) == OTHERS


@pytest.mark.parametrize("shape", [one_row_of_cards, table, numbered, list_page])
@pytest.mark.parametrize("like", [SHOPS[:2], SHOPS[1:5:3], [SHOPS[3]], SHOPS[::-5]])
def test_any_names_of_a_bounded_list_give_all_of_it(shape, like):
    assert names(topkcrawl.extract(shape(SHOPS), like=like)) == SHOPS


def test_case_accents_and_a_slip_do_not_matter():
    assert names(topkcrawl.extract(headings(SHOPS), like=["cafe ost", "Old Forgee"])) == SHOPS


def test_a_rule_for_a_table_keeps_its_cells_with_or_without_tbody():
    rule = taught(table(SHOPS), [SHOPS[0], SHOPS[-1]])
    ranked = read(table(OTHERS).replace("<table>", "<table><tbody>"), rule)
    assert (names(ranked), ranked.items[0].attributes["Size"].text) == (OTHERS, "20 seats")


def test_names_overrule_confidence_and_completeness():
    html = list_page(title="The 50 Best Cities in Europe")
    ranked = topkcrawl.extract(html, like=[CITIES[0], CITIES[-1]], min_confidence=1)
    assert (names(ranked), ranked.k, ranked.complete) == (CITIES, 50, False)


@pytest.mark.parametrize(
    ("html", "like", "why"),
    [
        (headings(SHOPS), ["The Mill", "Atlantis"], "“Atlantis” is not in the page's text"),
        (headings(SHOPS), ["Home", "worth the walk"], "not items of one list"),
        ("", ["The Mill"], "no text"),
    ],
    ids=["absent", "apart", "empty"],
)
def test_names_that_give_no_list_say_why(html, like, why):
    assert topkcrawl.extract(html, like=like) is None
    with pytest.raises(NoList) as no_list:
        read(html, rule_like(like))
    assert why in no_list.value.why


def test_a_blank_name_is_refused():
    with pytest.raises(ValueError, match="blank"):
        topkcrawl.extract(headings(SHOPS), like=["The Mill", " "])


def test_a_page_that_does_not_fit_is_skipped_unless_the_rule_is_a_pattern():
    assert names(read(list_page(), Rule("example.com/*", items="td"))) == CITIES
    with pytest.raises(NoList, match="rule_unmatched"):
        read(list_page(), Rule(URL, items="td"))


def with_pairs(tmp_path, html, concept, known):
    path = tmp_path / "pairs.csv"
    path.write_text("".join(f"{concept},{name}\n" for name in known), encoding="utf-8")
    return read(html, knowledge=path)


@pytest.mark.parametrize(
    ("title", "concept"),
    [("The best cafés", "café"), ("Cafés in town", "cafe"), ("町の喫茶店", "喫茶店")],
)
def test_a_pages_names_under_its_concept_mend_it(tmp_path, title, concept):
    html = page(sections(*OTHERS) + "".join(f"<p>{name}</p>" for name in SHOPS), title)
    assert names(with_pairs(tmp_path, html, concept, SHOPS)) == SHOPS


@pytest.mark.parametrize("known", [OTHERS[:4], OTHERS[1:], OTHERS[::2]])
def test_pairs_that_know_some_of_a_list_do_not_cut_it(tmp_path, known):
    html = list_page(OTHERS, "The Best Bakeries in Town")
    assert names(with_pairs(tmp_path, html, "bakery", known)) == OTHERS


def test_pairs_from_other_lists_do_not_shorten_one_that_is_accepted(tmp_path):
    html = page(sections(*OTHERS), "The Best Bakeries in Town")
    assert names(with_pairs(tmp_path, html, "bakery", OTHERS[:5] + SHOPS)) == OTHERS


def test_pairs_of_another_concept_make_no_list(tmp_path):
    with pytest.raises(NoList):
        with_pairs(tmp_path, headings(SHOPS), "café", SHOPS)
