"""What a page may do without its list having changed."""

from random import Random

import pytest

from tests.extraction.pages import STORIES, TREES, each, page
from tests.helpers.records import record
from tests.store.records import kept, recorded
from topkcrawl import extract

TEN = [*TREES, "Yew", "Holly", "Alder", "Hazel"]


@pytest.mark.parametrize(
    "wall",
    [
        record(TEN[:4], day=2),
        record(STORIES, title="Lo más leído", concept="leído", day=2),
        record(STORIES, order="none", day=2),
        record(STORIES[:4], day=2),
        record([*STORIES, "Select basic ads", "Measure content"], day=2),
        record(TEN, prices=dict.fromkeys(TEN[3:], "Subscribe to see"), day=2),
    ],
)
def test_a_wall_in_any_language_leaves_the_list_stale(save, wall):
    save(record(TEN))
    assert save(wall).stale_since
    assert not save(record(TEN, day=3)).stale_since
    assert (kept(), recorded()) == ([TEN], [])


@pytest.mark.parametrize(
    "later",
    [
        record([f"Song {letter}" for letter in "ABCDEFGHIJ"], day=2),
        record([f"Song {letter}" for letter in "ABCDEFGHIJ"], title="Top Trees in May", day=2),
        record([f"Song {n}" for n in "ABCDEFGHIJ"], title="The Best Tunes", concept="Tunes", day=2),
        record(TEN[:8], day=2),
        record([*TEN, *(f"Oak {n}" for n in range(90))], day=2),
        record(TEN[::2], day=2),
        record(TEN[:4], title="The 4 Best Trees", k=4, day=2),
    ],
)
def test_a_real_change_is_stored_at_once(save, later):
    save(record(TEN))
    assert not save(later).stale_since
    assert len(kept()) == 2


def test_a_doubtful_page_is_believed_after_a_week_but_a_part_never(save):
    save(record(TEN))
    assert save(record(TEN[:4], complete=False, day=2)).stale_since
    assert save(record(TEN[:4], complete=False, day=12)).stale_since
    assert save(record(TEN[:4], day=13)).stale_since
    assert not save(record(TEN[:4], day=20)).stale_since
    assert kept() == [TEN, TEN[:4]]


@pytest.mark.parametrize(
    ("language", "before", "after"),
    [
        ("en", "2 hours ago", "3 hours ago"),
        ("en", "Updated 59 mins ago", "Updated about an hour ago"),
        ("en", "just now", "Yesterday"),
        ("en", "6 days ago", "March 3, 2026"),
        ("en", "Today, 09:30", "Yesterday, 09:30"),
        ("en", "Yesterday at 9:30 pm", "Dec 24"),
        ("en", "Updated a day ago by Ann", "Updated last week by Ann"),
        ("en", "2時間前", "3時間前"),
        ("de", "vor 2 Stunden", "vor einem Tag"),
        ("fr", "il y a 2 heures", "hier"),
        ("ru", "2 часа назад", "5 часов назад"),
        ("ja", "3時間前", "1日前"),
    ],
)
def test_time_that_passes_is_no_change(save, language, before, after):
    for day, text in enumerate([before, after], 1):
        save(record(TREES, prices={"Rowan": text}, language=language, day=day))
    assert (len(kept()), recorded()) == (1, [])


def test_a_duration_is_no_age(save):
    for day, text in enumerate(["Ships in 2 days", "Ships in 3 days"], 1):
        save(record(TREES, prices={"Rowan": text}, day=day))
    assert len(recorded()) == 1


@pytest.mark.parametrize(
    "ranks", ["1 =2 =2 4 5 6", "1 T2 T2 4 5 6", "1 2 = 4 5 6", "1 2 3 4 5 6", None]
)
def test_tied_rows_may_swap(save, ranks):
    def table(names):
        marks = [f"<td>{rank}" for rank in ranks.split()] if ranks else [""] * 6
        rows = zip(marks, names, (98, 95, 95, 91, 88, 80), strict=True)
        cells = "".join(f"<tr>{mark}<td>{name}<td>{score}" for mark, name, score in rows)
        header = f"<tr>{'<th>Rank' * bool(ranks)}<th>Tree<th>Score"
        html = page("The 6 Best Trees", f"<table>{header}{cells}</table>")
        return extract(html, "https://example.com/").to_dict()

    a, b, c, *rest = TREES
    save(table([a, b, c, *rest]))
    save(table([a, c, b, *rest]))
    assert recorded() == []
    save(table([c, a, b, *rest]))
    assert [change for change in recorded() if change[0] == "moved"] == [
        ("moved", c, 2, 1),
        ("moved", a, 1, 2),
    ]


def test_numbered_rows_with_equal_points_move_when_another_cell_breaks_the_tie(save):
    def table(names, goals):
        rows = zip(names, (98, 95, 95, 91, 88, 80), strict=True)
        cells = "".join(
            f"<tr><td>{n}<td>{name}<td>{points}<td>{goals.get(name, len(name))}"
            for n, (name, points) in enumerate(rows, 1)
        )
        html = page(
            "The 6 Best Trees", f"<table><tr><th>#<th>Tree<th>Points<th>Goals{cells}</table>"
        )
        return extract(html, "https://example.com/").to_dict()

    a, b, c, *rest = TREES
    save(table(TREES, {}))
    save(table([a, c, b, *rest], {c: 30}))
    assert [change[1] for change in recorded() if change[0] == "moved"] == [c, b]


def test_items_keep_the_page_s_own_numbers():
    body = "".join(
        each("<h2>{n}. {name}</h2><p>{text}</p>", [name], n)
        for n, name in zip((1, 2, 2, 4, 5, 6), TREES, strict=True)
    )
    items = extract(page("The 6 Best Trees", body)).items
    assert [(item.rank, item.stated_rank) for item in items[1:4]] == [(2, 2), (3, 2), (4, 4)]


@pytest.mark.parametrize("size", [5, 10])
@pytest.mark.parametrize("seed", range(4))
def test_a_shuffled_list_stops_reporting_moves(save, size, seed):
    random, counts = Random(seed), []
    for day in range(1, 16):
        save(record(random.sample(TEN[:size], size), order="none", day=day))
        counts.append(len(recorded()))
    assert len(set(counts[6:])) == 1
    save(record(random.sample(["Oak", *TEN[1:size]], size), order="none", day=20))
    assert sorted(change[:2] for change in recorded()[counts[-1] :]) == [
        ("added", "Oak"),
        ("removed", TEN[0]),
    ]


def test_numbered_lists_and_small_edits_always_report_moves(save):
    random, names = Random(1), TEN
    for day in range(1, 9):
        names = [names[1], names[0], *names[2:]]
        save(record(names, order="none", day=day))
        save(record(random.sample(TEN, 10), url="https://example.org/chart", day=day))
    assert len(kept()) == 16


def test_a_box_of_links_does_not_replace_described_items(save):
    def read(form, names):
        return extract(page("The 6 Best Trees", form(names)), "https://example.com/").to_dict()

    save(read(lambda names: each("<h2>{n}. {name}</h2><p>{text}</p>", names), TREES))
    box = read(lambda names: f"<ol>{each('<li><a href=/{n}>{name}</a>', names)}</ol>", STORIES)
    assert save(box).stale_since


@pytest.mark.parametrize(("label", "changes"), [("Posted", 0), ("Battery", 1)])
def test_a_bare_span_is_an_age_only_under_such_a_label(save, label, changes):
    for day, text in enumerate(["2h", "3h"], 1):
        found = record(TREES, prices={"Rowan": text}, day=day)
        found["items"][1]["attributes"]["Price"]["label"] = label
        save(found)
    assert len(recorded()) == changes
