"""Areas by position: the one that a point lies in, and how far apart two are."""

import math
import re
from functools import cache

import numpy as np
from numpy.typing import NDArray

from topkcrawl.extraction.knowledge.areas import CITY_PEOPLE, Area, area_by_id
from topkcrawl.extraction.knowledge.table import shipped_table

EARTH_KM = 6371.0
MAX_KM = 100  # from the nearest town
PEOPLE_PER_KM2 = 6000  # GeoNames gives no borders, so a city counts as a disc this dense
ROW = re.compile(rb"#(\d+)\t[^|]*\|[^|]*\|(\d+)\|[^|]*\|([^|]+)\|([^|]+)\|")

Numbers = NDArray[np.float64]


def nearest_area(latitude: float, longitude: float) -> Area | None:
    """The largest city that the point lies in, else the nearest town."""
    if not (-90 <= latitude <= 90 and -180 <= longitude <= 180):
        return None
    towns, band = _towns(), math.degrees(MAX_KM / EARTH_KM)
    first, last = np.searchsorted(towns[2], [latitude - band, latitude + band])
    ids, people, latitudes, longitudes = towns[:, first:last]
    distances = _km(latitude, longitude, latitudes, longitudes)
    if not (distances <= MAX_KM).any() or not (nearest := area_by_id(int(ids[distances.argmin()]))):
        return None
    covering = ids[math.pi * distances**2 * PEOPLE_PER_KM2 <= people]
    cities = [
        city
        for city in (area_by_id(int(geonames_id)) for geonames_id in covering)
        # A disc ends at a border: Jersey City is no district of New York.
        if city and (city.country, city.state_code) == (nearest.country, nearest.state_code)
    ]
    return max([nearest, *cities], key=lambda area: area.population)


def cities_around(area: Area, km: float) -> list[Area]:
    """The cities within `km` of the area, largest first."""
    ids, people, latitudes, longitudes = _towns()[:, _towns()[1] >= CITY_PEOPLE]
    is_near = _km(area.latitude, area.longitude, latitudes, longitudes) <= km
    ordered = ids[is_near][np.argsort(-people[is_near], kind="stable")]
    return list(filter(None, (area_by_id(int(geonames_id)) for geonames_id in ordered)))


@cache
def populations() -> dict[int, int]:
    """Each town's population, by its GeoNames id."""
    ids, people = _towns()[:2].astype(int).tolist()
    return dict(zip(ids, people, strict=True))


def distance_km(a: Area, b: Area) -> float:
    return float(_km(a.latitude, a.longitude, np.array(b.latitude), np.array(b.longitude)))


@cache
def _towns() -> Numbers:
    """Rows of ids, populations, latitudes and longitudes, from south to north."""
    rows = ROW.finditer(shipped_table("areas").lines_starting("#"))
    towns = np.fromiter((float(cell) for row in rows for cell in row.groups()), float).reshape(
        -1, 4
    )
    return np.ascontiguousarray(towns[towns[:, 2].argsort(kind="stable")].T)


def _km(latitude: float, longitude: float, latitudes: Numbers, longitudes: Numbers) -> Numbers:
    north, east = np.radians(latitudes - latitude), np.radians(longitudes - longitude)
    narrowing = math.cos(math.radians(latitude)) * np.cos(np.radians(latitudes))
    haversine = np.sin(north / 2) ** 2 + narrowing * np.sin(east / 2) ** 2
    return np.asarray(2 * EARTH_KM * np.arcsin(np.sqrt(np.minimum(haversine, 1))))
