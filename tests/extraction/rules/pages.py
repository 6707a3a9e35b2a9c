"""Pages whose lists nothing announces."""

SHOPS = ["Café Øst", "The Mill", "Blue Door", "東京茶屋", "Juniper", "Old Forge"]
OTHERS = ["Hearth", "Žito", "Tin Roof", "Little Owl", "Marrow", "Pantry", "Quince"]
PROSE = "It is worth the walk, and the people who run it will tell you what is good today."


def page(body, title="Around town"):
    menu = "".join(f'<li><a href="/{word}">{word}</a></li>' for word in ("Home", "News", "About"))
    return (
        f"<html lang=en><meta charset=utf-8><title>{title}</title><body><nav><ul>{menu}</ul></nav>"
        f"<main><h1>{title}</h1>{body}</main></body></html>"
    )


def sections(*headings):
    return "".join(f"<h2>{heading}</h2><p>{PROSE}</p>" for heading in headings)


def headings(names):
    return page(sections("Before you go", *names, "Getting there"))


def cards(names):
    def row(kind, names):
        inner = "".join(f'<div class="card"><h3>{n}</h3><p>{PROSE}</p></div>' for n in names)
        return f'<section class="{kind}">{inner}</section>'

    return page(row("places", names) + row("more", [f"Beyond {name[::-1]}" for name in names]))


def table(names):
    rows = "".join(
        f"<tr><td>Owner {name[::-1]}</td><td>{name}</td><td>{at}0 seats</td></tr>"
        for at, name in enumerate(names, 2)
    )
    return page(f"<table><tr><th>Owner</th><th>Shop</th><th>Size</th></tr>{rows}</table>")


def spans(names):
    row = '<div class="row"><span class="street">Lane {}</span><span class="shop">{}</span></div>'
    return page("".join(row.format("ABCDEFG"[at], name) for at, name in enumerate(names)))


def linked_cards(names):
    card = '<a class="card" href="/{0}"><span>{0}</span><span>Open daily</span></a>'
    return page(f"<div>{''.join(map(card.format, names))}</div>")


def broken_lines(names):
    return page(f'<p>{PROSE}</p><p class="names">{"<br>".join(names)}</p><p>{PROSE} Go.</p>')


def numbered(names):
    ranked = [f"{rank}. {name}" for rank, name in enumerate(names, 1)]
    return page(sections(*ranked[:2], f"Read about {names[1][::-1]}", *ranked[2:]))


SHAPES = [headings, cards, table, spans, linked_cards, broken_lines, numbered]
