"""Turns a labelled page into rows for the forest that ranks candidates."""

import numpy as np

from topkcrawl.extraction.candidates.leads import Candidate, Lead
from topkcrawl.extraction.candidates.picker import candidates_in
from topkcrawl.extraction.knowledge import Knowledge
from topkcrawl.extraction.models.forest import Forest
from topkcrawl.extraction.ranking.features import describe
from topkcrawl.extraction.ranking.order import in_rank_order
from topkcrawl.extraction.ranking.several import sections_with
from topkcrawl.extraction.title import Announcement
from topkcrawl.training.corpus import Example
from topkcrawl.training.matching import LIST_OVERLAP, names_match
from topkcrawl.training.sample import Sample
from topkcrawl.training.variants import WEIGHTS, Variant, variants

MAX_OPENING_WORDS = 20


def holds_names(candidate: Candidate, names: list[str]) -> bool:
    """By the leads as they stand, so that no rule for cleaning names bears on the models."""
    leads = in_rank_order(candidate.leads, candidate)
    return len(leads) == len(names) and sum(map(_opens_with, leads, names)) >= LIST_OVERLAP * len(
        names
    )


def _opens_with(lead: Lead, name: str) -> bool:
    """A bold "Best overall:" has the name after it."""
    words = lead.text.split()
    if lead.text.endswith(":") or lead.rest.startswith(":"):
        words += lead.rest.split()[: len(name.split()) + 2]
    return names_match(" ".join(words[: MAX_OPENING_WORDS + len(name.split())]), name)


def ranker_sample(variant: Variant, member_model: Forest) -> Sample | None:
    if not (candidates := candidates_in(variant.survey, member_model)):
        return None
    instances = Knowledge.load().instances(variant.announcement.title_for(None).concept or "")
    features = describe(candidates, variant.survey, variant.announcement, instances)
    right = np.array([holds_names(candidate, variant.items) for candidate in candidates], float)
    # A contents list has the right names but not the items' content: neither right nor wrong.
    widest = features["coverage"][right == 1].max(initial=0)
    right[(right == 1) & (features["coverage"] < widest / 2)] = -1
    lists = {c for c in candidates if any(holds_names(c, names) for names in variant.more)}
    for table in (c for c, own in zip(candidates, right, strict=True) if own == 1 and c.grid):
        # A label names only the main one of several ranked tables.
        lists.update(each.candidate for each in sections_with(table, candidates, variant.survey))
    right[[candidate in lists for candidate in candidates]] = 1
    return Sample.of(features, right, WEIGHTS[variant.kind], is_real=variant.kind == "real")


def ranker_samples(
    example: Example, announcement: Announcement, member_model: Forest, seed: int
) -> list[Sample]:
    if example.label["kind"] == "partial":  # it may hold items, but its label names none
        return []
    found = (ranker_sample(v, member_model) for v in variants(example, announcement, seed))
    return list(filter(None, found))
