"""Pages on which only the stylesheet tells the list from a decoy of the same markup."""

from tests.extraction.pages import KETTLES, each, page

OTHERS = ["Ferris Loop 3", "Galloway Wide", "Hartwell T900", "Ivers Standard", "Jura Desk Maxi"]
ROWS = '<div class="{0}">{{name}}</div>'
CARDS = '<div><div class="{0}">{{name}}</div><div class="{0}-text">{{text}}</div></div>'
HEADINGS = '<h3 class="{0}">{{name}}</h3><p class="{0}-text">{{text}}</p>'
STYLES = {
    "size": ".a {font-size: 26px} .b, .b-text {font-size: 11px}",
    "size and weight": ".a {font-size: 21px; font-weight: 700} .b, .b-text {font-size: 13px}",
    "hidden": ".a {font-size: 22px} .of-b {display: none}",
    "column": "h1, .of-a {width: 700px} .a {font-size: 22px} .b, .b-text {font-size: 14px}"
    ".of-b {position: absolute; top: 0; left: 800px; width: 250px}",
}


def _page(form, style, decoy_first):
    parts = [
        f'<div class="of-{kind}">{each(form.format(kind), names)}</div>'
        for kind, names in (("a", KETTLES), ("b", OTHERS))
    ]
    body = "".join(parts[::-1] if decoy_first else parts)
    return page("The 5 Best Kettles", body, head=f"<style>{style}</style>")


PAGES = {
    f"{style}-{shape}-{position}".replace(" ", "-"): _page(form, STYLES[style], position == "after")
    for style in STYLES
    for shape, form in (("rows", ROWS), ("cards", CARDS), ("headings", HEADINGS))
    for position in ("before", "after")
}
