"""What surrounds a synthetic page's records: menus, filters, tiles, prose and sidebars."""

from collections.abc import Iterable
from datetime import timedelta

from topkcrawl.training.listings.synthetic_records import records
from topkcrawl.training.listings.writer import Writer, link


def links(w: Writer, role: str, texts: Iterable[str]) -> str:
    item, tag = w.one(("<li>{}</li>", "ul"), ("<li>{}</li>", "ul"), ("<div>{}</div>", "div"))
    is_anchor = role == "control" and w.chance(0.5)
    addresses = ((("#" if is_anchor else w.address(role, text)), text) for text in texts)
    return w.box(role, "".join(item.format(link(*pair)) for pair in addresses), tag)


def menu(w: Writer) -> str:
    texts = (w.phrase("menu") if w.chance(0.6) else w.words(1, 4) for _ in w.count(3, 14))
    return links(w, "menu", texts)


def controls(w: Writer) -> str:
    kind = w.one("control", "control", "category")
    heading = w.box("control", w.phrase("control"), "h3", "h4", "div", "strong") * w.chance(0.5)
    counted = w.one("{}", "{}", "{} (12)")
    return heading + links(w, "control", (counted.format(w.phrase(kind)) for _ in w.count(2, 9)))


def month_grid(w: Writer) -> str:
    cell = w.one(
        "{:%d}", "<div>0 events, {0:%d}</div>", "<h3>0 events, {0:%d}</h3><p>{0:%B %d}</p>"
    )
    days = [cell.format(w.day + timedelta(n)) for n in range(28)]
    weeks = (f"<tr><td>{'</td><td>'.join(days[at : at + 7])}</td></tr>" for at in range(0, 28, 7))
    return f"<h3>{w.day:%B %Y}</h3><table>{''.join(weeks)}</table>"


def tiles(w: Writer) -> str:
    """Cards that link to parts of the site, and look like records."""
    title, card = w.form("title", "h2", "h3", "h4", "div"), w.form("record", "div", "li")
    picture, has_text = w.one("", '<img src="/icon.png">'), w.chance(0.7)
    button = w.one("", w.phrase("button"))

    def tile() -> str:
        name = w.phrase("menu") if w.chance(0.6) else w.words(1, 4)
        address = "/" + "-".join(name.lower().split())
        text = f"<p>{w.words(4, 16)}</p>" * has_text
        if button:
            return card.format(picture + title.format(name) + text + link(address, button))
        return card.format(picture + title.format(link(address, name)) + text)

    return w.box("promo", "".join(tile() for _ in w.count(2, 6)))


def passage(w: Writer, heading: str = "<h2>{}</h2>") -> str:
    """A part of an ordinary page: prose, rules, members, opening hours or an address."""
    days = (w.day + timedelta(n) for n in range(7))
    rules = "".join(f"<li>{w.words(3, 18)}</li>" for _ in w.count(2, 6))
    hours = "".join(f"<tr><td>{day:%A}</td><td>{w.clock()}</td></tr>" for day in days)
    member = w.one("{}, {}", "{} – {}", "{} ({})", "{}<br>{}")
    members = [member.format(w.name(), w.words(1, 6)) for _ in w.count(3, 9)]
    body = w.one(
        *["".join(f"<p>{w.prose(1, 5)}</p>" for _ in w.count(1, 3))] * 4,
        f"<p>{w.prose(1, 1)}</p><ul>{rules}</ul>",
        f"<ul><li>{'</li><li>'.join(members)}</li></ul>",
        f"<p>{'</p><p>'.join(members)}</p>",
        f"<table>{hours}</table>",
        f"<p><b>{w.name()}</b><br>{w.street()}<br>{w.phone()}</p>",
        f"<p>{w.words(6, 14)} {w.date()} {w.words(4, 14).lower()}.</p>",
        "".join(f"<p>{link(f'/files/{w.word()}.pdf', w.words(2, 5))}</p>" for _ in w.count(1, 4)),
    )
    return heading.format(w.phrase("about") if w.chance(0.6) else w.words(1, 6)) + body


def sidebar(w: Writer) -> str:
    heading, widget = w.form("title", "h2", "h3", "h4", "div"), w.form("side", "div", "section")
    months = (f"{w.day - timedelta(31 * n):%B %Y}" for n in w.count(4, 20))
    options = [
        menu(w), links(w, "list", months), f"<p>{w.prose(1, 2)}</p>",
        links(w, "list", (w.title("headline") for _ in w.count(3, 8))),
        records(w, w.one("headline", "headline", "event"), w.one(3, 4, 4), mark=""),
    ]  # fmt: skip
    chosen = w.random.sample(options, w.one(1, 2, 3))
    boxes = (widget.format(heading.format(w.phrase("side")) + body) for body in chosen)
    return w.box("side", "".join(boxes), "div", "aside")
