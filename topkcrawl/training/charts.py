"""Made-up charts and leaderboards, which a corpus holds too few of to teach their many columns."""

from collections.abc import Callable
from html import escape
from random import Random

SYLLABLES = (
    "ba cor den el fi gar hol is jun ka lor mi nor o pel quin ras sol tu ven wes yar".split()
)
NAME_HEADERS = ("Name", "Player", "Title", "Team", "Film", "Company", "Spieler", "Titre", "")
DETAIL_HEADERS = ("Artist", "Club", "Country", "Studio", "Category", "Verein", "")
CODE_HEADERS = ("Code", "Symbol", "")
RANK_HEADERS = ("#", "Rank", "Pos", "No.", "Platz", "")
FIGURE_HEADERS = ("Points", "Gross", "Score", "Total", "Played", "Weeks", "Peak", "Change")
NAME_CLASSES = ("name", "title", "item-title", "", "", "c1")
DETAIL_CLASSES = ("artist", "sub", "meta", "", "", "c2")
PLAIN_LISTS = (
    ("<ol>{}</ol>", "<li>{1}</li>"),
    ("<p>{}</p>", "{0}. {1}<br>"),
    ("<div>{}</div>", '<div><a href="/n">{0}. {1}</a></div>'),
)

Row = tuple[str, str, str, int]  # rank, name, detail and score


def made_up_names(count: int, random: Random) -> list[str]:
    def word() -> str:
        return "".join(random.choices(SYLLABLES, k=random.randint(1, 3))).capitalize()

    lengths = random.choice([(2,), (1, 2), (1, 2, 3, 4)])
    names = (" ".join(word() for _ in range(random.choice(lengths))) for _ in range(3 * count))
    return list(dict.fromkeys(names))[:count]


def chart(names: list[str], random: Random, *, is_ranked: bool) -> str:
    """The names, each with a second line of words that is not its name, and some figures."""
    first = random.choice([1, 1, 1, len(names) + 1])
    form = random.choice(["{}", "{}", "{}.", "#{}"])
    ranks = [form.format(first + at) if is_ranked else "" for at in range(len(names))]
    top = random.choice([90, 900, 9_000_000])
    scores = sorted((random.randrange(top) for _ in names), reverse=True)
    rows = list(zip(ranks, map(escape, names), _details(names, random), scores, strict=True))
    layouts: list[Callable[[list[Row], Random], str]] = [_table, _table, *[_cards] * is_ranked]
    return random.choice(layouts)(rows, random)


def several(lists: list[list[str]], random: Random) -> str:
    """Separate rankings, each under a heading of its own, and all marked up alike."""
    heading = random.choice(["<h2>{}</h2>", "<h3>{}</h3>", "<p><b>{}</b></p>", "<p>{}:</p>"])
    words = random.choice(["{1}", "Top {0} {1}", "Best {1}", "{1} Division"])
    outer, inner = random.choice(PLAIN_LISTS)
    is_chart, is_ranked, layout = random.random() < 0.6, random.random() < 0.65, random.random()
    parts = []
    for names, subject in zip(lists, made_up_names(len(lists), random), strict=False):
        lines = "".join(inner.format(at, escape(name)) for at, name in enumerate(names, 1))
        parts.append(heading.format(words.format(len(names), subject)))
        parts.append(
            chart(names, Random(layout), is_ranked=is_ranked) if is_chart else outer.format(lines)
        )
    return "".join(parts)


def _code(name: str) -> str:
    return name.replace(" ", "")[:4].upper()


def _details(names: list[str], random: Random) -> list[str]:
    """Tickers, or artists and clubs, of which some come up more than once."""
    if random.random() < 0.25:
        return list(map(_code, names))
    return random.choices(
        made_up_names(len(names) * random.randint(2, 12) // 4, random), k=len(names)
    )


def _name_and_detail(random: Random) -> tuple[str, str]:
    own, other = random.choice(NAME_CLASSES), random.choice(DETAIL_CLASSES)
    name = random.choice(['<a href="/n">{1}</a>', '<a href="/n">{1}</a>', "<b>{1}</b>", "{1}"])
    detail = random.choice(["{2}", "{2}", '<a href="/d">{2}</a>'])
    return f'<div class="{own}">{name}</div>', f'<div class="{other}">{detail}</div>'


def _table(rows: list[Row], random: Random) -> str:
    name, detail = _name_and_detail(random)
    columns = [(random.choice(RANK_HEADERS), "{0}")] * bool(rows[0][0])
    columns += [("", random.choice(["▲ {4}", "{4}", '<img src="/i">']))] * (random.random() < 0.3)
    columns += [(random.choice(CODE_HEADERS), "{5}")] * (random.random() < 0.15)
    if random.random() < 0.4:
        columns.append((random.choice(NAME_HEADERS), name + detail * (random.random() < 0.7)))
    else:
        columns += [(random.choice(NAME_HEADERS), name), (random.choice(DETAIL_HEADERS), detail)]
    labels = random.sample(FIGURE_HEADERS, random.randint(1, 6))
    columns += [(labels[0], "{3:,}"), *((label, "{4}") for label in labels[1:])]
    header = "".join(f"<th>{label}</th>" for label, _ in columns)
    body = (
        "".join(
            f"<td>{cell.format(*row, random.randrange(60), _code(row[1]))}</td>"
            for _, cell in columns
        )
        for row in rows
    )
    return f"<table><tr>{header}</tr><tr>{'</tr><tr>'.join(body)}</tr></table>"


def _cards(rows: list[Row], random: Random) -> str:
    name, detail = _name_and_detail(random)
    name = name.replace("div", random.choice(["div", "div", "h3", "p"]))
    outer, inner = random.choice([("div", "div"), ("ul", "li"), ("ol", "li")])
    extras = ["<div>{3:,} points</div>", "<div>Last week</div><div>{4}</div>", "<div>${4}.99</div>"]
    parts = [
        '<div class="rank">{0}</div>',
        '<img src="/i">' * (random.random() < 0.6),
        name,
        detail,
    ]
    form = "".join([*parts, *random.sample(extras, random.randint(0, 2))])
    cards = (f"<{inner}>{form.format(*row, random.randrange(60))}</{inner}>" for row in rows)
    return f"<{outer}>{''.join(cards)}</{outer}>"
