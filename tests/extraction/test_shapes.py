"""Every way of writing a list gives the same names."""

import json

import pytest

import topkcrawl
from tests.extraction.pages import TREES, each, page, remark
from topkcrawl.sources.plaintext import text_to_html

TITLE = "The 6 Best Trees for Small Gardens"
ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth"]
DECLARED = {
    "@type": "ItemList",
    "itemListElement": [
        {"@type": "ListItem", "position": n, "item": {"name": name}}
        for n, name in reversed(list(enumerate(TREES, 1)))
    ],
}
SHAPES = {
    "numbered headings": each("<h2>{n}. {name}</h2><p>{text}</p>", TREES),
    "headings": each("<h2>{name}</h2><p>{text}</p>", TREES),
    "labelled numbers": each("<h3>Tree #{n}: {name}</h3><p>{text}</p>", TREES),
    "number in its own element": each("<h3><span>{n}</span>{name}</h3><p>{text}</p>", TREES),
    "ordered list": f"<ol>{each('<li>{name}</li>', TREES)}</ol>",
    "bullets": f"<ul>{each('<li><b>{name}</b> – {text}</li>', TREES)}</ul>",
    "definitions": f"<dl>{each('<dt>{name}</dt><dd>{text}</dd>', TREES)}</dl>",
    "bold lead-ins": each("<p><strong>{name}.</strong> {text}</p>", TREES),
    "cards": each(
        '<div class="card"><img src="/{n}.jpg"><div class="name">{name}</div><p>{text}</p></div>',
        TREES,
    ),
    "table": "<table><tr><th>Rank</th><th>Tree</th><th>Height</th></tr>"
    + each("<tr><td>{n}</td><td>{name}</td><td>1{n} m</td></tr>", TREES)
    + "<tr><td></td><td>Average</td><td>13 m</td></tr></table>",
    "table with row headers": "<table><tr><th>Tree</th><th>Height</th></tr>"
    + each('<tr><th scope="row">{name}</th><td>1{n} m</td></tr>', TREES)
    + "</table>",
    "numbered paragraphs": each("<p>{n}) {name}: {text}</p>", TREES),
    "line breaks": f"<p>{each('{n}. {name}<br>', TREES)}</p>",
    "line breaks without numbers": f"<p>{each('{name}<br>', TREES)}</p>",
    "ordinals": "".join(
        f"<p>The {ordinal} is {name}. {remark(name)}</p>"
        for ordinal, name in zip(ORDINALS, TREES, strict=True)
    ),
    "one sentence": f"<p>Our choices are {', '.join(TREES[:-1])} and {TREES[-1]}.</p>",
    "inline numbers": f"<p>Plant these: {each('({n}) {name}, ', TREES)[:-2]}.</p>",
    "schema.org alone": f'<script type="application/ld+json">{json.dumps(DECLARED)}</script>',
    "broken schema.org": '<script type="application/ld+json">{"@type": "ItemList",</script>'
    + each("<h2>{n}. {name}</h2><p>{text}</p>", TREES),
    "hidden tabs": each("<section hidden><h2>{n}. {name}</h2><p>{text}</p></section>", TREES),
}


def names(ranked):
    assert ranked is not None
    return [item.name for item in ranked.items]


@pytest.mark.parametrize("shape", SHAPES)
def test_shape(shape):
    ranked = topkcrawl.extract(page(TITLE, SHAPES[shape]))
    assert names(ranked) == TREES
    assert ranked.k == 6


@pytest.mark.parametrize("shape", ["numbered headings", "headings", "ordered list", "table"])
def test_open_list(shape):
    ranked = topkcrawl.extract(page("The Best Trees for Small Gardens", SHAPES[shape]))
    assert names(ranked) == TREES
    assert (ranked.k, ranked.complete) == (None, True)


def test_countdown_comes_out_in_rank_order():
    body = "".join(f"<h2>{n}. {TREES[n - 1]}</h2><p>{remark('it')}</p>" for n in range(6, 0, -1))
    ranked = topkcrawl.extract(page(TITLE, body))
    assert (names(ranked), ranked.order) == (TREES, "desc")
    assert [item.rank for item in ranked.items] == [1, 2, 3, 4, 5, 6]


def test_reversed_list_element():
    body = f"<ol reversed>{each('<li>{name}</li>', TREES[::-1])}</ol>"
    assert names(topkcrawl.extract(page(TITLE, body))) == TREES


@pytest.mark.parametrize(
    "form", ["{n}. {name}\r\n", "{n}) {name}\n   {text}\n\n", "- \x1b[32m{name}\x1b[0m\n"]
)
def test_plain_text(form):
    text = f"\ufeff{TITLE}\n=====\n\n{each(form, TREES)}"
    assert names(topkcrawl.extract(text_to_html(text))) == TREES


def test_long_chart_with_ties_is_whole():
    wanted = [f"College of {TREES[n % 6]} {n}" for n in range(1500)]
    rows = "".join(
        f"<tr><td>={n // 2 * 2 + 1}</td><td>{name}</td><td>{99 - n // 20}</td></tr>"
        for n, name in enumerate(wanted)
    )
    body = f"<table><tr><th>Rank</th><th>Name</th><th>Score</th></tr>{rows}</table>"
    assert names(topkcrawl.extract(page("Top Colleges: World Rankings 2025", body))) == wanted


@pytest.mark.parametrize(
    ("language", "title", "form", "items"),
    [
        ("de", "Die drei schönsten Seen in Bayern", "Platz {n}: ", "Eibsee Königssee Tegernsee"),
        ("fr", "Les trois meilleurs fromages de France", "{n}. ", "Comté Roquefort Reblochon"),
        ("es", "Las tres mejores playas de España", "{n}.- ", "Bolonia Rodas Macarella"),
        ("pt", "As três melhores praias do Brasil", "{n}º ", "Sancho Carneiros Pipa"),
        ("it", "I tre migliori vini d'Italia", "{n}) ", "Barolo Amarone Brunello"),
        ("ru", "Три самых глубоких озера России", "{n} место: ", "Байкал Хантайское Телецкое"),
        ("ja", "おすすめの温泉 TOP3", "第{n}位 ", "草津温泉 別府温泉 道後温泉"),
        ("hi", "Top 3 नदियाँ", "{n}. ", "गंगा गोदावरी कृष्णा"),
    ],
)
def test_languages(language, title, form, items):
    body = each(f"<h2>{form}{{name}}</h2><p>{{text}}</p>", items.split())
    assert names(topkcrawl.extract(page(title, body, language=language))) == items.split()
