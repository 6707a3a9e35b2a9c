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
HITS = [("Hold On to Me", "Mira Okafor"), ("Winter Light", "Kito"), ("Slow Down", "Jon Petrakis")]
NOVELS = [("The Salt Road", "Ines Varga"), ("A Long Winter", "Tom Okoye"), ("Low Tide", "Bo Li")]
TEAMS = [("Port Ansel Gulls", "PA"), ("Dunwick Town", "DUN"), ("Oakhaven City", "OAK")]
DRIVERS = [("Ana Ruiz", "A. Ruiz"), ("Bo Li", "B. Li"), ("Eve Stone", "E. Stone")]
SORTED = [("Ana Ruíz", "Ruiz, Ana"), ("The Otters", "Otters, The"), ("Eve Stone", "Stone, Eve !")]
SIGNINGS = [
    ("Ana Ruiz", "Dunwick Town"),
    ("Bo Li", "Port Ansel Gulls"),
    ("Eve Stone", "Elsby Rovers"),
]
SIGHTS = [("Great Barrier Reef", "Australia"), ("Petra", "Jordan"), ("Nile", "Egypt")]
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
        ("songs", "{0} – {1}", HITS),
        ("songs", "{1} – {0}", HITS),
        ("songs", "<a href=/artist/1>{1}</a> – {0}", HITS),
        ("songs", "<b>{1}</b> – {0}", HITS),
        ("songs", "<b>{0}</b> – {1}", HITS),
        ("songs", "{1} -{0}", HITS),
        ("songs", "{1}, ‘{0}’", HITS),
        ("songs", "{1}, '{0}' (1999)", HITS),
        ("songs", "‘{0}’, {1}", HITS),
        ("songs", "{0}, {1}", HITS),
        ("music", "{1} – {0}", HITS),
        ("albums", "{1}: {0}", HITS),
        ("albums", "{1}, {0} (Sub Rosa)", HITS),
        ("albums", "{1}, <a href=/a>{0}</a>, Sub Rosa", HITS),
        ("albums", "{1} / {0}", HITS),
        ("albums", "{1}’s <i>{0}</i>", HITS),
        ("books", "{0} – {1}", NOVELS),
        ("books", "{1} – {0}", NOVELS),
        ("books", "{1}: {0}", NOVELS),
        ("books", "{1}, <i>{0}</i>", NOVELS),
        ("books", "{0}, {1}", NOVELS),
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
        ("players", "{0}, {1}", SIGNINGS),
        ("players", "{0}-{1}", SIGNINGS),
        ("concerts", "{0} @ {1}", SIGNINGS),
        ("teams", "<abbr>{1}</abbr><span>{0}</span>", TEAMS),
        ("teams", "<a href=/t><abbr>{1}</abbr></a><a href=/t>{0}</a>", TEAMS),
        ("teams", "<span class=a>{1}</span> <span class=b>{0}</span>", TEAMS),
        ("teams", "<span>{0}</span><span>{1}</span>", TEAMS),
        ("sights", "{0} – {1}", SIGHTS),
        ("kettles", "<b>Best for {1} cups:</b> {0} — £{1}, with a steel body", KETTLES),
        ("kettles", "Best for {1} cups: {0} – £{1}", KETTLES),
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
        ("players", "Ruiz, Ana|Li, Bo|Stone, Eve", "Ruiz, Ana|Li, Bo|Stone, Eve"),
        ("cars", "Rolls-Royce Ghost|Mercedes-Benz GLA", "Rolls-Royce Ghost|Mercedes-Benz GLA"),
        ("players", "Jo Hale-Smith|Ann Lee-Park", "Jo Hale-Smith|Ann Lee-Park"),
        ("inns", "Ansel – NEW ENTRY|Oak|Elm – NEW ENTRY|Ash|Yew", "Ansel|Oak|Elm|Ash|Yew"),
        ("albums", "Kito – s/t|Mira Okafor – Slow Down", "Kito|Slow Down"),
        ("races", "Paris – Roubaix|Giro|Vuelta|Tour", "Paris – Roubaix|Giro|Vuelta|Tour"),
        (
            "resorts",
            "<a href=/a>Oak – Les Pins/\u200bElsby</a>|Elm|Kit",
            "Oak – Les Pins/Elsby|Elm|Kit",
        ),
        (
            "apps",
            "Kit Maker – Shirts by Ice Point|Jersey by Oak Apps|Shirt – Design by Elm",
            "Kit Maker – Shirts|Jersey|Shirt – Design",
        ),
        ("games", "<a href=/a>Oak (PC</a> / Mac)|<a href=/b>Elm</a>", "Oak (PC / Mac)|Elm"),
        ("people", "Ida Crane<sup>R</sup>|Bo Li|Eve<sup>Injury</sup>", "Ida Crane|Bo Li|Eve"),
        ("firms", "Oak<sup>TM</sup> Labs|Elm 2<sup>nd</sup>", "Oak Labs|Elm 2nd"),
        # Numbers that are no rank.
        ("albums", "Low|39/Smooth|Help|Rain", "Low|39/Smooth|Help|Rain"),
        ("firms", "Oak|3.7 Designs|Elm|9-5 Labs", "Oak|3.7 Designs|Elm|9-5 Labs"),
        ("films", "Heat|300: Rise|(500) Days|Ran", "Heat|300: Rise|(500) Days|Ran"),
        ("apps", "1Password|2Checkout|Oak|Elm|Ash", "1Password|2Checkout|Oak|Elm|Ash"),
        # Ranks that touch the name, or say more than their number.
        ("films", "1.Heat|2.300|3.12 Angry Men|4.1917|5.Ran", "Heat|300|12 Angry Men|1917|Ran"),
        ("films", "1Heat|2Alien|3Ran|4Up", "Heat|Alien|Ran|Up"),
        ("課程", "01資產配置課|02ETF投資課|03價值投資課", "資產配置課|ETF投資課|價值投資課"),
        ("inns", "No.56 Oak|No.55 Elm|No.54 Ash|No.53 Yew|No.52 Fir", "Oak|Elm|Ash|Yew|Fir"),
        ("films", "#1Heat|#2Alien|#3Ran", "Heat|Alien|Ran"),
        ("films", "1. Heat|2 (tie). Alien|2. (tie) Ran|4. Up", "Heat|Alien|Ran|Up"),
        ("films", "1. Heat|T-2. Alien|T2. Ran|=4. Up|4= Jaws", "Heat|Alien|Ran|Up|Jaws"),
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
        ("drivers", "<span class=a>{}</span><span class=b>{}</span>"),
        ("projects", "<a href=/p><span class=owner>{} /</span> {}</a>"),
        ("projects", "{} / {}"),
    ],
)
def test_a_name_in_two_elements_stays_whole(concept, form):
    rows = [("Ana", "Ruiz"), ("Bo", "Li"), ("Eve", "Stone")]
    names = names_of(concept, [form.format(*row) for row in rows])
    assert [name.text.replace("/ ", "") for name in names] == [" ".join(row) for row in rows]


@pytest.mark.parametrize("tag", ["h2", "td"])
@pytest.mark.parametrize(
    ("form", "rows"),
    [
        ("<span>{1}</span><a href=/p>{0}</a>", SORTED),
        ("<span>{1}</span> <span>{0}</span>", SORTED),
        ("<span>{0}</span><span>{0}</span>", SORTED),
        ("<a href=/p>{0}</a> <a href=/q>{0}</a>", SORTED),
        ("<span class=wide>{0}</span><span class=narrow>{1}</span>", DRIVERS),
        ("<span>{1}</span><span>{0}</span>", DRIVERS),
    ],
)
def test_a_name_that_is_written_twice_is_read_once(form, rows, tag):
    names = names_of("people", [form.format(*row) for row in rows], tag)
    assert [name.text for name in names] == [own for own, _ in rows]


@pytest.mark.parametrize("form", ["{0} – {1}", "{1} – {0}"])
@pytest.mark.parametrize(
    "prose",
    [
        "The song “{0}” is the one that we played most.",
        "This is the best song by {1} so far.",
        "{1}’s song opens the set.",
    ],
)
@pytest.mark.parametrize("concept", ["songs", None])
def test_the_prose_tells_a_song_from_its_artist(form, prose, concept):
    rows = [("Kalimo", "Oduya"), ("Verano", "Tessaly"), ("Brume", "Kito")]
    names = names_of(concept, [f"{form}</h2><p>{prose}</p><h2>".format(*row) for row in rows])
    assert [name.text for name in names] == [own for own, _ in rows]


def test_a_brand_and_its_model_stay_together():
    rows = [("Sony", "A7"), ("Nikon", "Z6"), ("Canon", "R5")]
    form = "<span class=brand>{}</span> <span class=model>{}</span>"
    names = names_of("cameras", [form.format(*row) for row in rows])
    assert [name.text for name in names] == [" ".join(row) for row in rows]


def test_the_side_that_the_prose_repeats_is_the_name():
    prose = "We boiled a hundred pots in the {0} over a month, and it never once let us down."
    entry = "Route {1}0 Special – {0}</h2><p>" + prose + "</p><h2>"
    names = names_of("kettles", [entry.format(*row) for row in KETTLES])
    assert [name.text for name in names] == [own for own, _ in KETTLES]


def test_any_mix_of_marks_and_elements_gives_names():
    words = ["Ana", "BTC", "活着", "20%", "best", "1999", " ", " ", *"-–:：/,|()（）《》【】“”•@‘’"]
    wraps = ["{}", "{}", "<i>{}</i>", "<b>{}</b>", "<a href=/x>{}</a>", "<u class=name>{}</u>"]
    chance = random.Random(1)
    for _ in range(300):
        form = "".join(
            chance.choice(wraps).format(chance.choice([*words, *["NAME"] * 8])) for _ in range(7)
        )
        entries = [f"{form} x".replace("NAME", own) for own, _ in SONGS]
        concept, tag = chance.choice(["songs", "films", "cars"]), chance.choice(["h2", "li"])
        assert [bool(name.text) for name in names_of(concept, entries, tag)] == [True] * 3, form
