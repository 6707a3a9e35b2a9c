"""The fixtures, and the questions that are put alike to the release and to today's code."""

import csv
import io
import json
import re
from operator import itemgetter
from pathlib import Path

import pytest

from tests.portal.helpers.running import Person
from tests.release.sites import MERGED

FIXTURES = Path(__file__).parent / "fixtures"
FIRST, SECOND = RELEASES = ("17f138f", "1c141be")  # the commits, which name the fixtures' folders
# For tests that start processes: `make test` has time for the latest release alone.
OLDER_ARE_SLOW = [pytest.param(FIRST, marks=pytest.mark.slow), SECOND]
FOLDER = "/srv/topkcrawl"  # stands for the folder in which the release ran
PORTAL = "http://portal.test"  # and for its portal's address
MEMBER, OPERATOR, PASSWORD = "zoë", "józsef", "crème brûlée für ₹9"
QUICK = ["-s", "DOWNLOAD_DELAY=0", "-s", "AUTOTHROTTLE_ENABLED=0"]

COMMANDS = {
    "export": ["export"],
    "history": ["export", "--history"],
    "changes": ["changes", "--json"],
    "search": ["search", "Café Goodluck", "--json"],
    "consensus": ["search", "top 3 cafes in Pune", "--consensus", "--json"],
    "clients": ["client", "list", "--json"],
    "entries": ["client", "entries", "--json", "--all"],
    "schedules": ["schedule", "list", "--json"],
    "item": ["item", "Cafe Good Luck", "--json"],
    "aliased item": ["item", "The Dosa House", "--json"],
    "item's changes": ["changes", "--item", "Cafe Good Luck", "--json"],
    "clients' changes": ["client", "changes", "--json"],
    "alerts": ["alert", "list", "--json"],
}
BY_THE_CLOCK = {"age_seconds", "next_run", "next_poll"}
# The keys of the portal's JSON that CHANGELOG.md tells users to replace, by a pattern of the path.
REMOVED_KEYS = {
    r"/(entries|clients/\d+|operator/hidden)\.json": ("previous_page", "next_page"),
    r"/lists/\d+\.json": ("history", "changes"),
    r"/following\.json": ("changes", "entries"),
    r"/operator\.json": ("hidden",),
}


def load(release, name):
    return json.loads((FIXTURES / release / name).read_bytes())


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def csv_rows(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def answer(name, printed):
    """What a command printed, less the lists that a release got wrong."""
    rows = csv_rows(printed) if name == "history" else json_lines(printed)
    return [
        row for row in rows if not str(row.get("list_url") or row.get("url")).startswith(MERGED)
    ]


def submit(person, path, **fields):
    """Posts a form, which must be accepted."""
    person.get("/login")
    fields["csrfmiddlewaretoken"] = person.session.cookies["csrftoken"]
    response = person.session.post(person.root + path, fields, allow_redirects=False, timeout=30)
    assert response.is_redirect, (path, response.text)
    assert "next=" not in response.headers["Location"], path


def logged_in(root, name, place="Pune"):
    person = Person(root)
    submit(person, "/login", username=name, password=PASSWORD)
    submit(person, "/area", place=place)
    return person


def portal_json(person, path):
    response = person.get(path)
    assert response.status_code == 200, path
    return json.loads(response.text.replace(person.root, PORTAL))


def without_removed_keys(path, released):
    removed = next((keys for route, keys in REMOVED_KEYS.items() if re.match(route, path)), ())
    return {key: value for key, value in released.items() if key not in removed}


def assert_holds(now, released, where="$"):
    """All that the release gave is there, with the same values. Objects may have gained keys."""
    if isinstance(released, dict):
        assert isinstance(now, dict), where
        for key, value in released.items():
            assert key in now, f"{where}.{key} is gone"
            if key not in BY_THE_CLOCK:
                assert_holds(now[key], value, f"{where}.{key}")
    elif isinstance(released, list):
        assert isinstance(now, list) and len(now) == len(released), f"{where}: {now}"
        if where.endswith(".lines"):  # of an update, which now puts arrivals and exits first
            now, released = (sorted(own, key=itemgetter("kind")) for own in (now, released))
        for at, pair in enumerate(zip(now, released, strict=True)):
            assert_holds(*pair, f"{where}[{at}]")
    else:
        assert now == released, f"{where} was {released!r} and is {now!r}"


def names_by_url(records):
    return sorted((record["url"], [item["name"] for item in record["items"]]) for record in records)
