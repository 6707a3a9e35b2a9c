import pytest

MARKUP = {
    "headings": lambda lines: "".join(f"<h2>{line}</h2><p>We liked it.</p>" for line in lines),
    "list": lambda lines: "<ol>" + "".join(f"<li>{line}" for line in lines) + "</ol>",
}


@pytest.fixture(params=MARKUP)
def named(request, table):
    def build(concept, text, language="en"):
        lines = text.split("|")
        return table(
            f"Top {len(lines)} {concept}", MARKUP[request.param](lines), lines[0], language
        )

    return build


def test_year_and_detail(named):
    found = named(
        "films",
        "Alien (1979) - Ridley Scott|Mad Max: Fury Road (2015) - George Miller|"
        "Top Gun (1986) - Tony Scott|Mission: Impossible - Fallout (2018) - Chris McQuarrie",
    )
    assert found.names == [
        "Alien",
        "Mad Max: Fury Road",
        "Top Gun",
        "Mission: Impossible - Fallout",
    ]
    assert found.types == {"Year": "year", "Detail": "text"}
    assert found.column("Year", "value") == [1979, 2015, 1986, 2018]
    assert found.column("Detail")[:3] == ["Ridley Scott", "George Miller", "Tony Scott"]


@pytest.mark.parametrize(
    "line", ['"{}" by {}', "{} by {}", "{1} – “{0}”", "“{}” – {}"], ids=lambda line: ascii(line)
)
def test_song_and_artist(named, line):
    songs = [("Stand by Me", "Ben E King"), ("Jolene", "Dolly Parton"), ("Help", "The Beatles")]
    found = named("songs", "|".join(line.format(*song) for song in songs))
    assert found.names == [song for song, _ in songs]
    (column,) = found.types
    assert found.column(column) == [artist for _, artist in songs]


def test_place_and_figure(named):
    text = "Tokyo, Japan - 37 million|Delhi, India - 33 million|Cairo, Egypt - 22.6 million"
    found = named("most populous cities", text)
    assert found.names == ["Tokyo", "Delhi", "Cairo"]
    assert found.column("Location") == ["Japan", "India", "Egypt"]
    assert found.column("Population", "value") == [37_000_000, 33_000_000, 22_600_000]


@pytest.mark.parametrize(("criterion", "column"), [("tallest", "Height"), ("finest", "Quantity")])
def test_a_figure_is_named_by_what_the_title_ranks(named, criterion, column):
    text = "1. Burj Khalifa (828 m)|2. Merdeka 118 (679 m)|3. Shanghai Tower (632 m)"
    found = named(f"{criterion} buildings", text)
    assert found.names == ["Burj Khalifa", "Merdeka 118", "Shanghai Tower"]
    assert found.column(column, "value") == [828, 679, 632]


@pytest.mark.parametrize(
    ("concept", "text"),
    [
        ("films", "Star Wars: A New Hope|Mad Max: Fury Road|Top Gun: Maverick|Alien"),
        ("films", "Star Wars: A New Hope|Star Wars: The Last Jedi|Star Wars: Return of the Jedi"),
        ("games", "Halo: Reach|Half-Life 2|Zelda: Breath of the Wild|Nier: Automata"),
        ("films", "2001: A Space Odyssey|12 Angry Men|Birdman (or Ignorance)|Heat"),
        ("picks", "Star Wars: A New Hope|Top Gun: Maverick|Heat|Alien|Jaws"),
        ("castles", "Château de Blois|Château de Sully|Château de Chambord"),
    ],
)
def test_a_name_with_marks_of_its_own_stays_whole(named, concept, text):
    found = named(concept, text)
    assert (found.names, found.types) == (text.split("|"), {})


@pytest.mark.parametrize(
    ("line", "columns"),
    [
        ("{}, {}", ["Year"]),
        ("{} ({}) (8.5/10)", ["Year", "Rating"]),
        ("{} ({}, Ann Lee)", ["Year", "Note"]),
        ("{} ({}), directed by Ann Lee", ["Year", "By"]),
        ("{1}: {0}", ["Year"]),
    ],
)
def test_other_ways_to_write_a_year(named, line, columns):
    films = {"Alien": 1979, "Heat": 1995, "Ran": 1985}
    found = named("films", "|".join(line.format(*film) for film in films.items()))
    assert dict(zip(found.names, found.column("Year", "value"), strict=True)) == films
    assert list(found.types) == columns


def test_awards_on_either_side(named):
    found = named("kettles", "Best overall: Brewa One|Best value: Potts Mini|Tealux - Best for tea")
    assert found.names == ["Brewa One", "Potts Mini", "Tealux"]
    assert found.column("Award") == ["Best overall", "Best value", "Best for tea"]


def test_parts_after_a_bold_name(table):
    films = [
        ("Alien", 1979, "Ridley Scott"),
        ("Heat", 1995, "Michael Mann"),
        ("Ran", 1985, "Kurosawa"),
    ]
    body = "".join("<li><b>{}</b> ({}) – {}".format(*film) for film in films)
    found = table("Top 3 films", f"<ol>{body}</ol>", "Alien")
    assert (
        list(zip(found.names, found.column("Year", "value"), found.column("Detail"), strict=True))
        == films
    )


def test_labelled_pairs_after_a_name(table):
    peaks = [("Ida", 2456, 1850), ("Etna", 3357, 1669), ("Teide", 3715, 1582)]
    body = "".join("<li><b>{}</b> – Height: {} m, First ascent: {}".format(*p) for p in peaks)
    found = table("Top 3 peaks", f"<ol>{body}</ol>", "Ida")
    assert found.column("Height", "value") == [2456, 3357, 3715]
    assert found.column("First ascent", "value") == [1850, 1669, 1582]
