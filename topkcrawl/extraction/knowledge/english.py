"""Looks up English words in WordNet."""

from topkcrawl.extraction.knowledge.table import shipped_table


def parts_of_speech(word: str) -> list[str]:
    """The lower-case word's tags, likeliest first, then a noun's kind ("=person"), if any."""
    return shipped_table("english").row(word)
