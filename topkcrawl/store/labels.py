"""The topics and places under which a list is browsed."""

from collections.abc import Iterator
from string import capwords

from topkcrawl.extraction.knowledge.areas import Area, area_by_id, region_name
from topkcrawl.extraction.knowledge.places import Place
from topkcrawl.store import Record
from topkcrawl.store.entities.topics import read_concept
from topkcrawl.store.index.terms import settings_of
from topkcrawl.store.index.vocabulary import WORLD, stem, title_words
from topkcrawl.store.models import Label

MAX_CHARS = 100


def label_list(list_id: int, record: Record) -> None:
    """Call this in the transaction that saves the record."""
    Label.objects.filter(list=list_id).delete()
    Label.objects.bulk_create(Label(list_id=list_id, **label) for label in labels_of(record))


def labels_of(record: Record) -> list[Record]:
    """The fields of its rows of Label."""
    labels: dict[tuple[str, str], Record] = {}
    for facet, found in (("topic", _topics(record)), ("place", _places(record))):
        for key, name, is_offered in sorted(found, key=lambda label: label[2]):
            fields = {"facet": facet, "key": key[:MAX_CHARS], "name": name[:MAX_CHARS]}
            labels[facet, fields["key"]] = fields | {"is_offered": is_offered}
    return list(labels.values())


def town_key(area: Area) -> str:
    return f"{name_key(area.name)}-{area.id}"


def name_key(name: str) -> str:
    return "-".join(title_words(name))


def _topics(record: Record) -> Iterator[tuple[str, str, bool]]:
    """The concept's main noun, so that "vegan restaurants" are among the restaurants."""
    concept, subject = record["concept"] or "", read_concept(record).subject
    nouns = (word for word in concept.split() if [*map(stem, title_words(word))] == [subject])
    name = next(nouns, concept).strip(" ,:;.")
    if key := "-".join(map(stem, title_words(name))):
        yield key, name if name[1:] != name[1:].lower() else name.capitalize(), True


def _places(record: Record) -> Iterator[tuple[str, str, bool]]:
    location = record["location"] or ""
    settings = settings_of(record)
    for place in settings:
        yield from _with_surroundings(place)
    if not settings and not WORLD.issuperset(title_words(location)[-1:]):
        yield name_key(location), location, True


def _with_surroundings(place: Place) -> Iterator[tuple[str, str, bool]]:
    for id_ in place.ids:
        name, _, code = id_.partition("|")
        if code.isdecimal() and (town := area_by_id(int(code))):
            yield town_key(town), f"{town.name}, {town.state or town.country}", True
        else:
            shown = region_name(code) or (capwords(name) if name[2:] else name.upper())
            is_country = code.isalpha()
            yield name_key(f"{name} {code}"), shown, is_country or id_ == place.ids[0]
