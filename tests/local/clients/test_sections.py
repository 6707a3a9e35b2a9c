import pytest

from topkcrawl.local.bots.obstacles import obstacle
from topkcrawl.local.bots.sections import sections_to_follow

ROOT = "https://example.com"
LINKED = ["/offers/", "/malls/north/events/"]


@pytest.mark.parametrize(
    ("asked", "ended", "followed"),
    [
        ("/", "/", LINKED),
        ("/index.php", "/index.php", LINKED),
        ("/de/", "/de/", LINKED),
        ("/", "/site/front.aspx", LINKED),
        ("/malls/north/", "/malls/north/", LINKED[1:]),
        ("/malls/north/index.html", "/malls/north/index.html", LINKED[1:]),
        ("/malls/south/", "/malls/south/", []),
        ("/news/", "/news/", []),
        ("/?page=offers", "/?page=offers", []),
    ],
)
def test_only_a_front_page_leads_on(asked, ended, followed):
    linked = [ROOT + path for path in LINKED] + ["https://example.org/news/"]
    found = sections_to_follow(ROOT + asked, ROOT + ended, linked, "mall")
    assert found == [ROOT + path for path in followed]


def test_an_obstacle_is_a_short_page_with_a_telling_title():
    assert "challenge" in obstacle("<title>Just a moment...</title>")
    assert "error" in obstacle("<title>Mall</title><h1>Down for maintenance</h1>")
    assert "consent" in obstacle("<title>Mall</title><h1>We value your privacy</h1>")
    assert not obstacle("<h1>We value your privacy</h1><h1>Offers</h1>")
    assert not obstacle("<title>Road maintenance notices</title>")
    assert not obstacle("<title>Access denied to voters</title>" + "<p>A long report.</p>" * 200)
