"""Synthetic records in the shapes that sites give them: cards, tables, paragraphs and lists."""

from collections.abc import Callable

from topkcrawl.training.listings.writer import MARK, TITLE_TAGS, Writer, link

Part = Callable[[], str]
DATED = ("headline", "event", "notice")


def records(w: Writer, kind: str, count: int, mark: str = MARK) -> str:
    """The HTML of about `count` records. `mark` follows each title; pass "" for distractors."""
    weights = {"headline": (14, 0.5, 2, 3), "notice": (3, 6, 4, 4), "offer": (8, 0.5, 2, 0.5)}
    shape = w.random.choices((_cards, _table, _paragraphs, _list), weights.get(kind, (9, 2, 2, 3)))
    if kind == "notice" and w.chance(0.28):
        return "".join(_schedule(w, mark) for _ in range(w.one(1, 1, 2, 3, 6)))
    record, around = shape[0](w, kind, mark)
    if count < 3 or w.chance(0.72):
        return around.format("".join(record() for _ in range(count)))
    heading = w.form("date" if kind in DATED else "title", "h2", "h2", "h3", "div")
    heading = heading.format(w.one("{}", "{}", "<strong>{}</strong>", link("#", "{}")))
    label: Part = w.one(lambda: w.phrase("category"), lambda: w.word()[0].upper())
    if kind in DATED:
        label = w.one(w.date, lambda: f"{w.day:%B %Y}", lambda: f"{w.day:%Y} {w.phrase('meeting')}")
        label = (lambda: w.phrase("category")) if kind == "headline" else label
    if kind == "notice":
        label = w.one(label, lambda: f"{w.name(1, 2)} {w.phrase('meeting')}")
    group, size = (
        w.one("{}", w.form("list", "div", "section")),
        w.one(1 if kind == "event" else 3, 2, 4, 7),
    )
    return "".join(
        group.format(
            heading.format(label()) + around.format("".join(record() for _ in w.count(1, size)))
        )
        for _ in range(max(2, 2 * count // (size + 1)))
    )


def _schedule(w: Writer, mark: str) -> str:
    """A year's meetings as bare days: in a grid, a row of links or a list."""
    heading = w.one("<h2>{}</h2>", "<h3>{}</h3>", "<p><b>{}</b></p>")
    heading = heading.format(f"{w.day:%Y} {w.one('', w.phrase('meeting'), w.phrase('paper'))}")
    is_linked, bodies = w.chance(0.5), [w.phrase("meeting") + " " for _ in w.count(1, 2)]
    bodies = bodies if w.chance(0.35) else [""]
    w.date_form = w.one(w.date_form, "%B %d", "%A %B %d")  # the heading has the year
    notes = ("",) * 8 + (f" ({w.phrase('status')})", f" - {w.phrase('meeting')}")
    texts = [w.one(*bodies) + w.date() + w.one(*notes) + mark for _ in w.count(3, 12)]
    days = [link(f"/files/{w.word()}.pdf", text) if is_linked else text for text in texts]
    if not is_linked and w.chance(0.4):
        paper = " " + link("/files/a.pdf", w.phrase("paper"))
        days = [day + paper * w.chance(0.8) for day in days]
    width = w.one(2, 3, 4)
    drifting = ("<p>{}</p>", "<p>{}</p>", "<div>{}</div>", "<table><tr><td>{}</td></tr></table>")
    runs = ("<br>".join(days[at : at + width]) for at in range(0, len(days), width))
    rows = ("</td><td>".join(days[at : at + width]) for at in range(0, len(days), width))
    deadlines = "".join(f"<tr><td>{day}</td><td>{w.date()}</td></tr>" for day in days)
    header = f"<tr><th>{w.phrase('time_label')}</th><th>{w.words(1, 3)}</th></tr>"
    body = w.one(
        f"<table><tr><td>{'</td></tr><tr><td>'.join(rows)}</td></tr></table>",
        f"<table>{header}{deadlines}</table>",
        f"<p>{(w.one(' ', '<br>') if is_linked else '<br>').join(days)}</p>",
        f"<p>{'</p><p>'.join(days)}</p>",
        "".join(w.one(*drifting).format(run) for run in runs),
        f"<ul><li>{'</li><li>'.join(days)}</li></ul>",
    )
    return heading + f"<p>{w.prose(1, 1)}</p>" * w.chance(0.3) + body


def _details(w: Writer, kind: str) -> list[Part]:
    """The short facts that this site gives of each record."""
    when, where = (w.phrase(label) + ": " for label in ("time_label", "place_label"))
    when, where = w.one(("", ""), ("", ""), (when, where), (f"<b>{when}</b>", f"<b>{where}</b>"))
    by, until = w.one("By ", "by ", ""), w.one("Valid until ", "Ends ", "")
    day: Part = w.one(lambda: when + w.date(), lambda: f"{when}{w.date()}, {w.clock()}")
    posted: Part = w.one(
        w.date, w.date, lambda: f"{w.one(2, 5, 11)} hours ago",
        lambda: f"{by}{link('/author/' + w.word(), w.name())} | {w.date()}",
    )  # fmt: skip

    def category() -> str:
        return w.phrase("category")

    def place() -> str:
        return where + w.phrase("place")

    def venue() -> str:
        name = w.one(w.phrase("place"), f"{w.name(1, 2)} {w.phrase('venue')}")
        return where + link(w.address("venue", name), name)

    likely: dict[str, list[tuple[float, Part]]] = {
        "headline": [
            (0.7, posted), (0.25, lambda: by + w.name()), (0.1, lambda: f"{w.one(0, 3)} comments"),
            (0.3, lambda: link("/category/" + w.word(), category())), (0.15, lambda: w.words(1, 3)),
        ],
        "event": [
            (0.9, day), (0.4, lambda: f"{when}{w.clock()} - {w.clock()}"), (0.35, place),
            (0.25, venue), (0.25, w.street), (0.2, category),
        ],
        "notice": [
            (1, day), (0.3, lambda: when + w.clock()), (0.5, w.one(place, place, venue)),
            (0.3, w.street),
        ],
        "shop": [(0.5, category), (0.5, lambda: w.phrase("floor")), (0.4, w.phone)],
        "offer": [(0.6, lambda: until + w.date()), (0.5, lambda: w.name(1, 2))],
        "doctor": [
            (0.8, lambda: w.name(1, 3)), (0.3, lambda: w.words(3, 8)), (0.3, w.phone),
            (0.2, w.street),
        ],
        "department": [(0.2, w.phone), (0.15, lambda: w.phrase("floor"))],
    }  # fmt: skip
    return [part for share, part in likely[kind] if w.chance(share)]


def _papers(w: Writer) -> Callable[[], list[str]]:
    labels = [w.phrase("paper") for _ in w.count(1, 3)]
    labels += [w.words(2, 6) for _ in range(w.one(0, 0, 0, 2, 5))]
    form = w.one("{0}", "{0}", "{0}", "{1} {0}", "{2} {0} - {1}")

    def papers() -> list[str]:
        day = w.day.strftime(w.date_form)
        texts = (form.format(text, day, w.phrase("meeting")) for text in labels if w.chance(0.8))
        return [link(f"/files/{w.word()}.pdf", text) for text in texts]

    return papers


def _titles(w: Writer, kind: str) -> tuple[Part, list[Part]]:
    """A writer of titles, and writers of details. A meeting's title may be only its date."""
    details = _details(w, kind)
    if kind == "notice" and w.chance(0.55):
        form = w.one("{0}", "{0}", "{0} at {2}", "{1} - {0}", "{0} {1}")
        return lambda: form.format(w.date(), w.phrase("meeting"), w.clock()), details[1:]
    if kind == "notice" and w.chance(0.4):
        usual = w.phrase("meeting")
        return lambda: usual if w.chance(0.85) else w.title(kind), details
    return lambda: w.title(kind), details


def _cards(w: Writer, kind: str, mark: str) -> tuple[Part, str]:
    titles, details = _titles(w, kind)
    title_form = w.title_form if w.chance(0.6) else w.form("title", *TITLE_TAGS)
    is_bare = kind not in ("event", "notice") and w.chance(0.15)
    details = [] if is_bare else details
    if title_form[1] != "h" and w.chance(0.3):
        title_form = title_form.format("<strong>{}</strong>")
    linking = w.one("title", "title", "title", "title", "around", "card", "button", "none")
    linking = "title" if kind == "headline" and linking == "none" else linking
    forms = [w.form(w.one("date", "meta"), "div", "p", "div", "span", "h6") for _ in details]
    above = w.one(0, 0, 1, 1, 2)
    if details and w.chance(0.15):  # a day or a kicker may be the largest heading
        forms[0], above = w.form(w.one("date", "meta"), "h2", "h3", "h4"), w.one(0, 1, 1)
    text = (
        w.form("text", "p", "div") if w.chance(0.3 if kind in ("shop", "doctor") else 0.6) else ""
    )
    text = "" if is_bare else text
    button = w.form("button", "div", "p").format(f'<a href="{{}}">{w.phrase("button")}</a>')
    button = button if linking == "button" or (linking != "card" and w.chance(0.25)) else ""
    has_picture, has_leaf = w.chance(0.6) and kind != "notice", kind == "event" and w.chance(0.3)
    papers, paper_form = _papers(w), w.form("button", "div", "p")
    has_papers = w.chance({"notice": 0.8, "event": 0.08}.get(kind, 0))
    card, body = w.form("record", "div", "div", "article", "li"), w.one("{}", "<div>{}</div>")
    head, sentences = w.one("{}", "{}", "{}", "<header>{}</header>"), w.one(1, 1, 2, 4)

    def record() -> str:
        title = titles()
        address = w.address(kind, title)
        shown = title_form.format(
            link(address, title + mark) if linking == "title" else title + mark
        )
        shown = link(address, shown) if linking == "around" else shown
        facts = [form.format(part()) for form, part in zip(forms, details, strict=True)]
        html = head.format("".join([*facts[:above], shown]))
        html += "".join(fact for fact in facts[above:] if w.chance(0.92))
        html += f"<div>{w.phrase('status')}</div>" * w.chance(0.05)
        html += text.format(w.prose(1, sentences)) * w.chance(0.92) + button.format(address)
        html += "".join(map(paper_form.format, papers())) * has_papers
        picture = f'<img src="/{w.word()}.jpg">' * (has_picture and w.chance(0.9))
        leaf = f"<div><div>{w.day:%b}</div><div>{w.day:%d}</div></div>" * has_leaf
        html = picture + leaf + body.format(html)
        return card.format(link(address, html) if linking == "card" and "<a" not in html else html)

    return record, w.form("list", "ul" if card.startswith("<li") else "div")


def _table(w: Writer, kind: str, mark: str) -> tuple[Part, str]:
    titles, details = _titles(w, kind)
    details = details or [lambda: w.phrase("place" if kind in DATED else "floor")]
    is_linked, place = w.chance(0.45), w.one(0, 0, 1)
    style, papers = w.one("{}", "{}", "<strong>{}</strong>"), _papers(w)
    joint = w.one("</td><td>", "</td><td>", "<br>", " | ")
    if place and not any(map(str.isdigit, details[0]())):
        place = 0
    header = [w.phrase("time_label" if kind in DATED else "category")]
    header += [w.phrase("place_label") for _ in details[1:]]
    is_dated = any(map(str.isdigit, titles())) and kind == "notice"
    header.insert(place, "Date" if is_dated else w.one("Name", "Title", "Event", w.name(1, 1)))
    header += ["Agenda", "Minutes"] * (kind == "notice")
    cell = w.one("<th>{}</th>", "<th>{}</th>", "<td><b>{}</b></td>", "<td>{}</td>", "")

    def record() -> str:
        title = titles()
        cells = [part() for part in details]
        shown = link(w.address(kind, title), title + mark) if is_linked else title + mark
        cells.insert(place, style.format(shown))
        cells += [joint.join(papers())] * (kind == "notice")
        return f"<tr><td>{'</td><td>'.join(cells)}</td></tr>"

    return record, f"<table><tr>{''.join(map(cell.format, header))}</tr>{{}}</table>"


def _paragraphs(w: Writer, kind: str, mark: str) -> tuple[Part, str]:
    """Records as typed into an editor, with no element around each."""
    titles, details = _titles(w, kind)
    opening, joint, closing = w.one(
        ("<p><strong>{}</strong><br>", "<br>", "</p>"), ("<p><b>{}</b></p><p>", "</p><p>", "</p>"),
        ("<h3>{}</h3><p>", "<br>", "</p>"), ("<h2>{}</h2><p>", "</p><p>", "</p>"),
        ("<dt>{}</dt><dd>", "</dd><dd>", "</dd>"),
        ("<h4>{}</h4><ul><li>", "</li><li>", "</li></ul>"),
        ("<p>{}<br>", "<br>", "</p>"), ("<b>{}</b><br>", "<br>", "<br><br>"),
    )  # fmt: skip
    is_linked, papers = w.chance(0.9 if kind == "headline" else 0.35), _papers(w)
    has_text, has_papers = not details or w.chance(0.4), kind == "notice" and w.chance(0.6)
    is_date_first = kind in DATED and bool(details) and w.chance(0.2)

    def record() -> str:
        title = titles()
        shown = link(w.address(kind, title), title + mark) if is_linked else title + mark
        lines = [part() for part in details] + [w.prose(1, 2)] * (has_text and kind != "notice")
        first = f"<p>{lines.pop(0)}</p>" if is_date_first else ""
        return first + opening.format(shown) + joint.join(lines + papers() * has_papers) + closing

    return record, w.one("{}", "<div>{}</div>")


def _list(w: Writer, kind: str, mark: str) -> tuple[Part, str]:
    titles, details = _titles(w, kind)
    item, around = w.one(
        ("<li>{}</li>", w.form("list", "ul")), ("<li>{}</li>", "<ul>{}</ul>"), ("<p>{}</p>", "{}"),
        ("{}<br>", "<p>{}</p>"), (w.form("record", "div"), w.form("list", "div")),
    )  # fmt: skip
    is_linked = w.chance({"headline": 1, "notice": 0.4}.get(kind, 0.8))
    line = w.one("{0}", "{0}", "{0} - {1}", "{0} <span>{1}</span>", "<span>{1}</span> {0}")
    if kind != "notice" and w.chance(0.2):
        details, is_linked = [lambda: w.prose(1, 2)], True
        line = w.one("{0}: {1}", "{0} - {1}", "<b>{0}</b> {1}")
    papers, below = _papers(w), w.one("", "", " {}", "<ul><li>{}</li></ul>") * (kind == "notice")

    def record() -> str:
        title = titles()
        address = f"/files/{w.word()}.pdf" if kind == "notice" else w.address(kind, title)
        shown = link(address, title + mark) if is_linked else title + mark
        shown = line.format(shown, details[0]()) if details else shown
        return item.format(
            shown + below.format(("</li><li>" if "li" in below else " ").join(papers()))
        )

    return record, around
