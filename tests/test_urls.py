import pytest

from topkcrawl.urls import address_key, is_within, list_id, list_ids, main_host, page_key, site_of


def test_the_keys_that_are_stored_stay_the_same():
    assert list_id("https://Example.com/best?b=2&utm_source=x&a=#top") == "086a96c0aef44b26"
    assert main_host("https://m.example.com:8443/best") == "example.com"


@pytest.mark.parametrize(
    "typed",
    [
        "example.com/caf%C3%A9s?a=1&b",
        "http://www.EXAMPLE.com/cafés/?b=&a=1",
        "https://example.com:443/cafés?a=1&fbclid=x&b#top",
    ],
)
def test_an_address_has_one_key_however_it_is_typed(typed):
    assert address_key(typed) == "example.com/cafés?a=1&b"


def test_the_routes_of_an_app_are_different_pages():
    offers, news, top = (f"https://example.com/#{end}" for end in ("/offers", "!news", "top"))
    assert len({page_key(offers), page_key(news), page_key(top)}) == 3
    assert page_key(top) == page_key("http://www.example.com")


@pytest.mark.parametrize(
    ("url", "within"),
    [
        ("http://example.com/a", True),
        ("https://blog.EXAMPLE.com:443/", True),
        ("https://example.com:8443/", False),
        ("https://notexample.com/", False),
        ("https://example.com.other.test/", False),
    ],
)
def test_a_site_is_a_host_with_its_subdomains(url, within):
    assert is_within(url, {site_of("https://www.example.com/")}) is within


def test_a_sections_id_outlasts_its_year_and_count():
    url = "https://example.com/airlines"
    ids = list_ids(url, ["The 5 Best", "The 5 Worst of 2025"])
    assert ids == [list_id(url), "0e10ddca8926a05b"]
    assert list_ids(url, [None, "Fastest", "THE 10 WORST OF 2026:"])[::2] == ids
    assert list_ids(url + "/asia", ["The 5 Best", "The 5 Worst of 2025"])[1] != ids[1]


def test_sections_that_are_alike_have_ids_of_their_own():
    url = "https://example.com/leagues"
    ids = list_ids(url, ["Division 1", "Division 2", "Division 3", "Men", "Men", None, None])
    assert len(set(ids)) == 7
    assert list_ids(url, ["Division 1", "Division 3"])[1] == ids[2]
