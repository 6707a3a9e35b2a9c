"""Two made-up malls, built in different ways. Each has a directory, offers and events."""

import json
from datetime import date, timedelta

SHOPS = ["Arden Books", "Bright Eyes Optical", "Copper Kettle Café", "Dune Outdoor", "Elm & Oak"]
OFFERS = [
    "20% off all paperbacks",
    "Two coffees for the price of one",
    "Free eye test for students",
]
EVENTS = ["Lantern Night", "Children's Story Hour", "Spring Makers' Market"]
DAYS = [date.today() + timedelta(days=days) for days in (9, 23, 41)]
TEXT = "Come and find us by the fountain, any day of the week, while stocks and seats last."
ADVERT = "Cheap flights to anywhere this winter"


def slug(name):
    return "".join(filter(str.isalnum, name)).lower()


def each(form, names):
    return "".join(
        form.format(name=name.replace("&", "&amp;"), slug=slug(name), day=DAYS[n % 3], n=n + 1)
        for n, name in enumerate(names)
    )


def riverside(title, body, head=""):
    """Semantic markup, with cards, pictures and schema.org data."""
    menu = '<a href="/stores/">Stores</a> <a href="/offers/">Offers</a>'
    menu += ' <a href="/whats-on/">Events</a>'
    return (
        f'<!doctype html><html lang="en"><title>{title} | Riverside Galleria</title>{head}'
        f"<header><nav>{menu}</nav></header><main><h1>{title}</h1>{body}</main><footer>"
        '<h3><a href="/leasing">Lease a unit with us today</a></h3>'
        '<h3><a href="/parking">All about parking at the mall</a></h3></footer></html>'
    )


def cards(folder, names, detail):
    picture = '<img src="/img/{slug}.jpg">'
    return each(
        f'<article>{picture}<h3><a href="/{folder}/{{slug}}">{{name}}</a></h3>{detail}'
        f'<a href="/{folder}/{{slug}}">Read more</a></article>',
        names,
    )


DECLARED_EVENTS = [
    {"@type": "Event", "name": name, "url": f"/whats-on/{slug(name)}", "startDate": f"{day}T18:00"}
    for name, day in zip(EVENTS, DAYS, strict=True)
]
SPONSORED = f'<article><p>Sponsored</p><h3><a href="/out">{ADVERT}</a></h3><p>{TEXT}</p></article>'
RIVERSIDE = {
    "/": riverside(
        "Welcome to Riverside",
        '<div><a href="/stores/"><h2>Our stores</h2></a><p>Five floors to explore</p></div>'
        '<div><a href="/offers/"><h2>Latest offers</h2></a><p>Save every week</p></div>',
    ),
    "/stores/": riverside("Store Directory", cards("stores", SHOPS, "<p>Level {n}</p>")),
    "/offers/": riverside(
        "Offers",
        cards("offers", OFFERS, f"<p>{TEXT}</p><p>Valid until {{day:%d %B %Y}}</p>") + SPONSORED,
    ),
    "/whats-on/": riverside(
        "What's On",
        cards("whats-on", EVENTS, f"<p>{TEXT}</p>"),
        f'<script type="application/ld+json">{json.dumps(DECLARED_EVENTS)}</script>',
    ),
}


def northgate(title, body):
    """Old markup, with no landmarks, headings for items or links to them."""
    pages = {"index": "Home", "directory": "Directory", "deals": "Deals", "calendar": "Calendar"}
    menu = "".join(f'<li><a href="{name}.html">{text}</a>' for name, text in pages.items())
    return (
        f'<html><title>Northgate Centre - {title}</title><div id="top"><ul>{menu}</ul></div>'
        f'<div id="page"><h1>{title}</h1>{body}</div>'
        f'<div class="ad-box"><b><a href="/out">{ADVERT}</a></b></div>'
        '<div id="footer"><a href="jobs.html">Jobs</a><br><a href="map.html">Find us</a></div>'
    )


NORTHGATE = {
    "/": northgate("Northgate Centre", f"<p>{TEXT}</p>"),
    "/directory.html": northgate(
        "Directory",
        "<table><tr><th>Unit</th><th>Name</th><th>Category</th></tr>"
        + each("<tr><td>G{n}</td><td>{name}</td><td>Retail</td></tr>", SHOPS)
        + "</table>",
    ),
    "/deals.html": northgate(
        "Deals", each(f"<p><b>{{name}}</b><br>{TEXT}<br>Ends {{day:%B %d, %Y}}</p>", OFFERS)
    ),
    "/calendar.html": northgate(
        "Calendar",
        each(
            '<div class="row"><div class="leaf"><div>{day:%d}</div><div>{day:%b}</div></div>'
            f'<div class="ev-name">{{name}}</div><div>{TEXT}</div></div>',
            EVENTS,
        ),
    ),
}
MALLS = {"Riverside Galleria": RIVERSIDE, "Northgate Centre": NORTHGATE}
