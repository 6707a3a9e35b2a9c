import pytest

from topkcrawl.urls import address_key, is_within, list_id, main_host, page_key, site_of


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
