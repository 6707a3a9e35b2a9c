"""Lists that run over several pages."""

import json

CITIES = [
    "Lisbon", "Prague", "Vienna", "Seville", "Krakow", "Porto", "Florence", "Budapest",
    "Edinburgh", "Copenhagen", "Ghent", "Tallinn",
]  # fmt: skip
COUNTED = "The 12 Best Cities to Visit in Europe"
UNCOUNTED = "The Best Cities to Visit in Europe"
INTRO = "We spent a year on trains to find the places that repay a long weekend most richly."
SIDEBAR = "".join(f"<li><a href=/topics/{n}>{name}</a></li>" for n, name in enumerate(
    ["Trains", "Ferries", "Hostels", "Museums", "Markets", "Beaches", "Castles", "Islands",
     "Festivals", "Budgets", "Packing", "Visas"]
))  # fmt: skip
# Two ways to call the `more` of a growing page.
BUTTON = "<button onclick='more()'>Load more</button>"
SCROLL = """<style>h2 { margin-top: 400px }</style><div id=end>.</div><script>
new IntersectionObserver(([end]) => end.isIntersecting && more()).observe(end)</script>"""


def entries(ranks):
    return "".join(
        f"<h2>{rank}. <a href='guide-{rank}'>{CITIES[rank - 1]}</a></h2><img src='{rank}.jpg'>"
        f"<p>Give {CITIES[rank - 1]} three days, and walk wherever you can: the old streets and "
        "the markets are at their best early in the morning.</p>"
        for rank in ranks
    )


def rows(ranks):
    cells = "".join(f"<tr><td>{n}<td>{CITIES[n - 1]}<td>{100 - n}<td>Europe" for n in ranks)
    return f"<table><tr><th>Rank<th>City<th>Score<th>Region{cells}</table>"


def page(body, controls="", title=COUNTED, suffix="", head=""):
    return (
        f"<!DOCTYPE html><html lang=en><head><title>{title}{suffix} | Rail Notes</title>{head}"
        "</head><body><nav><a href=/>Home</a></nav>"
        f"<main><h1>{title}</h1><p>{INTRO}</p><div id=list>{body}</div>{controls}</main>"
        f"<aside><h2>Topics</h2><ul>{SIDEBAR}</ul></aside></body></html>"
    )


def link(href, label):
    return f'<a href="{href}">{label}</a> '


def steps(paths, at, back="Previous", on="Next"):
    before = link(paths[at - 1], back) if at else ""
    return f"<div>{before}{link(paths[at + 1], on) if paths[at + 1 :] else ''}</div>"


def numbers(paths, at):
    links = (f"<b>{n + 1}</b> " if n == at else link(p, n + 1) for n, p in enumerate(paths))
    return f"<div>{''.join(links)}</div>"


def series(paths, controls=steps, title=COUNTED, ranks=range(1, 13), markup=entries):
    """The list, cut evenly over the paths."""
    size = len(ranks) // len(paths)
    return {
        path: page(
            markup(ranks[at * size : (at + 1) * size]),
            controls(paths, at),
            title,
            f" - Page {at + 1}" if at else "",
        )
        for at, path in enumerate(paths)
    }


def growing(trigger, title=COUNTED, batches=((5, 6, 7, 8), (9, 10, 11, 12))):
    """Four items, and a function `more` that fetches /ping and then adds a batch."""
    script = f"""<script>const waiting = {json.dumps([entries(batch) for batch in batches])};
    async function more() {{
      const batch = waiting.shift();
      if (!batch) return;
      await fetch('/ping');
      list.insertAdjacentHTML('beforeend', batch);
      if (!waiting.length) document.querySelector('button')?.remove();
    }}</script>"""
    return page(entries(range(1, 5)), script + trigger, title)
