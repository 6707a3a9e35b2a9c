import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers.records import record
from tests.store.records import recorded
from topkcrawl.records import RankedList


def listed(concept, names, site="a", day=1, links=(), **fields):
    fields = {"title": f"The Best {concept}", "concept": concept} | fields
    found = record(names, url=f"https://{site}.test/", day=day, **fields)
    for item, link in zip(found["items"], links, strict=False):
        item["url"] = link
    return found


def entities():
    from topkcrawl.store.lists import current_records

    return [[item["entity"] for item in each["items"]] for each in current_records()]


def firsts():
    return [each[0] for each in entities()]


@pytest.fixture
def aliases(tmp_path, monkeypatch):
    monkeypatch.setenv("TOPK_ALIASES", str(path := tmp_path / "aliases.toml"))
    path.write_text("")
    return path


ONE_THING = [
    ("CRMs", "HubSpot", "CRM software", "HubSpot CRM"),
    ("CRMs", "Salesforce Sales Cloud", "CRMs", "Salesforce"),
    ("Website Builders", "Wix", "Shopify Alternatives", "Wix Website Builder"),
    ("Email Tools", "Brevo (formerly Sendinblue)", "Newsletters", "Sendinblue"),
    ("Newsletter-Tools", "Brevo (früher Sendinblue)", "Newsletters", "Brevo"),
    ("Universities", "Massachusetts Institute of Technology (MIT)", "Universities", "MIT"),
    ("Earbuds", "Apple AirPods Pro 2", "Earbuds", "AirPods Pro (2nd generation)"),
    ("Companies", "Toyota Motor Corp.", "Companies", "Toyota"),
    ("Movies", "The Shawshank Redemption", "Films", "Shawshank Redemtion (1994)"),
    ("Podcasts", "Night Shift Podcast", "Tech Podcasts", "Night Shift"),
    ("Conferences", "Gridcon 2026", "Energy Events", "Gridcon"),
    ("Certifications", "Certified Wind Turbine Inspector", "Certifications", "CWTI"),
    ("Universities", "University of Tartu", "Colleges", "Tartu University"),
    ("ラーメン", "一蘭", "ラーメン", "一蘭"),
]
TWO_THINGS = [
    ("Earbuds", "AirPods Pro 2", "Earbuds", "AirPods Pro 3"),
    ("Earbuds", "AirPods Pro", "Earbuds", "AirPods"),
    ("Earbuds", "Echo Buds (2nd Gen)", "Earbuds", "Echo Buds (3rd Gen)"),
    ("Mini PCs", "Mac mini", "Mini PCs", "Mac"),
    ("CRMs", "Zoho CRM", "Mail Services", "Zoho Mail"),
    ("CRMs", "Salesforce Sales Cloud", "CRMs", "Salesforce Marketing Cloud"),
    ("Fruits", "Apple", "Companies", "Apple"),
    ("Books", "Dune", "Movies", "Dune"),
    ("Movies", "Dune (1984)", "Movies", "Dune (2021)"),
    ("Movies", "Scary Movie", "Movies", "Scary"),
    ("States", "West Virginia", "States", "Virginia"),
    ("Countries", "Malta", "Universities", "University of Malta"),
    ("Companies", "BP", "Players", "Bernd Peters"),
    ("Emoji", "🍕", "Emoji", "🍔"),
]


@pytest.mark.parametrize("pair", ONE_THING + TWO_THINGS, ids=str)
@pytest.mark.parametrize("step", [1, -1])
def test_which_names_are_one_thing(save, pair, step):
    for record_ in [listed(pair[0], [pair[1]], "a"), listed(pair[2], [pair[3]], "b")][::step]:
        save(record_)
    assert len(set(firsts())) == (1 if pair in ONE_THING else 2)


def test_ids_are_the_same_in_any_order(save):
    from topkcrawl.store.models import KnownName, StoredList

    found = set()
    for names in itertools.permutations(["HubSpot", "HubSpot CRM", "Hubspot Inc."]):
        for model in (StoredList, KnownName):
            model.objects.all().delete()
        for site, name in enumerate(names):
            save(listed("CRMs", [name], f"s{site}"))
        found.update(firsts())
    assert len(found) == 1


def test_a_join_does_not_spread_through_a_chain(save):
    from topkcrawl.store.models import KnownName, StoredList

    concepts = {"Zoho": "Business Software", "Zoho CRM": "CRMs", "Zoho Mail": "Mail Services"}
    for names in itertools.permutations(concepts):
        for model in (StoredList, KnownName):
            model.objects.all().delete()
        for site, name in enumerate(names):
            save(listed(concepts[name], [name], f"s{site}"))
        found = dict(zip(names, firsts(), strict=True))
        assert found["Zoho CRM"] != found["Zoho Mail"]
        assert len(set(found.values())) == 2


def test_a_rebuild_undoes_a_wrong_join_and_keeps_a_pruned_rename(save):
    from topkcrawl.store.history import prune
    from topkcrawl.store.models import KnownName, Rebuild, StoredList
    from topkcrawl.store.rebuild import rebuild_due

    for site, name in enumerate(["Kit", "Kit CRM", "Larkspur"]):
        save(listed("CRMs", [name], f"s{site}"))
    for day, name in enumerate(["Twitter", "X"], 1):
        save(listed("Networks", [name, "Oak", "Elm"], day=day, links=["https://twitter.test/"]))
    prune(None, 1)
    right = dict(KnownName.objects.values_list("text", "entity"))
    assert right["Twitter"] == right["X"] and right["Kit"] == right["Kit CRM"]
    KnownName.objects.filter(text="Larkspur").update(entity=right["Kit"])
    Rebuild.objects.bulk_create(Rebuild(list=s, part="entities") for s in StoredList.objects.all())
    rebuild_due()
    assert dict(KnownName.objects.values_list("text", "entity")) == right


def test_namesakes_in_two_cities_are_two_places(save):
    for site, city in enumerate(["Pune", "Mumbai", "Poona"]):
        save(listed("Restaurants", ["Vaishali"], f"s{site}", location=city))
    pune, mumbai, poona = firsts()
    assert pune == poona != mumbai


def test_a_link_joins_a_longer_name_but_no_other_model(save):
    for site, name in enumerate(["Arden Pour", "Arden Pour Gooseneck", "Arden Pour 2"]):
        save(listed("Kettles", [name], f"s{site}", links=["https://arden.test/pour"]))
    short, long, later = firsts()
    assert short == long != later


def test_a_list_with_both_names_parts_them(save):
    save(listed("CRMs", ["Zoho"], "a"))
    save(listed("CRMs", ["Zoho CRM"], "b"))
    before = firsts()[0]
    save(listed("CRMs", ["Zoho", "Zoho CRM"], "c"))
    (bare,), (long,), both = entities()
    assert both == [bare, long] and before == bare != long


def test_a_merged_id_still_resolves(save):
    from topkcrawl.store.entities.standing import standing_by_id

    save(listed("Newsletters", ["Sendinblue"], "a"))
    save(listed("Newsletters", ["Brevo"], "b"))
    older, newer = firsts()
    save(listed("Newsletters", ["Brevo (formerly Sendinblue)"], "c"))
    assert firsts() == [older] * 3
    assert standing_by_id(newer)["entity"] == older != newer
    assert standing_by_id("no such\0id") is None


@pytest.mark.parametrize(
    ("was", "now", "link", "is_rename"),
    [
        ("Sendinblue", "Brevo (formerly Sendinblue)", None, True),
        ("Kit", "Kit CRM", None, True),
        ("Twitter", "X", "https://twitter.test/", True),
        ("Twitter", "Bluesky", "https://a.test/go/1", False),
        ("AirPods Pro 2", "AirPods Pro 3", "https://apple.test/airpods-pro", False),
    ],
)
def test_a_renamed_item_has_not_left(save, was, now, link, is_rename):
    save(listed("CRMs", [was, "Oak", "Elm"], links=[link]))
    before = entities()
    save(listed("CRMs", [now, "Oak", "Elm"], day=2, links=[link]))
    assert (entities() == before) == is_rename
    replaced = [("added", now, None, 1), ("removed", was, 1, None)]
    assert recorded() == ([("changed", now, was, now)] if is_rename else replaced)


def test_an_export_can_be_saved_again(save):
    from topkcrawl.store.lists import current_records

    stored = save(listed("CRMs", ["Kit"]))
    (exported,) = current_records()
    assert "entity" not in save(exported).record.items[0].extra
    assert stored.versions.count() == 1


def test_an_edit_of_the_aliases_joins_parts_and_can_be_undone(save, aliases):
    for site, name in enumerate(["Zoho", "Zoho CRM", "Café Ñ", "Bigin"]):
        save(listed("CRMs", [name], f"s{site}"))
    zoho, _, cafe, _ = before = firsts()
    text = 'Same = [["cafe n", "Bigin"]]\r\n\r\ndifferent = [["Zoho", "ZOHO CRM"]]\r\n'
    aliases.write_text(text, encoding="utf-8-sig")
    assert firsts()[0] == zoho != firsts()[1]
    assert firsts()[2:] == [cafe, cafe]
    aliases.write_text("")
    assert firsts() == before


def test_an_alias_turns_recorded_changes_into_a_rename(save, aliases):
    save(listed("Networks", ["Twitter", "Oak", "Elm"]))
    save(listed("Networks", ["Oak", "X", "Elm"], day=2))
    aliases.write_text('same = ["Twitter", "X"]')
    assert recorded()[1:] == [("changed", "X", "Twitter", "X"), ("moved", "X", 1, 2)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("same = [", "Invalid value"),
        ('same = [["A"]]', "two or more names"),
        ('alike = [["A", "B"]]', "alike is no key"),
        ('same = [["A", "B"], ["B", "C"]]\ndifferent = [["A", "C"]]', "cannot be different"),
    ],
)
def test_a_bad_alias_file_is_named_and_costs_no_list(save, aliases, text, cause):
    from topkcrawl.errors import BadInput
    from topkcrawl.store.entities.aliases import current_aliases

    aliases.write_text(text)
    with pytest.raises(BadInput, match=cause):
        current_aliases()
    save(listed("CRMs", ["Kit", "Oak"]))
    save(listed("CRMs", ["Kit CRM", "Oak"], day=2))
    assert recorded() == [("changed", "Kit CRM", "Kit", "Kit CRM")]


def test_any_name_can_be_read(store):
    from topkcrawl.store.entities.clues import read_items

    pieces = [*"() ,旧é🍕", "formerly ", " by ", "CRM", "2nd gen", "The", "Inc"]

    @settings(max_examples=200, derandomize=True, deadline=None)
    @given(st.lists(st.sampled_from(pieces), max_size=7).map("".join))
    def check(name):
        assert read_items(RankedList.from_dict(listed("CRMs", [name], links=["http://["])))[0].terms

    check()
