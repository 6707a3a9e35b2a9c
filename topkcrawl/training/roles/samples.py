"""Turns a labelled page into mentions that are right or wrong for each role."""

from typing import Any, NamedTuple

from topkcrawl.errors import NoList
from topkcrawl.extraction.candidates.leads import Candidate
from topkcrawl.extraction.candidates.survey import Survey
from topkcrawl.extraction.content.attributes.cells import read_cells
from topkcrawl.extraction.content.attributes.gathering import add_pairs, read_items
from topkcrawl.extraction.content.attributes.pairs import Pair
from topkcrawl.extraction.content.roles.finding import FINDERS
from topkcrawl.extraction.content.roles.points import point_mentions
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.parsed import ParsedSource
from topkcrawl.extraction.ranking.order import in_rank_order
from topkcrawl.extraction.steps import pick_candidates, recognise_title
from topkcrawl.items import Source, Title
from topkcrawl.training.matching import name_is_clean
from topkcrawl.training.ranker_samples import holds_names
from topkcrawl.training.roles.labels import POINTS, Fact

MAX_UNLABELLED = 6

FoundList = tuple[Candidate, Survey, Title]


class RoleSample(NamedTuple):
    role: str
    features: list[str]
    is_right: bool


def find_list(source: Source, names: list[str]) -> FoundList | None:
    """The likeliest candidate that has these names, whether or not the ranker puts it first."""
    try:
        found = pick_candidates(recognise_title(ParsedSource(source), Options(is_thorough=True)))
    except NoList:
        return None
    ranking = found.score([own for own in found.candidates if holds_names(own, names)])
    title = found.search.announcement.title_of_list(len(names))
    return (ranking[0].candidate, found.survey, title) if ranking else None


def role_samples(found: FoundList, facts: list[Fact]) -> list[RoleSample]:
    candidate, survey, title = found
    items = read_items(candidate, survey, title)
    order = in_rank_order(list(range(len(items))), candidate)
    labelled = {order[fact["rank"] - 1]: fact for fact in facts if 0 < fact["rank"] <= len(order)}
    # What the labelled items lack is seldom in the others, unless it may stand in a sentence.
    absent = {
        role: None for role in ("rating", *POINTS) if all(f.get(role, 1) is None for f in facts)
    }
    labelled = dict.fromkeys(range(min(len(items), MAX_UNLABELLED)), absent) | labelled
    mentions = dict.fromkeys(POINTS, point_mentions(dict(enumerate(items)), title))
    add_pairs(items, [[] for _ in items], survey.traits.page, title)
    mentions |= {role: find(dict(enumerate(items)), title) for role, find in FINDERS.items()}
    return [
        RoleSample(role, features, _is_right(role, pair, labelled[at][role], title))
        for role, own in mentions.items()
        for at, pair, _, features in own
        if role in labelled.get(at, ())
    ]


def _is_right(role: str, pair: Pair, wanted: Any, title: Title) -> bool:
    if wanted is None:
        return False
    if role == "award":
        return name_is_clean(pair.text, wanted)
    if role in POINTS:
        return any(
            line.text.rstrip(".").endswith(text.rstrip("."))
            for line in pair.lines
            for text in wanted
        )
    return read_cells({0: pair}, title.language)[1][0].value in wanted
