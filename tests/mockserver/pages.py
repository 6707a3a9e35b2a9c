"""Small pages and misbehaviours for a Site to serve."""

from tests.mockserver import Reply

TITLE = "The 5 Best Cities to Visit in Europe"
CITIES = ["Zürich", "Málaga", "Besançon", "Tromsø", "Lisbon"]


def list_page(names=CITIES, title=TITLE, head="", extra=""):
    items = "".join(
        f"<h2>{rank}. {name}</h2><p>Give {name} three days, and walk wherever you can: "
        "the old streets and the markets are at their best early in the morning.</p>"
        for rank, name in enumerate(names, 1)
    )
    return (
        f"<!DOCTYPE html><html lang=en><head><title>{title}</title>{head}</head>"
        f"<body><main><h1>{title}</h1>{items}</main>{extra}</body></html>"
    )


def list_text(names=CITIES, title=TITLE):
    return f"{title}\n\n" + "".join(f"{rank}. {name}\n" for rank, name in enumerate(names, 1))


def plain_page(*links, head=""):
    """A page with no list. A link is an address, or an address and its text."""
    pairs = [link if isinstance(link, tuple) else (link, "here") for link in links]
    anchors = "".join(f'<p><a href="{href}">{text}</a></p>' for href, text in pairs)
    return f"<html><head><title>Contact</title>{head}</head><body><p>Hello.</p>{anchors}</body>"


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


def refresh(url):
    return f'<meta http-equiv="refresh" content="0; url={url}">'


def sitemap(*urls, root="urlset", entry="url"):
    entries = "".join(f"<{entry}><loc>{url}</loc></{entry}>" for url in urls)
    namespace = "http://www.sitemaps.org/schemas/sitemap/0.9"
    return f'<?xml version="1.0"?><{root} xmlns="{namespace}">{entries}</{root}>'


def in_turn(*replies):
    """Answers with each reply in turn, and then with the last again."""
    waiting = list(replies)
    return lambda: waiting.pop(0) if len(waiting) > 1 else waiting[0]


HERBS = ["Basil", "Chervil", "Dill", "Lovage", "Sorrel", "Tarragon"]
TOOLS = ["Dibber", "Hand fork", "Hoe", "Trowel"]


def shed_page(herbs=HERBS, tools=TOOLS):
    """Two runs of items, under a title that announces no list."""
    sown = "".join(
        f"<h3>{name}</h3><p>It came up well in the bed by the wall.</p>" for name in herbs
    )
    used = "".join(f"<li>{name}</li>" for name in tools)
    return (
        "<!DOCTYPE html><html lang=en><title>Notes from the shed</title><main>"
        "<h1>Notes from the shed</h1>"
        f"<h2>What we sowed</h2>{sown}<h2>What we used</h2><ul>{used}</ul>"
    )


BEST = ["Aurora Air", "Borealis", "Cirrus Lines", "Dovetail Airways", "Equinox Jet"]
WORST = ["Fogbound", "Gannet Express", "Headwind", "Icarus Charter", "Jolt Air"]


def airlines_page(**sections):
    """A ranking under each heading: by default, of the best and of the worst."""
    sections = sections or {"Best": BEST, "Worst": WORST}
    title = "The " + " and ".join(f"{len(names)} {word}" for word, names in sections.items())
    body = "".join(
        f"<h2>The {len(names)} {word} Airlines</h2>"
        + "".join(
            f"<h3>{rank}. {name}</h3><p>Our readers flew with {name} and told us how it went.</p>"
            for rank, name in enumerate(names, 1)
        )
        for word, names in sections.items()
    )
    return (
        f"<!DOCTYPE html><html lang=en><title>{title} Airlines</title>"
        f"<main><h1>{title} Airlines</h1>{body}</main>"
    )
