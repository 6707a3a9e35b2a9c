"""Seeded synthetic pages of local sites, in a generated layout or in that of a saved article."""

from dataclasses import dataclass
from random import Random

from lxml import etree, html

from topkcrawl.extraction.page.document import read_document
from topkcrawl.extraction.page.parse import parse_page
from topkcrawl.items import Source
from topkcrawl.training.listings import boilerplate
from topkcrawl.training.listings.synthetic_records import records
from topkcrawl.training.listings.writer import MARK, Writer, link

KINDS = {
    "headline": 5, "event": 5, "notice": 5, "shop": 2.5, "offer": 1.5, "doctor": 1.5,
    "department": 1.5, "front": 3, "home": 2, "about": 3,
}  # fmt: skip
CLIENTS = {
    "shop": "mall", "offer": "mall", "doctor": "hospital", "department": "hospital",
    "front": "news",
}  # fmt: skip
PARAGRAPH_CHARS = 150
ARTICLE_SHARE = 0.8
EMPTY_SHARE = 0.05


@dataclass
class SyntheticPage:
    source: Source  # each title is followed by MARK
    client_kind: str


def synthetic_page(seed: str, article: Source | None = None) -> SyntheticPage:
    w = Writer(Random(seed))
    kind = w.random.choices(list(KINDS), list(KINDS.values()))[0]
    client_kind = CLIENTS.get(kind) or w.one("other", "other", "mall", "hospital")
    client_kind = "news" if kind == "headline" and w.chance(0.6) else client_kind
    path, title = w.word(), w.name(1, 3)
    if kind in ("front", "home"):
        path, body = path * w.chance(0.25), _front(w) if kind == "front" else _home(w)
    elif kind == "about":
        title, heading = w.phrase("about"), w.one("<h2>{}</h2>", "<h3>{}</h3>", "<p><b>{}</b></p>")
        body = "".join(boilerplate.passage(w, heading) for _ in w.count(1, 6))
    else:
        title, body = w.phrase(kind, "headings") if w.chance(0.85) else title, _listing(w, kind)
        path = title.lower().replace(" ", "-") if w.chance(0.5) else path
    body = (
        w.one("<h1>{}</h1>", "<h1>{}</h1>", "<h1>{}</h1>", "<h2>{}</h2>", "").format(title) + body
    )
    page = (article and _in_article(article, body)) or _in_frame(w, body)
    return SyntheticPage(
        Source(f"https://example.com/{path}", f"<title>{title}</title>{page}"), client_kind
    )


def _listing(w: Writer, kind: str) -> str:
    before = [
        (0.4, f"<p>{w.prose(1, 3)}</p>"), (0.35, boilerplate.controls(w)),
        (0.1, boilerplate.menu(w)),
        (0.15 * (kind in ("event", "notice")), boilerplate.month_grid(w)),
        *((0.4 if kind == "notice" else 0.06, boilerplate.passage(w)) for _ in range(3)),
        (0.3 if kind == "notice" else 0.1, f"<h2>{w.phrase(kind, 'headings')}</h2>"),
    ]  # fmt: skip
    after = [
        (0.3, boilerplate.links(w, "control", ["1", "2", "3", w.phrase("control")])),
        (0.12, boilerplate.tiles(w)), (0.3 if kind == "notice" else 0.12, boilerplate.passage(w)),
        (0.1, boilerplate.menu(w)),
    ]  # fmt: skip
    count = w.one(1, 2, 3, 4, 5, 6, 8, 10, 10, 12, 15, 20, 30)
    main = records(w, kind, count * w.one(1, 3) if kind == "shop" else count)
    if kind in ("headline", "event", "notice") and w.chance(0.2):  # featured ones, or past ones
        main = records(w, kind, w.one(1, 2, 3)) + f"<h2>{w.words(1, 3)}</h2>{main}"
    if w.chance(EMPTY_SHARE):
        main = w.one("<p>{}</p>", "<div>{}</div>", "<h3>{}</h3>", "").format(w.phrase("nothing"))
    above, below = ("".join(x for share, x in part if w.chance(share)) for part in (before, after))
    return above + main + below


def _front(w: Writer) -> str:
    lead = w.title("headline")
    heading = w.form("title", "h2", "h3", "div")
    page = w.box("record", w.box("title", link(w.address("news", lead), lead + MARK), "h1", "h2"))
    page *= w.chance(0.6)
    page += "".join(boilerplate.passage(w) for _ in range(w.one(0, 0, 0, 0, 1, 2)))
    role = w.one("list", "list", "block")
    for _ in w.count(1, 6):
        name = w.phrase("category")
        label = heading.format(w.one(name, link(f"/{w.word()}", name))) * w.chance(0.7)
        page += w.box(role, label + records(w, "headline", w.one(1, 2, 3, 4, 4, 8)))
    return page


def _home(w: Writer) -> str:
    parts = [boilerplate.tiles(w) for _ in w.count(0, 2)]
    parts += [boilerplate.passage(w) for _ in w.count(0, 2)]
    for kind in w.random.sample(("headline", "event", "offer"), w.one(0, 1, 2, 2, 2, 3)):
        listed = records(w, kind, w.one(2, 3, 3, 4))
        heading = w.one(w.phrase(kind, "headings"), w.phrase(kind, "headings"), w.words(2, 5))
        parts.append(w.box(w.one("list", "block"), f"<h2>{heading}</h2>{listed}"))
    w.random.shuffle(parts)
    return "".join(map(w.one("{}", "<section>{}</section>", "<div>{}</div>").format, parts))


def _in_frame(w: Writer, body: str) -> str:
    body = w.box("main", body, "div", "main")
    if w.chance(0.2):
        return body
    side = boilerplate.sidebar(w) * w.chance(0.55)
    top = w.box("menu", boilerplate.menu(w), "nav", "header", "div")
    foot = boilerplate.menu(w) + boilerplate.passage(w, "<h4>{}</h4>")
    return top + w.one(body + side, body + side, side + body) + w.box("menu", foot, "footer", "div")


def _in_article(article: Source, body: str) -> str | None:
    """The article's menus, sidebars and footer, around this body in place of its own."""
    document = read_document(article.html, article.url)
    lines = parse_page(article, document, with_menus=True).lines
    prose = [line for line in lines if len(line.text) > PARAGRAPH_CHARS and not line.region]
    if len(prose) < 3:
        return None
    holder = next(
        node
        for node in prose[len(prose) // 2].block.lineage()
        if sum(node.start <= line.index < node.end for line in prose) >= ARTICLE_SHARE * len(prose)
    )
    headline = next((x for x in lines[: holder.start][::-1] if x.block.heading == 1), None)
    if headline and (both := holder.common_ancestor(headline.block)).start > len(lines) / 20:
        holder = both
    if holder.tag in ("html", "body"):
        return None
    for heading in document.root.iter("h1"):
        heading.tag = "div"
    holder.element.tag = "main" if holder.tag == "main" else "div"
    holder.element.text = None
    holder.element[:] = [html.fragment_fromstring(body, create_parent="div")]
    return etree.tostring(document.root, encoding="unicode", method="html")
