"""Which rows and which column of a table are the list, and which tables are none."""

import pytest

from topkcrawl import extract

TOWNS = (
    "Marlow Bay,Kestrel Falls,Oakhaven,Port Ansel,Dunwick,Silverfield,Harrow Cross,Elsby,"
    "Norwood Green,Pellam"
).split(",")
SIZES = [f"{900_000 - 71_300 * at:,}" for at in range(10)]


def page(title, header, *columns, after=""):
    head = "".join(f"<th>{label}</th>" for label in header)
    rows = ("".join(f"<td>{cell}</td>" for cell in row) for row in zip(*columns, strict=True))
    table = f"<table><tr>{head}</tr><tr>{'</tr><tr>'.join(rows)}</tr></table>"
    return f"<title>{title}</title><h1>{title}</h1>{table}{after}"


def names(html):
    ranked = extract(html)
    return ranked and [item.name for item in ranked.items]


@pytest.mark.parametrize("label", ["Rank", ""])
def test_many_ties_keep_their_ranks(label):
    ranks = [1, 1, 3, 4, 4, 6, 6, 8, 8, 10]
    ranked = extract(page("The largest towns", [label, "Town", "People"], ranks, TOWNS, SIZES))
    assert [item.stated_rank for item in ranked.items] == ranks


def test_unranked_rows_are_left_out():
    ranks, towns = ["", 1, 2, "", *range(3, 11)], ["World", *TOWNS[:2], "The Coast", *TOWNS[2:]]
    sizes = ["9,000,000", *SIZES[:2], "800,000", *SIZES[2:]]
    html = page("List of towns by population", ["Rank", "Town", "People"], ranks, towns, sizes)
    assert names(html) == TOWNS


@pytest.mark.parametrize(
    "other",
    [[town.replace(" ", "")[:3].upper() for town in TOWNS], ["North Shire", "West Shire"] * 5],
)
def test_the_names_are_neither_codes_nor_regions(other):
    header = ["Rank", "Code", "Town", "People"]
    assert names(page("The largest towns", header, range(1, 11), other, TOWNS, SIZES)) == TOWNS


def test_a_name_that_is_written_twice_is_given_once():
    twice = [f"<span class='sort'>{town}</span><a href='/t'>{town}</a>" for town in TOWNS]
    html = page("The largest towns", ["#", "Town", "People"], range(1, 11), twice, SIZES)
    assert names(html) == TOWNS


def test_references_are_not_the_list():
    notes = "".join(
        f"<li>Quill, M. ({1990 + at}). Census report, part {at}.</li>" for at in range(40)
    )
    after = f"<h2>References</h2><ol class='references'>{notes}</ol>"
    assert (
        names(page("List of the largest towns", ["Town", "People"], TOWNS, SIZES, after=after))
        == TOWNS
    )


def test_episodes_in_the_order_of_their_dates_are_no_ranking():
    aired = [f"Oct {at + 1}, {1999 + at // 4}" for at in range(10)]
    assert not names(page("Harbour Tales", ["", "Episode", "Aired"], range(1, 11), TOWNS, aired))


def test_the_header_of_an_empty_table_is_no_list():
    assert not names(page("Town Rankings 2026", ["Rank", "Town", "Score"]))


@pytest.mark.parametrize("size", [10, 9])
def test_halves_that_stand_side_by_side_are_one_list(size):
    columns = [[*own[:size], ""] for own in (range(1, 11), TOWNS, SIZES)]
    halves = [*(own[:5] for own in columns), *(own[5:10] for own in columns)]
    html = page(f"The {size} largest towns", ["Rank", "Town", "People"] * 2, *halves)
    assert names(html) == TOWNS[:size]
