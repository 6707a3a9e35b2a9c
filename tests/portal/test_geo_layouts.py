"""Records with the fields that each publisher documents, and with those that it leaves out."""

import pytest

from tests.portal.helpers.mmdb import write_mmdb
from topkcrawl.config import Config
from topkcrawl.extraction.knowledge.areas import find_areas
from topkcrawl.portal.geo import area_of, credit
from topkcrawl.portal.geo_update import install

LITE, GEOLITE = "DBIP-City-Lite", "GeoLite2-City"
COMMERCIAL, WITH_ISP = "DBIP-Location (compat=City)", "DBIP-Location-ISP (compat=Enterprise)"
RANGES = ("192.0.2.0/24", "2001:db8::/32")
ADDRESSES = ("192.0.2.7", "::ffff:192.0.2.7", "2001:db8:1::7")


def place(name, geoname_id=None, **fields):
    return {"names": {"en": name}} | ({"geoname_id": geoname_id} if geoname_id else {}) | fields


def at(latitude, longitude, **fields):
    return {"location": {"latitude": latitude, "longitude": longitude} | fields}


def without(record, *names):
    return {name: value for name, value in record.items() if name not in names}


US = place("United States", 6252001, iso_code="US")
IN_US = {"continent": place("North America", 6255149, code="NA"), "country": US}
IN_GERMANY = {
    "continent": place("Europe", 6255148, code="EU"),
    "country": place("Germany", 2921044, iso_code="DE", is_in_european_union=True),
}


def lite(city, state, country, *point):
    """City Lite gives a city and a state by their English names alone."""
    return country | {"city": place(city), "subdivisions": [place(state)]} | at(*point)


MAINE = lite("Portland", "Maine", IN_US, 43.6591, -70.2568)
HALLE = lite("Halle (Saale)", "Saxony-Anhalt", IN_GERMANY, 51.4825, 11.9705)
DISTRICT = lite("Frankfurt am Main (Innenstadt I)", "Hesse", IN_GERMANY, 50.1109, 8.6821)
MUNICH = IN_GERMANY | {
    "city": {"geoname_id": 2867714, "names": {"de": "München", "en": "Munich", "ja": "ミュンヘン"}},
    "subdivisions": [place("Bavaria", 2951839, iso_code="BY"), place("Upper Bavaria", 2861322)],
    "postal": {"code": "80331"},
    **at(48.1374, 11.5755, time_zone="Europe/Berlin", weather_code="GMXX0087"),
}
TRAITS = {"autonomous_system_number": 64496, "connection_type": "Cable/DSL", "isp": "Example"}
TEXAS = IN_US | {
    "city": place("Paris", 4717560),
    "subdivisions": [place("Texas", 4736286, iso_code="TX")],
    "registered_country": place("France", 3017382, iso_code="FR", is_in_european_union=True),
    "postal": {"code": "75460"},
    **at(33.6609, -95.5555, accuracy_radius=20, metro_code=623, time_zone="America/Chicago"),
}
MIDDLE_OF_THE_US = at(37.751, -97.822, accuracy_radius=1000, time_zone="America/Chicago")
CASES = {
    "lite": (LITE, MAINE, "Portland, Maine"),
    "lite, a district": (LITE, DISTRICT, "Frankfurt am Main"),
    "lite, a district by name": (LITE, without(DISTRICT, "location"), "Frankfurt am Main"),
    "lite, brackets in a name": (LITE, without(HALLE, "location"), "Halle (Saale)"),
    "lite, no state": (LITE, without(MAINE, "subdivisions"), "Portland, Maine"),
    "lite, a name of many towns": (LITE, without(MAINE, "subdivisions", "location"), None),
    "lite, a blank city": (LITE, lite("", "Texas", IN_US, 31.0, -100.0), None),
    "commercial": (COMMERCIAL, MUNICH, "Munich, DE"),
    "commercial, with traits": (WITH_ISP, MUNICH | {"traits": TRAITS}, "Munich, DE"),
    "commercial, a district": (COMMERCIAL, MUNICH | {"city": place("Lehel", 1)}, "Munich, DE"),
    "commercial, no city": (COMMERCIAL, without(MUNICH, "city", "postal"), None),
    "geolite": (GEOLITE, TEXAS, "Paris, Texas"),
    "geolite, no location": (GEOLITE, without(TEXAS, "location"), "Paris, Texas"),
    "geolite, a time zone alone": (
        GEOLITE,
        TEXAS | {"city": place("Paris", 1), "location": {"time_zone": "America/Chicago"}},
        "Paris, Texas",
    ),
    "geolite, a state": (GEOLITE, without(TEXAS, "city", "postal"), None),
    "geolite, a country": (GEOLITE, IN_US | MIDDLE_OF_THE_US, None),
    "geolite, a continent": (GEOLITE, without(IN_GERMANY, "country") | at(48.69, 9.14), None),
    "geolite, registered only": (GEOLITE, {"registered_country": US} | MIDDLE_OF_THE_US, None),
    "geolite, anycast": (GEOLITE, {"registered_country": US, "traits": {"is_anycast": True}}, None),
    "geolite, a base abroad": (
        GEOLITE,
        MUNICH | {"represented_country": US | {"type": "military"}},
        "Munich, DE",
    ),
}


@pytest.mark.parametrize(("kind", "record", "town"), CASES.values(), ids=CASES)
def test_a_record_gives_its_town_or_none(tmp_path, kind, record, town):
    config = Config(geoip_path=tmp_path / "installed.mmdb")
    published = write_mmdb(tmp_path / "published.mmdb", dict.fromkeys(RANGES, record), kind)
    assert install(str(published), config.geoip_path) == kind
    assert {area_of(address, config) for address in ADDRESSES} == {town and find_areas(town)[0]}
    assert area_of("198.51.100.7", config) is area_of("3fff::7", config) is None
    assert ("MaxMind" if kind == GEOLITE else "DB-IP") in credit(config)[0]
