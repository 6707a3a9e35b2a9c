"""Narrows a search to the sites and dates that a user chose."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from topkcrawl.records import Json
from topkcrawl.search.matching import Results, search_results
from topkcrawl.search.query import BadQuery
from topkcrawl.store.index.vocabulary import YEAR
from topkcrawl.urls import is_within, site_of, web_url

MAX_SIFTED = 1000  # the matches among which the chosen ones are sought


@dataclass(frozen=True)
class Selection:
    sites: frozenset[str] = frozenset()  # each with its subdomains; empty for all
    exclude_sites: frozenset[str] = frozenset()
    since: date | None = None

    @classmethod
    def of(
        cls, sites: Sequence[str], exclude_sites: Sequence[str], since: date | None
    ) -> "Selection":
        """Reads sites as people type them: hosts or URLs, perhaps with commas. Raises BadQuery."""
        return cls(_sites(sites), _sites(exclude_sites), since)

    def objection_to(self, record: Json) -> str | None:
        """Why the list is not among the chosen: "site", "old", or None if it is."""
        url = record["url"]
        if is_within(url, self.exclude_sites) or (self.sites and not is_within(url, self.sites)):
            return "site"
        return "old" if self.since and _is_before(record, self.since) else None

    def candidates(self, text: str, limit: int, near: Sequence[str]) -> Results:
        """Enough of the query's matches to leave `limit` once the others are taken out."""
        return search_results(text, limit if self == EVERY_LIST else MAX_SIFTED, near)

    def search(self, text: str, limit: int, near: Sequence[str] = ()) -> Results:
        hits, misses = (
            [hit for hit in found if not self.objection_to(hit.record)]
            for found in self.candidates(text, limit, near)
        )
        return Results(hits[:limit], misses)


EVERY_LIST = Selection()


def date_of(record: Json) -> str | None:
    """The day on which the page says that it was last written."""
    return max(filter(None, (record["published"], record["modified"])), default=None)


def _is_before(record: Json, since: date) -> bool:
    """An undated page goes by its title's year, and without one is not known to be old."""
    if day := date_of(record):
        return day < since.isoformat()
    years = [int(year[0]) for year in YEAR.finditer(record["time"] or "")]
    return max(years, default=since.year) < since.year


def _sites(given: Sequence[str]) -> frozenset[str]:
    sites = set()
    for text in " ".join(given).replace(",", " ").split():
        if not (url := web_url(text if "://" in text else f"https://{text}")):
            raise BadQuery(f"{text!r} is not a site, such as example.com")
        sites.add(site_of(url))
    return frozenset(sites)
