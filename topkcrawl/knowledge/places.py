"""Which phrases name a place."""

from topkcrawl.knowledge.phrases import phrase_key
from topkcrawl.knowledge.table import shipped_table


def place_kind(name: str) -> str | None:
    """continent, country, region, state, city, or spelling (a city's name in another language)."""
    row = shipped_table("places").row(phrase_key(name, singular=False))
    return row[0] if row else None
