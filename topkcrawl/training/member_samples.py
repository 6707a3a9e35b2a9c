"""Turns a labelled page into rows for the forest that tells items from strangers."""

import numpy as np

from topkcrawl.extraction.candidates.members import Members
from topkcrawl.extraction.title import Announcement
from topkcrawl.training.corpus import Example
from topkcrawl.training.sample import Sample
from topkcrawl.training.variants import LONGEST_ALIGNED, WEIGHTS, matched_leads, variants

# These differ from another variant in their title alone, or have no list.
UNINSTRUCTIVE = ("uncounted", "miscounted", "bare", "emptied", "part", "unannounced")


def member_samples(example: Example, announcement: Announcement, seed: int) -> list[Sample]:
    """For each cluster that holds the list: which of its members are the items."""
    if not 2 <= len(example.items) <= LONGEST_ALIGNED:
        return []
    samples = []
    for variant in variants(example, announcement, seed):
        if variant.more or variant.kind in UNINSTRUCTIVE:
            continue
        orders = (variant.items, variant.items[::-1])
        held = [
            (group, matched)
            for group in variant.survey.groups
            if len(matched := max((matched_leads(group, items) for items in orders), key=len))
            >= max(0.85 * len(variant.items), 2)
        ]
        if held:
            members = Members([group.leads for group, _ in held], variant.survey.traits)
            right = [np.isin(np.arange(len(group.leads)), matched) for group, matched in held]
            weight = WEIGHTS[variant.kind] / len(held) ** 0.5
            samples.append(Sample.of(members.in_context(), np.concatenate(right) * 1.0, weight))
    return samples
