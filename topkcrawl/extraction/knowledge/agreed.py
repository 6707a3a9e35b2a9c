"""Finds the (concept, instance) pairs on which lists from several sites agree."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from topkcrawl.text import phrase_key

MIN_SITES = 2
MAX_NAME_WORDS = 15


def agreed_pairs(
    lists: Iterable[tuple[str, dict[str, Any]]], min_sites: int = MIN_SITES
) -> list[tuple[str, str]]:
    """The pairs that `min_sites` of the (site, record) lists share, in their commonest spelling."""
    # "Budget laptops" and "gaming laptops" agree on "laptops", the longest ending that they share.
    sites: dict[tuple[str, str], set[str]] = defaultdict(set)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for site, record in lists:
        words = (record.get("concept") or "").lower().split()
        endings = {phrase_key(text): text for text in _endings(words)}
        names = {phrase_key(item["name"]): item["name"] for item in record["items"]}
        for key, text in (*endings.items(), *names.items()):
            spellings[key][text] += 1
        for name in names:
            if 0 < len(name.split()) <= MAX_NAME_WORDS:
                for concept in filter(None, endings):
                    sites[concept, name].add(site)
    agreed = {pair for pair, voters in sites.items() if len(voters) >= min_sites}
    # A longer concept with the same voters says all that its ending does.
    implied = {
        (ending, name)
        for concept, name in agreed
        for ending in _endings(concept.split()[1:])
        if sites.get((ending, name)) == sites[concept, name]
    }

    def usual(key: str) -> str:
        return min(spellings[key], key=lambda text: (-spellings[key][text], text))

    return [(usual(concept), usual(name)) for concept, name in sorted(agreed - implied)]


def _endings(words: list[str]) -> list[str]:
    return [" ".join(words[start:]) for start in range(len(words))]
