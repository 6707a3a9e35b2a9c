import pytest
from hypothesis import given, settings

from tests.extraction.page.test_parse import soup
from tests.extraction.pages import STORIES, page
from tests.local.entries.malls import SHOPS, each
from tests.local.entries.test_reader import TEASERS, titles
from topkcrawl.extraction.rules.names import NamesMissing
from topkcrawl.items import Source
from topkcrawl.local.entries import read_page
from topkcrawl.local.entries.patterns import learn_pattern

LATER = ["Ферма", "Zest Juice Bar", "茶屋"]


def source(body):
    return Source("https://example.com/", page("News", TEASERS + body))


def read(body, pattern=None, like=()):
    return read_page(source(body), pattern=pattern or learn_pattern(like, source(body)))


@pytest.mark.parametrize(
    ("around", "form"),
    [
        ("<aside><ul>{}</ul></aside>", "<li><b>{name}</b> <i>Row {n}</i>"),
        ("<table><tr><td>Unit<td>Name<td>Sells{}</table>", "<tr><td>G{n}<td>{name}<td>Gifts"),
        ("<section>{}</section>", "<div><p>Row {n}</p><p>{name}</p><p>Gifts</p></div>"),
        ("<section>{}</section>", "<p>{name}<br>Row {n}</p>"),
        ("<section>{}</section>", "<p><span>Row {n}</span> <span>{name}</span></p>"),
        ("<footer>{}</footer>", "<p><b>{name}</b></p><p>Row {n}</p>"),
    ],
)
def test_two_titles_teach_a_pattern_that_outlives_them(around, form):
    taught = read(around.format(each(form, SHOPS)), like=[SHOPS[1].upper(), SHOPS[-1]])
    assert titles(taught.entries) == SHOPS
    later = read(around.format(each(form, LATER)), pattern=taught.pattern)
    assert (titles(later.entries), later.pattern) == (LATER, taught.pattern)


def test_the_first_of_two_groups_stand_for_all_their_members():
    groups = (each("<div>{name}</div>", names) for names in (SHOPS[:4], SHOPS[4:]))
    body = "".join(f"<section>{group}</section>" for group in groups)
    assert titles(read(body, like=[SHOPS[0], SHOPS[4]]).entries) == SHOPS


def test_a_pattern_outlives_a_change_to_the_layout_around_its_records():
    form = "<section class='shops'><ul>{}</ul></section>"
    taught = read(form.format(each("<li>{name}", SHOPS)), like=SHOPS[:2])
    later = read(f"<div>{form.format(each('<li>{name}', LATER))}</div>", taught.pattern)
    assert titles(later.entries) == LATER


def test_a_typo_is_forgiven_and_an_absent_title_is_named():
    with pytest.raises(NamesMissing) as missing:
        read("", like=[STORIES[0] + "x", "Mayor resigns"])
    assert missing.value.names == ["Mayor resigns"]


@pytest.mark.parametrize("pattern", ['[["//dl", "dl", 0]]', '[["//[", "dl", 0]]', "{", "[1]"])
def test_a_pattern_that_does_not_fit_leaves_the_page_to_the_model(pattern):
    reading = read("", pattern)
    assert (titles(reading.entries), reading.pattern) == (STORIES, None)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(soup)
def test_any_markup_may_follow_the_examples(html):
    assert STORIES[0] in titles(read(html, like=STORIES[:2]).entries)
