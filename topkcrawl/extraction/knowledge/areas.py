"""The towns and cities that a client or a visitor can belong to, by name or GeoNames id."""

import re
from dataclasses import dataclass

from topkcrawl.extraction.knowledge.places import leading_place
from topkcrawl.extraction.knowledge.table import shipped_table
from topkcrawl.text import plain_words

ALIAS = "~"  # before the id of an area for which this is another name
CITY_PEOPLE = 15_000  # a smaller town does not make a city's name ambiguous
MAX_NAME_CHARS = 200
SHORT_FORMS = {"st": "saint", "saint": "st", "ft": "fort", "mt": "mount"}


@dataclass(frozen=True)
class Area:
    id: int
    name: str
    state: str | None  # its name, where that is known
    state_code: str
    country: str
    country_code: str
    latitude: float
    longitude: float
    population: int
    timezone: str

    @property
    def label(self) -> str:
        return ", ".join(filter(None, [self.name, self.state, self.country]))


def area_by_id(geonames_id: int) -> Area | None:
    table = shipped_table("areas")
    if not (row := table.row(f"#{geonames_id}")):
        return None
    country, state, people, timezone, latitude, longitude, name = row[0].split("|", 6)
    return Area(
        id=geonames_id,
        name=name,
        state=region_name(f"{country}.{state}"),
        state_code=state,
        country=table.row(f"@{country}")[0],
        country_code=country,
        latitude=float(latitude),
        longitude=float(longitude),
        population=int(people),
        timezone=timezone,
    )


def region_name(code: str) -> str | None:
    """The name of a country or a state, from a code such as "US" or "US.OR"."""
    return next(iter(shipped_table("areas").row(f"@{code}")), None)


def find_areas(text: str) -> list[Area]:
    """What "Paris", "Paris, Texas", "paris fr" or an id may mean, largest first."""
    if len(text) > MAX_NAME_CHARS:
        return []
    if re.fullmatch(r"\s*\d+\s*", text):
        return list(filter(None, [area_by_id(int(text))]))
    words = plain_words(text)
    for length in range(len(words), 0, -1):
        named, aliased = (
            [area for area in namesakes if lies_in(area, words[length:])]
            for namesakes in _areas_named(words[:length])
        )
        # Another name counts only for a larger place: "Roma" is Rome, but "Paris" is no nickname.
        largest = max((area.population for area in named), default=0)
        found = {*named, *(area for area in aliased if area.population > largest)}
        if found:
            cities = [area for area in found if area.population >= CITY_PEOPLE]
            return sorted(cities or found, key=lambda area: (-area.population, area.id))
    return []


def _areas_named(words: list[str]) -> tuple[list[Area], list[Area]]:
    """The areas of this name, and those for which it is another name."""
    spellings = {
        " ".join([first, *words[1:]]) for first in (words[0], SHORT_FORMS.get(words[0], words[0]))
    }
    named: list[Area] = []
    aliased: list[Area] = []
    for spelling in spellings:
        for cell in shipped_table("areas").row(spelling):
            if area := area_by_id(int(cell.removeprefix(ALIAS))):
                (aliased if cell.startswith(ALIAS) else named).append(area)
    return named, aliased


def lies_in(area: Area, words: list[str]) -> bool:
    """Whether the words name nothing but the area's state and country."""
    if not words:
        return True
    codes = (area.country_code, f"{area.country_code}.{area.state_code}")
    length, places = leading_place(words)
    is_around = any(place.ids[0].partition("|")[2] in codes for place in places)
    if is_around and lies_in(area, words[length:]):
        return True
    names = map(plain_words, (area.country_code, area.state_code, area.country, area.state or ""))
    return any(
        name and words[: len(name)] == name and lies_in(area, words[len(name) :]) for name in names
    )
