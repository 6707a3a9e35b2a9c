"""Small pages of our own, built from the same few lists."""

TREES = ["Silver Birch", "Rowan", "Field Maple", "Crab Apple", "Hawthorn", "Wild Cherry"]
KETTLES = ["Arden Pour 2", "Brookvale Slim", "Corrin K400", "Dunmore Classic", "Elsby Travel Mini"]
STORIES = [
    "Council approves the new ring road",
    "Frost warning for the weekend",
    "Library extends its opening hours",
    "Allotment waiting list doubles",
    "Harbour festival returns in June",
    "Bus fares frozen for a year",
]
REMARKS = [
    "{} settles in quickly and asks for very little once its first summer is over.",
    "We kept coming back to {}, which did well in every one of the weeks that we watched it.",
    "Few things in this class are as dependable as {}, and it costs less than most.",
    "It took a while to win us over, but {} has since become a firm favourite here.",
    "If space is tight, {} is the one that we would suggest trying before any other.",
    "There is nothing showy about {}; it simply does its job, year after year.",
]
INTRO = "<p>We looked at dozens over two years, and these are the ones that earned their place.</p>"
MENU = "".join(f'<li><a href="/{w}">{w}</a></li>' for w in ["Home", "News", "Guides", "About"])


def remark(name):
    return REMARKS[len(name) % len(REMARKS)].format(name)


def each(form, names, start=1):
    """`form` once for each name, with {n}, {name} and {text} filled in."""
    return "".join(
        form.format(n=n, name=name, text=remark(name)) for n, name in enumerate(names, start)
    )


def page(title, body, *, headline=None, head="", after="", language="en"):
    return (
        f'<!doctype html><html lang="{language}"><head><meta charset="utf-8">'
        f"<title>{title}</title>{head}</head><body><nav><ul>{MENU}</ul></nav>"
        f"<main><h1>{headline or title}</h1>{INTRO}{body}</main>{after}"
        "<footer><p>All rights reserved.</p></footer></body></html>"
    )


CRITERIA = ["Capacity", "Boil time", "Noise level", "Warranty", "Limescale filter"]
# Only the meaning of the names tells which run is the list.
IN_DOUBT = page(
    "Best kettles",
    f"<ul>{each('<li>{name}</li>', KETTLES)}</ul><p>We tried each for a month.</p>"
    f"<ul>{each('<li>{name}</li>', CRITERIA)}</ul>",
)
