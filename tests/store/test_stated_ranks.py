"""Changes in lists with ties and gaps, and in parts of lists."""

from tests.helpers.records import record
from tests.store.records import kept, recorded
from topkcrawl.cli.changes import in_words

A, B, C, D, E, F = NAMES = ["Ash", "Beech", "Cedar", "Dąb", "Elm", "Fir"]


def as_json():
    from topkcrawl.store.history import change_as_json, changes

    return [change_as_json(change) for _, batch in changes(None, None) for change in batch]


def as_released(record):
    for item in record["items"]:
        del item["stated_rank"]
    return record


def told():
    from topkcrawl.store.models import StoredList

    return list(in_words(as_json(), StoredList.objects.get().record))


def part(names, start, day=1):
    return record(names, stated_ranks=range(start, 99), complete=False, day=day)


def test_changes_keep_their_ranks_and_show_the_stated_ones(save):
    save(part([A, B, C, D], 11))
    save(part([B, A, C, E], 11, day=2))
    keys = ("old", "new", "old_stated_rank", "new_stated_rank")
    assert [as_json()[0][key] for key in keys] == [2, 1, 12, 11]
    assert told() == [
        "+ Elm entered at 14",
        "- Dąb left from 14",
        "↑ Beech rose from 12 to 11",
        "↓ Ash fell from 11 to 12",
    ]


def test_a_new_tie_is_a_change_and_a_filled_gap_moves_nothing(save):
    save(record([A, B, C, E], stated_ranks=[1, 2, 3, 5]))
    save(record([A, B, C, D, E], stated_ranks=[1, 2, 2, 4, 5], day=2))
    assert recorded() == [("changed", C, "3", "2"), ("added", D, None, 4)]
    assert told() == ["+ Dąb entered at 4", "↑ Cedar rose from 3 to 2"]


def test_a_released_record_gains_stated_ranks_without_a_change(save):
    save(as_released(record([A, B, C, D])))
    stored = save(record([A, C, B, D], stated_ranks=[1, 2, 2, 5], day=2))
    assert (len(kept()), recorded()) == (1, [])
    assert stored.record.items[3].stated_rank == 5


def test_a_move_from_a_released_record_mixes_no_numberings(save):
    save(as_released(record([A, B, C])))
    save(part([B, A, C], 11, day=2))
    assert told() == ["↑ Beech rose from 2 to 1", "↓ Ash fell from 1 to 2"]


def test_the_rest_of_a_part_is_not_new(save):
    save(part([C, D], 3))
    save(record(NAMES, stated_ranks=range(1, 7), day=2))
    assert (kept(), recorded()) == ([[C, D], NAMES], [])


def test_a_later_part_never_replaces_the_whole(save):
    save(record([A, B, C], stated_ranks=[1, 2, 3]))
    assert all(save(part([D, E, F], 4, day)).stale_since for day in (2, 20))


def test_a_part_that_stays_shorter_is_believed_after_a_week(save):
    save(part(NAMES, 1))
    assert save(part(NAMES[:5], 1, day=2)).stale_since
    assert not save(part(NAMES[:5], 1, day=10)).stale_since


def test_a_later_part_votes_with_its_stated_ranks(save):
    from topkcrawl.search.consensus import find_consensus

    save(part([D, E, F], 11))
    save(record([A, B, D], url="https://example.org/"))
    assert [item["name"] for item in find_consensus("best trees")["items"]] == [D, A, B, E, F]
