"""Instances of concepts, for the P-score, and the names of places."""

from topkcrawl.extraction.knowledge.instances import Instances
from topkcrawl.extraction.knowledge.is_a import Knowledge
from topkcrawl.extraction.knowledge.places import place_kind

__all__ = ["Instances", "Knowledge", "place_kind"]
