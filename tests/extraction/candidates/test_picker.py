from tests.extraction.pages import CRITERIA, KETTLES, TREES, each, page
from tests.mockserver.paged import CITIES, rows
from topkcrawl.extraction.attempt import Attempt
from topkcrawl.extraction.guesses import guess_lists
from topkcrawl.extraction.options import Options
from topkcrawl.items import Source

SECTIONS = each("<h2>{name}</h2><p>{text}</p>", KETTLES)
LINKS = f"<div>{each('<div><a href=/{n}>{name}</a></div>', TREES)}</div>"


def source(body, title="The 5 Best Kettles"):
    return Source("", page(title, body))


def candidates(*arguments):
    found = Attempt.on(source(*arguments), Options()).found
    return [[lead.text for lead in candidate.leads] for candidate in found.candidates]


def test_promising_headings_spare_the_links_and_bullets():
    found = candidates(SECTIONS + f"<ul>{each('<li>{name}</li>', CRITERIA)}</ul>" + LINKS)
    assert KETTLES in found
    assert TREES not in found
    assert CRITERIA not in found


def test_links_are_candidates_where_the_headings_lack_the_count():
    assert TREES in candidates(SECTIONS + LINKS, "The 6 Best Trees")


def test_headings_of_advice_do_not_end_the_search():
    topics = ["When to buy", "How to descale", "What it costs", "Why trust us", "Final thoughts"]
    body = each("<p>{name}</p>", KETTLES) + each("<h2>{name}</h2><p>{text}</p>", topics)
    assert KETTLES in candidates(body)


def test_bullets_under_uncounted_headings_stay_candidates():
    body = "".join(f"<h2>{k}</h2><p>Try it.</p><ul><li>{k} S<li>{k} XL</ul>" for k in KETTLES)
    bullets = [f"{kettle} {size}" for kettle in KETTLES for size in ("S", "XL")]
    assert bullets in candidates(body, "The Best Kettles")


def test_guesses_hold_what_was_spared():
    guesses = guess_lists(source(SECTIONS + LINKS), Options())
    names = [[item.name for item in guess.record.items] for guess in guesses]
    assert names[0] == KETTLES
    assert any(set(own) <= set(TREES) for own in names)


def test_tables_whose_ranks_run_on_are_one_unless_the_title_counts_a_part():
    body = rows(range(1, 7)) + rows(range(7, 13))
    assert candidates(body, "The Best Cities") == [CITIES]
    assert CITIES[:6] in candidates(body, "The 6 Best Cities")
