"""Instances of concepts, for the P-score, and the names of places."""

from topkcrawl.knowledge.instances import Instances
from topkcrawl.knowledge.is_a import Knowledge
from topkcrawl.knowledge.places import place_kind

__all__ = ["Instances", "Knowledge", "place_kind"]
