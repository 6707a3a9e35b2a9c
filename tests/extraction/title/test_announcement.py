import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topkcrawl.extraction.page.headlines import Headlines
from topkcrawl.extraction.title import recognise
from topkcrawl.extraction.title.cues import has_cue


def test_title_and_heading_may_state_different_counts():
    page = Headlines("8 Best Tents of 2025 | Larkfield", h1=("The 9 Best Tents We Pitched",))
    announcement = recognise(page)
    assert set(announcement.counts) == {8, 9}
    assert announcement.plural
    assert announcement.title_for(8).text == "8 Best Tents of 2025"
    assert announcement.title_for(9).text == "The 9 Best Tents We Pitched"


def test_fields_are_merged_across_headlines():
    page = Headlines("Best Ramen Shops in Osaka (2024) - Larkfield", h1=("Our top 6 picks",))
    title = recognise(page).title_for(6)
    assert (title.k, title.concept, title.criterion) == (6, "Ramen Shops", "Best")
    assert (title.time, title.location, title.language) == ("2024", "Osaka", "en")


def test_a_floor_is_no_count():
    announcement = recognise(Headlines("35+ Packing Tips for Long Trips"))
    assert (announcement.counts, announcement.at_least) == ({}, 35)
    assert announcement.title_for(None).concept == "Packing Tips"


def test_a_best_of_outranks_best_in_the_news():
    best_of = recognise(Headlines("The Best Rain Jackets for Cyclists"))
    news = recognise(Headlines("Harbour has its best season since the flood"))
    assert best_of.ranking > 0.8
    assert news is None or news.ranking < 0.3


@pytest.mark.parametrize(
    ("h1", "is_read"),
    [((), True), (("Larkfield",), True), (("Why our town library is moving house",), False)],
)
def test_the_h2_stands_in_only_for_a_missing_headline(h1, is_read):
    page = Headlines("Larkfield", h1=h1, h2="7 Ways to Store Apples")
    assert bool(recognise(page)) == is_read


@pytest.mark.parametrize(
    "title", ["", "About us", "Budget report 2024", "Kettle, now $25", "Singer dies at 91"]
)
def test_plain_pages_stop_at_the_gate(title):
    assert not recognise(Headlines(title))


@pytest.mark.parametrize(
    "text", ["TOP10 phones", "Die schönsten Seen", "Пятёрка книг", "1,000 albums", "中国十大名山"]
)
def test_the_first_look_misses_no_kind_of_cue(text):
    assert has_cue(text)


TEXTS = st.lists(
    st.sampled_from(["7", "top", "best", "tips", "|", "-", "35+", "of", "list", "Rome", "選", "'"]),
    max_size=6,
).map(" ".join)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(TEXTS, TEXTS, st.sampled_from([None, "en", "de", "zh", "xx"]))
def test_whatever_is_recognised_has_a_title(title, heading, language):
    page = Headlines(title, h1=(heading,), language=language)
    announcement = recognise(page)
    if announcement:
        for k in (None, 99, *announcement.counts):
            text = announcement.title_for(k).text
            assert text and (text in title or text in heading)


def test_a_stale_year_gives_way_to_the_later_one():
    page = Headlines("7 Garden Trends for 2024", h1=("7 Garden Trends for Spring 2025",))
    assert recognise(page).title_for(7).time == "Spring 2025"


def test_a_ranking_word_in_the_name_of_the_site_announces_little():
    title = "Leek and Potato Pie | Britain's Best Recipes"
    headed = recognise(Headlines(title, h1=("Leek and Potato Pie",)))
    assert headed.chance < recognise(Headlines(title)).chance / 2
