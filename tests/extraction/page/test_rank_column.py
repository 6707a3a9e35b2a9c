from random import Random

import pytest

from topkcrawl.extraction.page.rank_column import has_rank_column


def rows(numbers, text="Glass Harbour"):
    return "".join(f"<tr><td>{n}</td><td>{text}</td><td>7</td></tr>" for n in numbers)


@pytest.mark.parametrize("first", [1, 41, 995])
def test_ranks_with_text_between_are_a_sign(first):
    assert has_rank_column(rows(range(first, first + 10)))


@pytest.mark.parametrize("seed", range(5))
def test_other_numbers_are_none(seed):
    assert not has_rank_column(rows(Random(seed).sample(range(0, 900, 2), 60)))


def test_a_pager_a_calendar_and_a_short_box_are_none():
    assert not has_rank_column("".join(f"<a href=/{n}>{n}</a>" for n in range(1, 32)))
    assert not has_rank_column(rows(range(1, 6)))
