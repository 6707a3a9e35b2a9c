"""Rewrites a labelled page's list in other shapes, which a corpus holds too few of to teach."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from html import escape, unescape
from random import Random

from lxml import etree

from topkcrawl.extraction.page.model import Page

ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
FILLER = "We spent a long time on this, and not everyone will agree with the result."
MENU = "Home News Reviews Guides Videos Podcasts Shop About Contact Jobs Help Privacy".split()
STRANGERS = (
    ["Introduction", "How we chose", "Why trust us", "What to look for", "Before you start"],
    ["Final thoughts", "Which one is right for you?", "Frequently asked questions", "Read next"],
)
DECOY_FRAMES = [
    "<aside><ol>{}</ol></aside>",
    "<aside><h2>Most read</h2><ul>{}</ul></aside>",
    "<div><h3>Related posts</h3><ul>{}</ul></div>",
]


@dataclass
class Entry:
    name: str
    text: str


Shape = Callable[[list[Entry], Random], str]


def _counted(entries: list[Entry], random: Random) -> list[tuple[str, Entry]]:
    form = random.choice(["{}. ", "{}) ", "#{} ", "{} - ", "No. {}: "])
    marked = [(form.format(rank), entry) for rank, entry in enumerate(entries, 1)]
    return marked[::-1] if random.random() < 0.25 else marked


def _maybe_counted(entries: list[Entry], random: Random) -> list[tuple[str, Entry]]:
    return _counted(entries, random) if random.random() < 0.4 else [("", e) for e in entries]


def _list_element(entries: list[Entry], random: Random) -> str:
    tag = random.choice(["ol", "ol", "ul"])
    form = random.choice(
        ["{0}", "{0}", '<a href="/x">{0}</a>', "<b>{0}</b> - {1}", "<h3>{0}</h3><p>{1}</p>"]
    )
    return f"<{tag}>{''.join(f'<li>{form.format(e.name, e.text)}</li>' for e in entries)}</{tag}>"


def _line_breaks(entries: list[Entry], random: Random) -> str:
    return f"<p>{'<br>'.join(mark + e.name for mark, e in _maybe_counted(entries, random))}</p>"


def _paragraphs(entries: list[Entry], random: Random) -> str:
    form = random.choice(["{0}{1}", "{0}{1}: {2}", "{0}{1}<br>{2}", "<b>{0}{1}</b><br>{2}"])
    return "".join(f"<p>{form.format(m, e.name, e.text)}</p>" for m, e in _counted(entries, random))


def _headings(entries: list[Entry], random: Random) -> str:
    form = random.choice(
        ["<h2>{}{}</h2><p>{}</p>", "<h3>{}{}</h3><p>{}</p>", "<p><b>{}{}</b> {}</p>"]
    )
    before, after = (random.sample(some, random.choice([0, 0, 1, 2])) for some in STRANGERS)
    rows = [("", Entry(text, FILLER)) for text in before] + _maybe_counted(entries, random)
    rows += [("", Entry(text, FILLER)) for text in after]
    return "".join(form.format(mark, entry.name, entry.text) for mark, entry in rows)


def _definitions(entries: list[Entry], random: Random) -> str:
    return f"<dl>{''.join(f'<dt>{e.name}</dt><dd>{e.text}</dd>' for e in entries)}</dl>"


def _table(entries: list[Entry], random: Random) -> str:
    ranked, noted = random.random() < 0.7, random.random() < 0.6
    header = ["Rank"] * ranked + [random.choice(["Name", "Pick"])] + ["Note"] * noted + ["Score"]
    rows = [
        [str(rank)] * ranked
        + [entry.name]
        + [" ".join(entry.text.split()[:2])] * noted
        + [str(random.randrange(900))]
        for rank, entry in enumerate(entries, 1)
    ]
    body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    return f"<table><tr><th>{'</th><th>'.join(header)}</th></tr>{body}</table>"


def _cards(entries: list[Entry], random: Random) -> str:
    rank = '<div class="r">{0}</div>' * (random.random() < 0.4)
    style = f"font-size:{random.choice([16, 20, 24, 28])}px"
    text = "<div>{2}</div>" * any(entry.text for entry in entries)
    form = f'<div>{rank}<div class="a" style="{style}">{{1}}</div>{text}</div>'
    return f"<div>{''.join(form.format(n, e.name, e.text) for n, e in enumerate(entries, 1))}</div>"


def _ordinal_prose(entries: list[Entry], random: Random) -> str:
    form = random.choice(["The {0} is {1}. {2}", "In {0} place comes {1}. {2}", "{0}, {1}. {2}"])
    sentences = [form.format(o, e.name, e.text) for o, e in zip(ORDINALS, entries, strict=False)]
    glue = random.choice([" ", "</p><p>"])
    return f"<p>{glue.join(sentence[0].upper() + sentence[1:] for sentence in sentences)}</p>"


def _sentence(entries: list[Entry], random: Random) -> str:
    names = [entry.name for entry in entries]
    if random.random() < 0.4:
        names = [f"({rank}) {name}" for rank, name in enumerate(names, 1)]
    opening = random.choice(["In order, they are", "Here they are:"])
    return f"<p>{FILLER} {opening} {', '.join(names[:-1])} and {names[-1]}.</p>"


def _declared(entries: list[Entry], random: Random) -> str:
    elements = [{"position": n, "name": unescape(e.name)} for n, e in enumerate(entries, 1)]
    data = json.dumps({"@type": "ItemList", "itemListElement": elements})
    return f'<script type="application/ld+json">{data}</script>'


SHAPES: list[Shape] = [
    _list_element, _list_element, _line_breaks, _paragraphs, _headings, _headings,
    _definitions, _table,
    _table, _cards, _declared,
]  # fmt: skip
SHORT_SHAPES: list[Shape] = [_ordinal_prose, _sentence] * 2


def reshaped(entries: list[Entry], random: Random) -> str:
    entries = [Entry(escape(entry.name), escape(entry.text or FILLER)) for entry in entries]
    short = 3 <= len(entries) <= len(ORDINALS)
    return random.choice(SHAPES + SHORT_SHAPES * short)(entries, random)


def _styled_pair(entries: list[Entry], others: list[Entry], random: Random) -> list[str]:
    """Two lists in the same markup, which only their size or visibility tells apart."""
    tag, text = (
        random.choice(["div", "div", "h3", "p"]),
        random.choice(["", f"<div>{FILLER}</div>"]),
    )
    wrapper = random.choice(["{}", "<div>{}</div>"])

    def styled(own: list[Entry], name: str, size: int, shown: bool) -> str:
        opening = f'<{tag} class="{name}" style="font-size:{size}px">'
        rows = "".join(wrapper.format(f"{opening}{escape(e.name)}</{tag}>{text}") for e in own)
        return f'<div class="all-{name}"{"" if shown else " hidden"}>{rows}</div>'

    is_shown = random.random() < 0.8
    decoy = styled(others, "b", random.randint(11, 15 if is_shown else 19), is_shown)
    return random.sample([styled(entries, "a", random.randint(18, 30), True), decoy], 2)


def small_page(title: str, entries: list[Entry], decoys: list[str], random: Random) -> str:
    """A page with little but the list, and often a decoy. With no entries, only the decoy."""
    others = [Entry(name, "") for name in decoys[: len(entries) or None]]
    if entries and others and random.random() < 0.2:
        parts = _styled_pair(entries, others, random)
    else:
        links = "".join(f'<li><a href="/y">{escape(entry.name)}</a></li>' for entry in others)
        frame = random.choice(DECOY_FRAMES + ["", ""] * bool(entries))
        parts = [reshaped(entries, random) if entries else "", frame.format(links)]
    return framed(title, "".join(parts), random)


def framed(title: str, body: str, random: Random) -> str:
    menu = "".join(f'<li><a href="/">{word}</a></li>' for word in MENU[: random.randint(3, 12)])
    top = random.choice(["", f"<nav><ul>{menu}</ul></nav>", f"<div><ul>{menu}</ul></div>"])
    introduction = f"<p>{FILLER}</p>" * random.randint(0, 2)
    return f"{top}<h1>{escape(title)}</h1>{introduction}{body}"


def replace_lines(page: Page, start: int, end: int, markup: str) -> str:
    """The page's HTML with lines[start:end] replaced. This changes the page's own tree."""
    blocks = [line.block for line in page.lines[start:end]]
    root = blocks[0].element.getroottree().getroot()
    blocks[0].element.addprevious(etree.Element("topk-list"))
    for block in blocks:
        if block.start >= start and block.end <= end:
            block.element.clear()
    html = etree.tostring(root, encoding="unicode", method="html")
    return html.replace("<topk-list></topk-list>", markup)
