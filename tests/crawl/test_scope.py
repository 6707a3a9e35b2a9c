from tests.mockserver import Reply
from tests.mockserver.pages import in_turn, list_page, plain_page, redirect, refresh, sitemap


def test_links_are_followed_to_depth_from_a_sitemaps_entries(site, crawl):
    site.pages = {"/map": sitemap(site.url("/0"))}
    site.pages |= {
        f"/{n}": plain_page(f"/{n + 1}", "mailto:a@a.test", "http://[") for n in range(5)
    }
    crawl(site.url("/map"))
    assert site.paths == ["/map", "/0", "/1", "/2"]


def test_allow_and_deny_filter_links(site, crawl):
    site.pages = {"/": plain_page("/food/a", "/food/b?print", "/cars/c")}
    crawl(site.url(), allow="/food/", deny="print")
    assert site.paths == ["/", "/food/a"]


def test_likely_lists_are_fetched_first(site, crawl):
    dull = [(f"/{name}", name.title()) for name in ("contact", "jobs", "privacy")]
    likely = [("/p?id=7", "The 10 tallest buildings in Asia"), "/top-10-beaches-in-spain.html"]
    site.pages = {"/": plain_page(*dull, *likely)}
    crawl(site.url(), CONCURRENT_REQUESTS=1)
    assert site.paths[1:3] == ["/p?id=7", "/top-10-beaches-in-spain.html"]
    assert len(site.paths) == 6


def test_nothing_leads_off_the_start_sites(site, new_site, crawl):
    other = new_site()
    site.pages = {
        "/": plain_page(other.url("/link"), "/out", "/map", "/loop", "/moved", "/reloads", "/gate"),
        "/out": redirect(other.url("/redirected")),
        "/map": sitemap(other.url("/entry")),
        "/refreshes": list_page(head=refresh(other.url("/refreshed"))),
        "/loop": redirect("/loop"),
        "/moved": plain_page(head=refresh("/new")),
        "/new": list_page(),
        "/reloads": list_page(head=refresh("/reloads")),
        "/gate": in_turn(redirect("/gate"), list_page()),
    }
    result = crawl(f"{site.url()},{site.url('/refreshes')}", sources=True)

    assert other.requests == []
    read = sorted(page["url"] for page in result.records)
    assert read == [site.url(path) for path in ("/gate", "/new", "/refreshes", "/reloads")]
    assert result.counts("skipped")["offsite_redirect"] == 1
    assert result.counts("skipped")["redirect_loop"] == 1


def test_a_redirect_to_a_login_page_is_counted_as_that(site, new_site, crawl):
    other, form = new_site(), "<form><input type=password></form>"
    walled = {
        "/a": redirect("/login"),
        "/b": redirect("/login"),
        "/c": redirect("/users/sign_in?next=/c"),
        "/d": redirect(other.url("/oauth/authorize")),
        "/e": redirect("/members"),
        "/f": plain_page(head=refresh("/wp-login.php")),
    }
    site.pages = walled | {
        "/robots.txt": Reply("User-agent: *\nDisallow: /users", "text/plain"),
        "/": plain_page(*walled, "/moved", "/checked"),
        **dict.fromkeys(["/login", "/wp-login.php"], plain_page()),
        "/members": f"<title>Anmelden | Rail Notes</title>{form}",
        "/moved": redirect("/best-login-tools"),
        "/best-login-tools": list_page() + form,
        "/checked": in_turn(redirect("/sso"), list_page()),
        "/sso": redirect("/checked"),
    }
    result = crawl(f"{site.url()},{site.url('/a')}", depth=1)

    assert result.counts("skipped")["login_redirect"] == len(walled)
    assert f"{site.url('/login')}" in result.stderr and "redirects to a login page" in result.stderr
    assert len(result.records) == 2


def test_a_start_url_may_redirect_to_another_site(site, new_site, crawl):
    moved = new_site()
    site.pages = {"/": redirect(moved.url(), 301)}
    moved.pages = {"/": plain_page("/a"), "/a": plain_page("/b"), "/b": list_page()}
    assert [page["url"] for page in crawl(site.url(), sources=True).records] == [moved.url("/b")]
