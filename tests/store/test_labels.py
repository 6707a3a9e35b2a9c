import pytest

from tests.helpers.records import record


def labels(facet):
    from topkcrawl.store.models import Label

    offered = Label.objects.filter(facet=facet, is_offered=True)
    return sorted(offered.values_list("name", flat=True))


@pytest.mark.parametrize(
    ("concept", "location", "topics", "places"),
    [
        ("vegan restaurants", "Pune", ["Restaurants"], ["India", "Pune, Maharashtra"]),
        ("Cafés", "München", ["Cafés"], ["Germany", "Munich, Bavaria"]),
        ("CRMs", "the world", ["CRMs"], []),
        ("Rivers", "Europe", ["Rivers"], ["Europe"]),
        ("Pubs", "Little Snoring", ["Pubs"], ["Little Snoring"]),
        ("Pubs", "Best", ["Pubs"], ["Best, The Netherlands", "The Netherlands"]),
        (None, None, [], []),
    ],
)
def test_a_list_is_labelled(save, concept, location, topics, places):
    title = f"The Best {concept} in {location}"
    save(record(["Ash", "Elm"], title=title, concept=concept, location=location))
    assert (labels("topic"), labels("place")) == (topics, places)


def test_a_new_version_replaces_the_labels(save):
    save(record(["Ash", "Elm", "Oak"]))
    save(record(["Elm", "Ash", "Oak"], day=2, title="The Best Timbers", concept="Timbers"))
    assert labels("topic") == ["Timbers"]
