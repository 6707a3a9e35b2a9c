"""Which part of an entry is the name, in several languages and in the markup of charts."""

import random
from dataclasses import replace

import pytest

from topkcrawl.extraction.candidates.leads import Candidate, read_leads
from topkcrawl.extraction.content.names.naming import name_items
from topkcrawl.extraction.page.parse import parse_page
from topkcrawl.extraction.title import read_title
from topkcrawl.items import Source

SONGS = [("Glass Harbour", "Mira Vale"), ("Night Bus", "The Otters"), ("Paper Moons", "Kito")]
KETTLES = [("Brewa One", "20"), ("Potts Mini 2", "35"), ("Tealux Pro", "15")]
COINS = [("Bitcoin", "BTC"), ("Bitcoin Cash", "BCH"), ("Stellar", "XLM")]
PLAYERS = [("Ana Ruiz", "PF"), ("Bo Li", "C"), ("Eve Stone", "PG")]
FILMS = [("活着", "To Live"), ("霸王别姬", "Farewell My Concubine"), ("英雄", "Hero")]
BOOKS = [("活着", "余华"), ("围城", "钱锺书"), ("三体", "刘慈欣")]
TEMPLES = [("清水寺", "京都"), ("東大寺", "奈良"), ("浅草寺", "東京")]


def names_of(concept, entries, tag="h2"):
    """Neither the title model nor the ranker takes part."""
    html = "".join(f"<{tag}>{entry}</{tag}>" for entry in entries)
    page = parse_page(Source("https://example.com/list", f"<main>{html}</main>"))
    leads = [lead for lead in read_leads(page.lines) if lead.line.block.tag == tag]
    title = replace(read_title("The 3 best things"), concept=concept)
    return name_items(Candidate(leads, set()), page, title)


@pytest.mark.parametrize("tag", ["h2", "li"])
@pytest.mark.parametrize(
    ("concept", "form", "rows"),
    [
        ("albums", "{1} – {0}", SONGS),
        ("Alben", "{1} - {0} (2019)", SONGS),
        ("canciones", "{0} (2019) – {1}", SONGS),
        ("songs", "<i>{0}</i> – {1}", SONGS),
        ("songs", "<a href=/s>{0}</a> – {1}", SONGS),
        ("songs", "{1} – <a href=/s>{0}</a>", SONGS),
        ("songs", "{0} – {1} & Jo", SONGS),
        ("songs", "“{0}” {1}", SONGS),
        ("albums", "{1}, <em>{0}</em> (Sub Rosa)", SONGS),
        ("albums", "<b>{1}</b> – <i>{0}</i>", SONGS),
        ("songs", "<b>{1}</b>: “{0}”", SONGS),
        ("曲", "{1}「{0}」", SONGS),
        ("曲", "{0}／{1}", SONGS),
        ("книг", "{1} «{0}»", SONGS),
        ("films", "{0} – <i>{1}</i>", SONGS),
        ("bands", "{0} – {1}", SONGS),
        ("chart", "<span class=artist>{1}</span> <span class=title>{0}</span>", SONGS),
        ("chart", "<span class=title>{0}</span> <span class=artist>{1}</span>", SONGS),
        ("deals", "{1}% Off: {0}", KETTLES),
        ("ofertas", "Ahorra {1} €: {0}", KETTLES),
        ("kettles", "<span class=a>{0}</span> <span class=b>${1}</span>", KETTLES),
        ("kettles", "{0} <small>model {1}</small>", KETTLES),
        ("kettles", "<span class=badge>Tested {1} days</span> {0}", KETTLES),
        ("coins", "<span>{0}</span><span class=s>{1}</span>", COINS),
        ("coins", "<a href=/c><span>{0}</span> <span class=s>{1}</span></a>", COINS),
        ("players", "<a href=/p>{0}</a>, {1}", PLAYERS),
        ("players", "{0} · {1}", PLAYERS),
        ("电影", "{0} / {1}", FILMS),
        ("榜单", "{0} / {1}", FILMS),
        ("电影", "{0}（{1}）", FILMS),
        ("小说", "{1}《{0}》", BOOKS),
        ("经典", "《{0}》{1}", BOOKS),
        ("小说", "《{0}》——{1}", BOOKS),
        ("寺", "【{1}】{0}", TEMPLES),
        ("寺", "{0}｜{1}", TEMPLES),
        ("寺", "{0}({1})", TEMPLES),
        ("寺", "{1}の名所「{0}」", TEMPLES),
    ],
)
def test_the_name_is_cut_out_and_the_rest_is_kept(concept, form, rows, tag):
    names = names_of(concept, [form.format(*row) for row in rows], tag)
    assert [name.text for name in names] == [own for own, _ in rows]
    for name, (_, other) in zip(names, rows, strict=True):
        assert other in " ".join([*name.parts.values(), name.rest])


@pytest.mark.parametrize(
    ("concept", "entries", "wanted"),
    [
        ("telefoner", "Val #1: Fona 8|Val #2: Nuo X|Val #3: Pix 4", "Fona 8|Nuo X|Pix 4"),
        ("هواتف", "1. الخيار #1: Fona 8|2. الخيار #2: Nuo X", "Fona 8|Nuo X"),
        ("phones", "Fona 13: small and quick|Fona 15: large and slow", "Fona 13|Fona 15"),
        ("mobiler", "Bäst i test: Fona 8|För små händer: Nuo Mini", "Fona 8|Nuo Mini"),
        ("手机", "性价比之选：Fona 8|拍照旗舰：Nuo Mini", "Fona 8|Nuo Mini"),
        ("景点", "故宫：明清两代的皇家宫殿|西湖:人间天堂", "故宫|西湖"),
        ("영화", "기생충(2019)|올드보이(2003)", "기생충|올드보이"),
        (
            "Strände",
            "Mondello: der Stadtstrand|Cefalù|Isola|Scopello",
            "Mondello|Cefalù|Isola|Scopello",
        ),
        ("songs", "Help – Kito|Rain – Kito|Sun – Mira Vale", "Help|Rain|Sun"),
        ("seasons", "Ana Ruiz (QB), 2004|Bo Li, (RB) 2006", "Ana Ruiz|Bo Li"),
    ],
)
def test_other_forms(concept, entries, wanted):
    assert [name.text for name in names_of(concept, entries.split("|"))] == wanted.split("|")


@pytest.mark.parametrize(
    ("concept", "form"),
    [
        ("drivers", "<span class=first-name>{}</span> <span class=last-name>{}</span>"),
        ("drivers", "<span class=a>{}</span> <span class=b>{}</span>"),
        ("drivers", "<span class=first>{}</span> <span class=name>{}</span>"),
        ("drivers", "{} <b>{}</b>"),
        ("projects", "<a href=/p><span class=owner>{} /</span> {}</a>"),
        ("projects", "{} / {}"),
    ],
)
def test_a_name_in_two_elements_stays_whole(concept, form):
    rows = [("Ana", "Ruiz"), ("Bo", "Li"), ("Eve", "Stone")]
    names = names_of(concept, [form.format(*row) for row in rows])
    assert [name.text.replace("/ ", "") for name in names] == [" ".join(row) for row in rows]


def test_a_brand_and_its_model_stay_together():
    rows = [("Sony", "A7"), ("Nikon", "Z6"), ("Canon", "R5")]
    form = "<span class=brand>{}</span> <span class=model>{}</span>"
    names = names_of("cameras", [form.format(*row) for row in rows])
    assert [name.text for name in names] == [" ".join(row) for row in rows]


def test_the_side_that_a_picture_shows_is_the_name():
    entry = "Route {1}0 Special – {0}</h2><img src=/{1}.jpg alt='{0}'><h2>"
    names = names_of("kettles", [entry.format(*row) for row in KETTLES])
    assert [name.text for name in names] == [own for own, _ in KETTLES]


def test_any_mix_of_marks_and_elements_gives_names():
    words = ["Ana", "BTC", "活着", "20%", "best", "1999", " ", " ", *"-–:：/,|()（）《》【】“”•"]
    wraps = ["{}", "{}", "<i>{}</i>", "<b>{}</b>", "<a href=/x>{}</a>", "<u class=name>{}</u>"]
    chance = random.Random(1)
    for _ in range(300):
        form = "".join(
            chance.choice(wraps).format(chance.choice([*words, *["NAME"] * 8])) for _ in range(7)
        )
        entries = [f"{form} x".replace("NAME", own) for own, _ in SONGS]
        concept, tag = chance.choice(["songs", "films", "cars"]), chance.choice(["h2", "li"])
        assert [bool(name.text) for name in names_of(concept, entries, tag)] == [True] * 3, form
