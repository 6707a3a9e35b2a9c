import pytest

from tests.portal.helpers.running import PUNE, Person, portal, seeded


@pytest.mark.slow
def test_finding_things_on_postgresql(postgresql_url, tmp_path):
    environment = seeded(
        tmp_path, "tests.portal.helpers.seed_finding", TOPK_DATABASE_URL=postgresql_url
    )
    with portal(environment, "--no-bots") as (root, _):
        visitor = Person(root, PUNE)

        def found(**query):
            return visitor.get("/search.json", params=query).json()

        assert [entry["title"] for entry in found(q="indigo")["entries"]] == ["Indigo Loom"]
        assert found(q="restaurants near me")["consensus"]["place"] == "Pune"
        assert visitor.get(f"/items/{found(q='kokum')['items'][0]['entity']}").ok
        assert [topic["lists"] for topic in found(place="india-in")["topic"]["choices"]] == [2, 1]
        assert found(topic="\0?")["lists"] == []
