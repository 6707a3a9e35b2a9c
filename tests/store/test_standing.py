import json

import pytest

from tests.store.records import migrate_again_from
from tests.store.test_entities import listed


@pytest.fixture
def standing(save):
    from topkcrawl.store.entities.standing import standing

    save(listed("CRMs", ["Zoho", "HubSpot", "Copper"], "a", prices={"HubSpot": "$20"}))
    save(listed("CRMs", ["HubSpot", "Zoho", "Copper"], "a", day=2, prices={"HubSpot": "$25"}))
    save(listed("CRM Software", ["Zoho CRM", "HubSpot CRM"], "b", day=3))
    save(listed("CRMs", ["Zoho", "Copper", "Nimble"], "c"))
    save(listed("CRMs", ["Zoho", "Copper", "Close"], "c", day=4))
    save(listed("Free CRMs", ["Bitrix", "Zoho"], "d"))
    save(listed("Metals", ["Copper", "Tin"], "e"))
    return standing


def test_where_an_item_stands(standing):
    found = standing("hubspot crm")
    assert [(row["url"], row["rank"]) for row in found["lists"]] == [
        ("https://a.test/", 1),
        ("https://b.test/", 2),
    ]
    (topic,) = found["topics"]
    assert (topic["holding"], topic["lists"]) == (2, 3)
    assert [row["url"] for row in topic["missing"]] == ["https://c.test/"]
    assert [found["rivals"][0][field] for field in ("name", "lists", "ahead")] == ["Zoho", 2, 1]
    assert [price["text"] for price in found["prices"]] == ["$25"]
    history = [(point["rank"], point["price"]) for point in found["history"]]
    assert history == [(2, "$20"), (1, "$25"), (2, None)]
    assert standing(found["entity"]) == found


def test_an_item_that_has_dropped_off_is_known_even_after_a_prune(standing):
    from topkcrawl.store.history import prune

    before = standing("Nimble")
    assert [point["rank"] for point in before["history"]] == [3, None]
    prune(None, 1)
    after = standing("Nimble")
    assert (after["entity"], after["lists"]) == (before["entity"], [])
    assert [(row["last_rank"], row["at"]) for row in after["dropped"]] == [
        (3, "2026-01-04T09:00:00Z")
    ]


def test_namesakes_are_offered(standing):
    (metal,) = standing("Copper")["namesakes"]
    assert standing(metal["entity"])["lists"][0]["title"] == "The Best Metals"


@pytest.mark.parametrize("name", ["Nobody", "", "%", "\0", "\udcff"])
def test_an_unknown_name_has_no_standing(standing, name):
    assert standing(name) is None


def test_changes_of_one_item(standing):
    from topkcrawl.store.history import changes

    found = [(c.kind, c.name) for _, batch in changes(None, None, "HubSpot CRM") for c in batch]
    assert found == [("moved", "HubSpot"), ("changed", "HubSpot")]
    assert not list(changes(None, None, "Nobody"))


def test_lists_of_an_earlier_release_get_entities_and_history(standing):
    from topkcrawl.store.models import KnownName, ListTopic

    before = standing("HubSpot"), standing("Nimble")
    KnownName.objects.all().delete()
    ListTopic.objects.all().delete()
    migrate_again_from("0011")
    assert (standing("HubSpot"), standing("Nimble")) == before


def test_the_commands(standing, store, monkeypatch, capsys):
    from topkcrawl.cli import main

    monkeypatch.setenv("TOPK_DATABASE_URL", store)
    assert main(["item", "HubSpot", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == standing("HubSpot")
    main(["item", "HubSpot"])
    assert "67%, 2 of 3: Best CRMs" in capsys.readouterr().out
    main(["changes", "--item", "nimble", "--json"])
    assert json.loads(capsys.readouterr().out)["kind"] == "removed"
    main(["item", "Nobody", "--json"])
    assert capsys.readouterr() == ("", 'No stored list has or had "Nobody".\n')


@pytest.mark.parametrize(
    ("asked", "names"),
    [
        ("AirPods Pro 2", ["Apple AirPods Pro 2"]),
        ("Samsung Galaxy Buds 3", ["Galaxy Buds 3"]),
        ("Nimble CRM", ["Nimble"]),
        ("AirPods Pro 3", None),
        ("Pro 2", None),
        ("Nimble Mail", None),
        ("?", None),
    ],
)
def test_an_item_is_found_by_a_name_that_no_list_uses(standing, save, asked, names):
    save(listed("Earbuds", ["Apple AirPods Pro 2", "Galaxy Buds 3"], "f"))
    found = standing(asked)
    assert (found and found["names"]) == names
