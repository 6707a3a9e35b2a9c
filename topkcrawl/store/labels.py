"""Labels each list with the topics and places under which it is browsed."""

from collections.abc import Iterator, Sequence
from string import capwords

from topkcrawl.extraction.knowledge.areas import Area, area_by_id, region_name
from topkcrawl.extraction.knowledge.places import Place
from topkcrawl.records import RankedList
from topkcrawl.store.entities.topics import read_concept
from topkcrawl.store.index.terms import places_of
from topkcrawl.store.index.vocabulary import WORLD, stem, title_words
from topkcrawl.store.models import Label, StoredList

MAX_CHARS = 100


def label_lists(lists: Sequence[StoredList]) -> None:
    """Replaces the lists' labels by those of their current versions."""
    Label.objects.filter(list__in=lists).delete()
    labels: dict[tuple[int, str, str], Label] = {}
    for stored in lists:
        record = stored.record
        for facet, found in (("topic", _topics(record)), ("place", _places(record))):
            # Of two labels with one key, the one that is offered stays.
            for key, name, is_offered in sorted(found, key=lambda label: label[2]):
                label = Label(None, stored.pk, facet, key[:MAX_CHARS], name[:MAX_CHARS], is_offered)
                labels[stored.pk, facet, label.key] = label
    Label.objects.bulk_create(labels.values())


def town_key(area: Area) -> str:
    return f"{name_key(area.name)}-{area.id}"


def name_key(name: str) -> str:
    return "-".join(title_words(name))


def _topics(record: RankedList) -> Iterator[tuple[str, str, bool]]:
    """The concept's main noun, so that "vegan restaurants" are among the restaurants."""
    concept, subject = record.concept or "", read_concept(record).subject
    nouns = (word for word in concept.split() if [*map(stem, title_words(word))] == [subject])
    name = next(nouns, concept).strip(" ,:;.")
    if key := "-".join(map(stem, title_words(name))):
        yield key, name if name[1:] != name[1:].lower() else name.capitalize(), True


def _places(record: RankedList) -> Iterator[tuple[str, str, bool]]:
    location = record.location or ""
    places = places_of(record)
    for place in places:
        yield from _with_surroundings(place)
    if not places and not WORLD.issuperset(title_words(location)[-1:]):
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
