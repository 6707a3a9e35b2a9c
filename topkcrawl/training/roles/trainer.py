"""Trains the model of roles: on every site, or without one fold's."""

from collections.abc import Sequence
from pathlib import Path

from topkcrawl.extraction.models.trained import RoleModel
from topkcrawl.items import Source
from topkcrawl.training.corpus import CorpusError, Example
from topkcrawl.training.roles.fit import fit_roles
from topkcrawl.training.roles.labels import Fact, read_role_labels, with_texts
from topkcrawl.training.roles.made_up import made_up_page
from topkcrawl.training.roles.samples import RoleSample, find_list, role_samples
from topkcrawl.training.trainer import Fold, in_parallel

MADE_UP_PAGES = 1200
MADE_UP_WEIGHT = 0.5


def train_roles(
    examples: Sequence[Example], labels: Path, seed: int, folds: Sequence[Fold] = (None,)
) -> list[RoleModel]:
    """For each fold, a model that has learned from none of its sites."""
    facts = read_role_labels(labels)
    labelled = [example for example in examples if str(example.label["id"]) in facts]
    if not labelled:
        raise CorpusError(f"{labels} names no page of the corpora")
    real = in_parallel(_real_samples, [(e, facts[str(e.label["id"])]) for e in labelled])
    seeds = [f"{seed} {n}" for n in range(MADE_UP_PAGES)]
    made_up = in_parallel(made_up_samples, [(own,) for own in seeds])
    pages = [(e.site, 1.0, own) for e, own in zip(labelled, real, strict=True)]
    pages += [(site, MADE_UP_WEIGHT, own) for site, own in zip(seeds, made_up, strict=True)]
    left_out = ({e.site for e in examples if e.fold == fold} for fold in folds)
    return [fit_roles([page for page in pages if page[0] not in sites]) for sites in left_out]


def made_up_samples(seed: str) -> list[RoleSample]:
    html, names, facts = made_up_page(seed)
    found = find_list(Source("https://example.com/", html), names)
    return role_samples(found, facts) if found else []


def _real_samples(example: Example, facts: list[Fact]) -> list[RoleSample]:
    found = find_list(example.source(), example.items)
    return role_samples(found, with_texts(facts, found[1].traits.page)) if found else []
