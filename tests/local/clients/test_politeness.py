import pytest

from tests.local.clients.sites import FEED_LINK, STORIES, feed, paper
from tests.local.entries.malls import MALLS
from tests.mockserver import Reply
from tests.mockserver.paged import series
from tests.mockserver.pages import TITLE


@pytest.mark.slow
def test_a_bot_obeys_an_unread_robots_txt_and_nofollow(new_site, add, poll):
    failing, mall, news = new_site(), new_site(), new_site()
    failing.pages = {"/robots.txt": Reply(status=503), "/": paper()}
    mall.pages = dict(MALLS["Riverside Galleria"])
    mall.pages["/"] = mall.pages["/"].replace('href="/stores/"', 'rel="nofollow" href="/stores/"')
    link = f'<a href="/best">{TITLE}</a>'
    mall.pages["/"] += link
    paged = series(["/best", "/best?page=2", "/best?page=3"])
    mall.pages["/best"] = Reply(paged["/best"], headers={"X-Robots-Tag": "none"})
    news.pages = {
        "/": Reply(paper(head=FEED_LINK, body=link), headers={"X-Robots-Tag": "nofollow"}),
        "/feed.xml": feed(STORIES),
    }
    add("failing", failing.url())
    add("mall", mall.url(), kind="mall")
    add("news", news.url())

    outcomes = poll(TOPK_OBEY_NOFOLLOW=1)

    assert outcomes["failing"].problem == "robots.txt could not be read (HTTP 503)"
    assert failing.paths == []
    assert "/whats-on/" in mall.paths
    assert "/stores/" not in mall.paths
    assert mall.paths[-1] == "/best"
    assert news.paths == ["/"]
    assert (outcomes["news"].new, outcomes["news"].problem) == (4, "")
