"""The sites that the releases read. The fixtures hold these pages, so do not edit them.

They are reached through a local server that acts as `http_proxy`, so no address has a port.
"""

from hashlib import sha256
from urllib.parse import unquote

from tests.mockserver import Reply

GUIDE, MALL, PAPER = "http://guide.test/", "http://mall.test/", "http://paper.test/"
CAFES, CAFES_IN_ASCII = f"{GUIDE}cafés", f"{GUIDE}caf%C3%A9s"
LAKES, TOWNS, MORE, TEAS, HILLS = (
    GUIDE + path for path in ("lakes", "towns", "more", "teas", "hills")
)
TOWN_PAGES = [TOWNS, f"{TOWNS}?page=2", f"{TOWNS}?page=3"]
# These were read from 1c141be on.
EATS, CLINIC, WALKS = "http://eats.test/pune", "http://clinic.test/", "http://walks.test/"
NORTH, SOUTH, COAST, QUIZ = (WALKS + path for path in ("in/north", "in/south", "coast", "quiz"))
MERGED = "http://merged.test/"  # 1c141be took two items for one on each of its pages
VPNS, SONGS = f"{MERGED}vpns", f"{MERGED}songs"

FIRST_PRICES = {"Café Goodluck": 249, "Vaishali": 180, "Crème Corner": 320, "Chai पे Charcha": 90}
FIRST_PRICES |= {"Le Goûter": 410}
LATER_PRICES = {"Vaishali": 180, "Café Goodluck": 279, "Crème Corner": 320, "Chai पे Charcha": 90}
LATER_PRICES |= {"Señor Bean": 150}
TOWN_NAMES = [
    "Zürich", "Málaga", "Besançon", "Tromsø", "Kraków", "Évora",
    "Plzeň", "Győr", "Malmö", "Córdoba", "Nîmes", "Brașov",
]  # fmt: skip
STORIES = [
    "Zürich backs a new bridge over the Limmat",
    "Night buses return to Höngg and Örlikon",
    "Library café opens its doors on Sundays",
    "School choir wins the “Goldene Note” prize",
    "Lakeside sauna reopens in Küsnacht next week",
]
OFFERS = [
    "Flat ₹500 off at Café Mocha this season",
    "Two crêpes for the price of one at Le Four",
    "Free mehndi (मेहंदी) with every festive saree",
]
EATERIES = ["Cafe Good Luck", "The Dosa House", "Crème Corner Café", "Irani Chai Ghar"]
TRAILS = ["Åsen Ridge", "Miller's Pond", "Côte Sauvage", "Old Quarry", "Heron Marsh"]
DOCTORS = ["Dr. Zoë Marsh", "Dr. Anil Rao", "Dr. Inés Vidal"]


def page(title, body, suffix=""):
    """Only the HTTP header names the charset."""
    return (
        f'<!doctype html><html lang="en"><head><title>{title}{suffix}</title></head>'
        f"<body><main><h1>{title}</h1>{body}</main></body></html>"
    )


def items(names, first=1, prices=None):
    return "".join(
        f"<h2>{rank}. {name}</h2>"
        + (f"<p>Price: ₹{prices[name]}</p>" if prices else "")
        + f"<p>We kept coming back to {name} – it did well in every week that we watched it.</p>"
        for rank, name in enumerate(names, first)
    )


def ranking(title, names):
    return page(title, items(names))


def cafes(prices):
    return page("The 5 Best Cafés in Pune", items(prices, prices=prices))


def links(*urls):
    return "".join(f'<p><a href="{url}">here</a></p>' for url in urls)


def towns(at):
    pager = "".join(
        f'<a rel="{rel}" href="{TOWN_PAGES[to]}">{label}</a> '
        for rel, label, to in (("prev", "Previous", at - 1), ("next", "Next", at + 1))
        if 0 <= to < len(TOWN_PAGES)
    )
    body = items(TOWN_NAMES[4 * at : 4 * at + 4], 4 * at + 1) + f"<div>{pager}</div>"
    return page("The 12 Best Towns to Visit in Europe", body, f" - Page {at + 1}" if at else "")


def teasers(folder, titles):
    return "".join(
        f'<article><h2><a href="/{folder}/{title.split()[0].lower()}">{title}</a></h2>'
        f"<p>À propos: {title.lower()}, as we heard today.</p></article>"
        for title in titles
    )


def eats(names):
    return ranking("The 4 Best Cafés in Pune", names)


def walks(names):
    """It announces no list, so only a rule reads it."""
    cards = "".join(
        f"<div class=walk><h3>{name}</h3><p>An easy day out.</p></div>" for name in names
    )
    return page("Out and about", f"{cards}<div class=walk><h3>Getting there</h3></div>")


def clinic(doctors):
    """Unless it is mended, a bot reads the stories."""
    staff = "".join(f"<span class=doctor>{name}</span><br>" for name in doctors)
    return page("Clinique du Lac", teasers("news", STORIES) + f"<div class=staff>{staff}</div>")


def vpns(last):
    """A link names the rank, whichever product holds it."""
    body = "".join(
        f'<h2>{rank}. <a href="/go/best-vpn-2026/{rank}">{name}</a></h2><p>It is quick.</p>'
        for rank, name in enumerate(["Arcnet", "Burrow", "Cloakly", "Driftway", last], 1)
    )
    return page("The 5 Best VPNs", body)


def songs(*artists_of_home):
    first, second = (("Home", artist) for artist in artists_of_home)
    chart = [first, ("Amber", "Ola Berg"), second, ("Tides", "Kit Vane"), ("Far", "Yuna Oda")]
    rows = "".join(
        f'<tr><td>{rank}</td><td><a href="/song/{artist.split()[0]}">{song}</a></td>'
        f"<td>{artist}</td></tr>"
        for rank, (song, artist) in enumerate(chart, 1)
    )
    heading = "<tr><th>Rank</th><th>Song</th><th>Artist</th></tr>"
    return page("Top 5 Songs of the Week", f"<table>{heading}{rows}</table>")


def first_day():
    to_list = '<p><a href="/best">The 4 Best Bakeries in Pune</a></p>'
    bakeries = ["Pâtisserie Noor", "Kayani", "Brötchen & Co", "Marz-O-Rin"]
    return dict(zip(TOWN_PAGES, map(towns, range(3)), strict=True)) | {
        GUIDE: page("Guide", links(CAFES, LAKES, TOWNS, MORE)),
        CAFES: cafes(FIRST_PRICES),
        LAKES: ranking("The 4 Best Lakes in Europe", ["Léman", "Vänern", "Байкал", "Mývatn"]),
        MORE: page("More", links(TEAS, HILLS)),
        TEAS: ranking("The 4 Best Teas", ["Lóngjǐng 龙井", "Gyokuro 玉露", "Assam", "Maté"]),
        HILLS: ranking("The 4 Best Hills to Climb", ["Säntis", "Říp", "Sinhagad", "Fløyen"]),
        MALL: page("Offers", teasers("offers", OFFERS) + to_list),
        f"{MALL}best": ranking("The 4 Best Bakeries in Pune", bakeries),
        PAPER: page("Zürcher Bote", teasers("story", STORIES[:4])),
        EATS: eats(EATERIES),
        CLINIC: clinic(DOCTORS),
        NORTH: walks(TRAILS),
        SOUTH: walks(TRAILS[:0:-1]),
        COAST: walks(TRAILS[2:]),
        QUIZ: ranking("The 4 Best Questions", ["Who", "What", "Where", "When"]),
        VPNS: vpns("Emberlink"),
        SONGS: songs("Mara Lind", "Teo Ruiz"),
    }


def last_day():
    """Some lists have changed, one has gone, and the paper has another story."""
    pages = first_day() | {CAFES: cafes(LATER_PRICES), EATS: eats([*EATERIES[:3], "Þorri's"])}
    pages |= {VPNS: vpns("Foxglove"), SONGS: songs("Teo Ruiz", "Mara Lind")}
    del pages[LAKES]
    return pages | {PAPER: page("Zürcher Bote", teasers("story", STORIES[1:]))}


class Web:
    """Serves `pages` with ETags. `env` sends a command's requests here."""

    def __init__(self, site, pages):
        self.site, self.pages, self.statuses = site, pages, {}
        self.env = {"http_proxy": site.root, "no_proxy": "127.0.0.1", "TOPK_RENDER": "never"}
        site.other_page = self._answer

    def _answer(self, address):
        url = unquote(address)
        html = self.pages.get(url)
        html = html() if callable(html) else html
        reply = self._conditional(address, html) if html else Reply(status=404)
        if not url.endswith("/robots.txt"):
            self.statuses[url] = reply.status
        return reply

    def _conditional(self, address, html):
        tag = f'"{sha256(html.encode()).hexdigest()[:16]}"'
        asked = [seen for seen in self.site.requests if seen.path == address][-1]
        if asked.headers.get("If-None-Match") == tag:
            return Reply(status=304, headers={"ETag": tag, "Content-Type": None})
        return Reply(html, headers={"ETag": tag})
