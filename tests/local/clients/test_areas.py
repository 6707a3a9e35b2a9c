import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topkcrawl.extraction.knowledge.areas import area_by_id, find_areas
from topkcrawl.extraction.knowledge.suggestions import suggested_areas


@pytest.mark.parametrize(
    ("typed", "name", "country"),
    [
        ("Chicago", "Chicago", "US"),
        ("stuttgart", "Stuttgart", "DE"),
        ("Stuttgart, Arkansas", "Stuttgart", "US"),
        (" PUNE ", "Pune", "IN"),
        ("Atlanta", "Atlanta", "US"),
        ("Magdeburg, Deutschland", "Magdeburg", "DE"),
        ("Paris, Texas", "Paris", "US"),
        ("paris tx usa", "Paris", "US"),
        ("Paris, FR", "Paris", "FR"),
        ("London, UK", "London", "GB"),
        ("sao paulo", "São Paulo", "BR"),
        ("MÜNCHEN", "Munich", "DE"),
        ("Tuebingen", "Tübingen", "DE"),
        ("Saint Louis, Missouri", "St. Louis", "US"),
        ("Bangalore", "Bengaluru", "IN"),
    ],
)
def test_one_area(typed, name, country):
    (area,) = find_areas(typed)
    assert (area.name, area.country_code) == (name, country)
    assert find_areas(str(area.id)) == [area] == find_areas(area.label)


def test_namesakes_stay_apart():
    france, texas = find_areas("Paris")
    assert (france.label, texas.label) == ("Paris, France", "Paris, Texas, United States")
    assert (round(texas.latitude), round(texas.longitude)) == (34, -96)
    assert texas.timezone == "America/Chicago"


@pytest.mark.parametrize("typed", ["", ",", "Xyzzyville", "Paris, Germany", "0", "9" * 5000])
def test_no_area(typed):
    assert find_areas(typed) == []


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(max_size=20) | st.text(max_size=5).map("Paris {}".format))
def test_any_text_gives_known_areas(typed):
    assert all(area_by_id(area.id) == area for area in find_areas(typed))


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("Portlnd", "Portland, Oregon"),
        ("portlnd maine", "Portland, Maine"),
        ("Portland, Ma", "Portland, Maine"),
        ("San Fran", "San Francisco, California"),
        ("münch", "Munich"),
        ("Пун", "Pune"),
    ],
)
def test_a_half_typed_or_mistyped_town_is_suggested(typed, first):
    assert suggested_areas(typed, 8)[0].label.startswith(first)


@pytest.mark.parametrize("typed", ["", "#", "xqzzy", "Pune, France", "\0", "q" * 5000])
def test_no_suggestion(typed):
    assert suggested_areas(typed, 8) == []
