"""A user's rule takes effect at once, and raises no false changes."""

from tests.extraction.pages import KETTLES, TREES, each, page
from tests.helpers.records import record
from tests.store.pages import URL, source, visit
from tests.store.records import kept, recorded
from tests.store.scenarios import SWAP, SWAPPED, trees
from topkcrawl.extraction.provenance import Provenance
from topkcrawl.extraction.rules.rule import Rule, rule_like

IN_THE_BOX = (Rule(URL, items="aside li"),)
LATER_KETTLES = [*KETTLES[:4], "Farley Steam"]


def with_box(names, form="<aside><ul>%s</ul></aside>"):
    return trees(TREES, extra=form % each("<li>{name}", names))


def test_a_rule_replaces_the_wrong_list_and_the_sites_changes_are_told(store):
    from topkcrawl.store.entities.standing import standing

    visit(source(with_box(KETTLES)))
    assert not visit(source(with_box(LATER_KETTLES), 2), rules=IN_THE_BOX).stale_since
    assert kept() == [TREES, KETTLES, LATER_KETTLES]
    assert recorded() == [("added", "Farley Steam", None, 5), ("removed", KETTLES[4], 5, None)]
    assert standing(TREES[0]) is None  # it never was an item, so it has not dropped out


def test_names_and_then_their_rule_and_then_none_raise_no_change(store):
    for day, rules in enumerate([(), (rule_like(KETTLES[::4]),), IN_THE_BOX, ()], 1):
        assert not visit(source(with_box(KETTLES), day), rules=rules).stale_since
    assert (kept(), recorded()) == ([TREES, KETTLES, TREES], [])


def test_a_rule_replaces_a_wrong_list_whose_page_was_not_kept(save):
    save(record(TREES, title="Most read", concept="read"), provenance=Provenance("1"))
    assert not visit(source(with_box(KETTLES), 2), rules=IN_THE_BOX).stale_since
    assert (kept(), recorded()) == ([TREES, KETTLES], [])


def test_a_rule_for_a_redesigned_page_is_not_held_against_the_old_one(store):
    visit(source(with_box(KETTLES)))
    redesigned = page("The 6 Best Trees", f"<aside><ul>{each('<li>{name}', SWAPPED)}</ul></aside>")
    assert not visit(source(redesigned, 2), rules=IN_THE_BOX).stale_since
    assert (kept(), recorded()) == ([TREES, SWAPPED], SWAP)


def test_a_rule_does_not_make_a_part_whole(store):
    visit(source(trees(TREES)))
    cut = trees(TREES[:4], extra="<p>Subscribe to continue reading.</p>")
    assert visit(source(cut, 2), rules=(Rule(URL, items="h2"),)).stale_since
    assert recorded() == []


def test_a_copy_without_the_rule_does_not_undo_it(store):
    copy = "https://example.com/copy"
    for day, rules in enumerate([(), IN_THE_BOX, IN_THE_BOX], 1):
        mended, other = (visit(source(with_box(KETTLES), day, u), rules=rules) for u in (URL, copy))
    assert [one.record.items[0].name for one in (mended, other)] == [KETTLES[0], TREES[0]]
    assert recorded() == []


def test_a_list_that_is_ruled_out_is_withdrawn_until_the_rule_goes(store):
    from topkcrawl.search.matching import search
    from topkcrawl.store.entities.standing import standing
    from topkcrawl.store.hiding import withdraw_ruled_out as withdraw
    from topkcrawl.store.lists import current_records

    def is_shown():
        return [
            *map(bool, (list(current_records()), search("trees"), standing("Rowan"), recorded()))
        ]

    visit(source(trees(TREES)))
    visit(source(trees(SWAPPED), 2))
    assert withdraw((Rule("https://example.com/other", no_list=True),)) == 0
    assert withdraw((Rule("https://example.com/*", no_list=True),)) == 1
    assert not any(is_shown()) and kept() == [TREES, SWAPPED]
    visit(source(trees(SWAPPED), 3))
    assert all(is_shown()) and recorded() == SWAP
