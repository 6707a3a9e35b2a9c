"""The kinds of page on which a plain method picks the wrong list."""

import pytest

import topkcrawl
from tests.extraction.pages import KETTLES, STORIES, TREES, each, page, remark
from topkcrawl.extraction import Extraction, NoList, Options
from topkcrawl.page.source import Source

TITLE = "The 5 Best Kettles of 2025"
NUMBERED = "<h2>{n}. {name}</h2><p>{text}</p>"
PLAIN = "<h2>{name}</h2><p>{text}</p>"
LINKS = each('<li><a href="/story/{n}">{name}</a></li>', STORIES[:5])
AWARDS = ["Best Overall", "Best Budget", "Best for Coffee", "Best Retro", "Best for Travel"]
SLOGANS = ["Best for most homes", "Small and quick", "For pour-over", "A safe bet", "Packs flat"]


def section(heading, level=2):
    return f"<h{level}>{heading}</h{level}><p>{remark('all of this')}</p>"


def with_names(form, labels):
    return "".join(
        form.format(label=label, name=name, text=remark(name))
        for label, name in zip(labels, KETTLES, strict=True)
    )


TRAPS = {
    "decoy of k links": each(PLAIN, KETTLES) + f"<h3>Most read</h3><ol>{LINKS}</ol>",
    "better marked-up decoy": each("<p>{n}. {name}: {text}</p>", KETTLES)
    + f"<aside>{each('<article><h2><a href=/{n}>{name}</a></h2></article>', STORIES[:5])}</aside>",
    "contents list first": f"<ol>{each('<li><a href=#{n}>{name}</a></li>', KETTLES)}</ol>"
    + each(PLAIN, KETTLES),
    "numbering runs into a bonus": each(NUMBERED, KETTLES) + section("6. Bonus: Farley Flask"),
    "numbering runs into a comment": each("<p>{n}. {name}: {text}</p>", KETTLES)
    + '<div id="comments"><p>6. You forgot the Farley Flask, which is better than these.</p></div>',
    "a number repeats": each(NUMBERED, KETTLES[:3]) + each(NUMBERED, KETTLES[3:], start=3),
    "split over groups": "<h2>Electric</h2>"
    + each("<h3>{name}</h3><p>{text}</p>", KETTLES[:3])
    + "<h2>Stovetop</h2>"
    + each("<h3>{name}</h3><p>{text}</p>", KETTLES[3:]),
    "changes its tag": each(NUMBERED, KETTLES[:3])
    + each("<p><b>{n}. {name}</b></p><p>{text}</p>", KETTLES[3:], start=4),
    "strangers around": section("How we tested")
    + each(PLAIN, KETTLES)
    + section("FAQ")
    + section("Conclusion"),
    "stranger between": each(PLAIN, KETTLES[:2])
    + "<h2>Sign up for our newsletter</h2>"
    + each(PLAIN, KETTLES[2:]),
    "award above the name": with_names(
        '<h2>{label}</h2><div class="product"><a href="/buy">{name}</a></div><p>{text}</p>', AWARDS
    ),
    "award before the name": with_names("<h2>{label}: {name}</h2><p>{text}</p>", AWARDS),
    "slogan after the name": with_names("<h2>{name} – {label}</h2><p>{text}</p>", SLOGANS),
    "bare rank": each("<h2>{n}</h2><p><b>{name}</b></p><p>{text}</p>", KETTLES),
    "lists inside items": each(
        NUMBERED
        + "<h3>Pros</h3><ol><li>Boils {n} cups fast<li>Quiet<li>Light<li>Neat<li>Cheap</ol>",
        KETTLES,
    ),
}


def extracted(html, **options):
    ranked = Extraction(Source("https://example.com/", html), Options(**options)).run()
    return ranked.k, [item.name for item in ranked.items]


def reason(html):
    with pytest.raises(NoList) as refusal:
        extracted(html)
    return refusal.value.reason


@pytest.mark.parametrize("trap", TRAPS)
def test_trap(trap):
    assert extracted(page(TITLE, TRAPS[trap])) == (5, KETTLES)


def test_sections_are_preferred_to_their_contents_list():
    ranked = topkcrawl.extract(page(TITLE, TRAPS["contents list first"]))
    assert [item.description for item in ranked.items] == list(map(remark, KETTLES))


@pytest.mark.parametrize(("title", "headline"), [(4, 5), (5, 7)])
def test_the_body_settles_between_title_and_headline(title, headline):
    html = page(
        f"The {title} Best Kettles", each(NUMBERED, KETTLES), headline=f"{headline} Best Kettles"
    )
    assert extracted(html) == (5, KETTLES)


def test_a_closing_section_pads_no_list():
    assert extracted(page("7 Best Trees", each(PLAIN, TREES) + section("Conclusion"))) == (7, TREES)


@pytest.mark.parametrize("stated", [4, 5, 7])
def test_a_wrong_count_neither_cuts_nor_pads(stated):
    html = page(f"The {stated} Best Trees", each(NUMBERED, TREES) + section("Conclusion"))
    assert extracted(html) == (stated, TREES)


def test_numbers_that_belong_to_names_stay():
    films = ["12 Angry Men", "Apollo 13", "Toy Story 3", "2001: A Space Odyssey", "District 9"]
    assert extracted(page("5 Great Films", each(PLAIN, films))) == (5, films)


def test_part_of_a_list_is_withheld():
    withheld = ("incomplete", "low_confidence")
    assert reason(page("The 20 Best Kettles", each(NUMBERED, KETTLES))) in withheld
    assert reason(page("The Best Kettles", each(NUMBERED, KETTLES, start=6))) in withheld


def test_an_announced_list_that_is_missing_is_not_made_up():
    html = page(
        TITLE, "<p>Watch the video to see them.</p>", after=f"<aside><ul>{LINKS}</ul></aside>"
    )
    assert reason(html) == "low_confidence"


def test_lists_that_no_title_announces_are_ignored():
    assert reason(page("Five injured in kettle fire", each(NUMBERED, KETTLES))) in (
        "no_list_title",
        "low_confidence",
    )
    assert reason(page("About our shop", each(NUMBERED, KETTLES))) == "no_list_title"


def test_known_instances_tell_two_lists_apart(tmp_path):
    knowledge = tmp_path / "pairs.csv"
    knowledge.write_text("".join(f"kettle,{name}\n" for name in KETTLES))
    others = ["Ferris Loop 3", "Galloway Wide", "Hartwell T900", "Ivers Standard", "Jura Desk Maxi"]
    lists = [f"<ul>{each('<li>{name}</li>', names)}</ul>" for names in (others, KETTLES)]
    for ranker in ("learned", "plain"):
        html = page(TITLE, "".join(lists))
        assert extracted(html, knowledge=knowledge, ranker=ranker) == (5, KETTLES)


@pytest.mark.parametrize("html", ["", "\0", "<title>Top 5 kettles</title>", "<h1>Top 5 kettles"])
def test_empty_pages(html):
    assert topkcrawl.extract(html) is None


def test_a_page_past_a_limit_is_refused_by_name():
    assert reason(page(TITLE, "<div>" * 600)) == "too_deep"
