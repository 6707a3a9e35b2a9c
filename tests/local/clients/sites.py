"""A small newspaper, and a user who keeps clients."""

from hashlib import md5

from tests.mockserver import Reply

STORIES = [
    "Council backs a new bridge over the canal",
    "Night buses return to the old town",
    "Library opens its doors on Sundays",
    "School choir wins the regional prize",
]
FEED_LINK = '<link rel="alternate" type="application/rss+xml" href="/feed.xml">'


def slug(title):
    return title.split()[0].lower()


def articles(titles):
    return "".join(
        f'<article><h2><a href="/story/{slug(title)}">{title}</a></h2></article>'
        for title in titles
    )


def paper(titles=STORIES, head="", body=""):
    return (
        f'<!doctype html><html lang="en"><title>Town Courier</title>{head}'
        f"<main><h1>Town Courier</h1>{articles(titles)}{body}</main></html>"
    )


def feed(titles):
    items = "".join(
        f"<item><title>{title}</title><link>/story/{slug(title)}</link>"
        f"<description>More on {slug(title)}.</description></item>"
        for title in titles
    )
    return Reply(f'<rss version="2.0"><channel>{items}</channel></rss>', "application/rss+xml")


def with_etag(site, html, statuses):
    tag = f'"{md5(html.encode()).hexdigest()}"'

    def answer():
        is_known = any(seen.headers.get("If-None-Match") == tag for seen in site.requests)
        statuses.append(304 if is_known else 200)
        return Reply("" if is_known else html, status=statuses[-1], headers={"ETag": tag})

    return answer


class Operator:
    """Runs `topkcrawl client`."""

    def __init__(self, run, **env):
        self.run, self.env = run, env

    def __call__(self, *arguments):
        return self.run("topkcrawl", "client", *arguments, env=self.env)

    def add(self, name, url, kind="news", area="Pune"):
        return self("add", "--name", name, "--kind", kind, "--area", area, "--url", url)

    def titles(self):
        return [entry["title"] for entry in self("entries", "--json").printed]
