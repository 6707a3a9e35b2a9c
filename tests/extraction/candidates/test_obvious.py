import pytest

from tests.extraction.pages import CRITERIA, KETTLES, TREES, each, page
from topkcrawl.extraction.attempt import Attempt
from topkcrawl.extraction.options import Options
from topkcrawl.items import Source

NUMBERED = "<h2>{n}. {name}</h2><p>{text}</p>"


def needs_the_ranker(body):
    attempt = Attempt.on(Source("", page("The 5 Best Kettles", body)), Options())
    return "wording" in vars(attempt.found.survey.traits)


def test_headings_that_count_to_the_title_need_no_features():
    assert not needs_the_ranker(each(NUMBERED, KETTLES))


def test_a_second_numbered_run_needs_the_ranker():
    assert needs_the_ranker(each(NUMBERED, KETTLES) + each(NUMBERED, TREES))


def test_paragraphs_that_count_to_the_title_need_no_features():
    assert not needs_the_ranker(each("<p>{n}. {name}. {text}</p>", KETTLES))


def test_headings_inside_an_ordered_list_need_no_features():
    assert not needs_the_ranker(f"<ol>{each(f'<li>{NUMBERED}</li>', KETTLES)}</ol>")


@pytest.mark.parametrize("opening", ["<p>{n} May: {name}</p>", "<h3>Day {n}: {name}</h3>"])
def test_dates_that_count_to_the_title_need_the_ranker(opening):
    assert needs_the_ranker(each(opening + "<p>{text}</p>", KETTLES))


def test_numbered_criteria_need_the_ranker():
    assert needs_the_ranker(each(NUMBERED, CRITERIA))


def test_a_hidden_list_needs_the_ranker():
    assert needs_the_ranker(f"<div hidden>{each(NUMBERED, KETTLES)}</div>")
