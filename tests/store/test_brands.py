import pytest

from tests.helpers.records import record


@pytest.fixture
def standing(save):
    from topkcrawl.store.entities.standing import standing

    kettles = {"title": "Best Kettles", "concept": "Kettles"}
    save(record(["Arden Pour", "Brewa One", "Brewa Max 2", "Brewable"], **kettles))
    other = record(["Brewa Max 2", "Steamline"], url="https://two.test/", **kettles)
    other["schema"] = [{"name": "Maker", "role": "brand"}]
    other["items"][1]["attributes"] = {"Maker": {"text": "BREWA"}}
    save(other)
    return standing


def test_a_brand_gives_its_items_by_name_and_by_column(standing):
    found = standing("brewa")
    assert (found["entity"], found.keys()) == (None, standing("Arden Pour").keys())
    ranks = {item["name"]: [row["rank"] for row in item["lists"]] for item in found["items"]}
    assert ranks == {"Brewa Max 2": [1, 3], "Brewa One": [2], "Steamline": [2]}
    assert standing("Brew") is standing("the") is None


def test_a_brand_that_is_an_item_has_both(standing, save):
    firms = record(["Brewa", "Arden"], url="https://three.test/", concept="Companies")
    save(firms)
    found = standing("Brewa")
    assert [row["id"] for row in found["lists"]] == [firms["id"]]
    assert "Brewa Max 2" in [item["name"] for item in found["items"]]
