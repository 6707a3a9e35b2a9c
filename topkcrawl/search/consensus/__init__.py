"""Merges the lists that answer a query into one ranking."""

from topkcrawl.search.consensus.table import find_consensus, merge

__all__ = ["find_consensus", "merge"]
