"""Decides whether a page is in doubt, and revises its ranking by what the judge says."""

import logging
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from time import monotonic

from topkcrawl.errors import cause
from topkcrawl.extraction.candidate_sets import CandidateSet
from topkcrawl.extraction.judge import local, remote
from topkcrawl.extraction.judge.settings import Judge
from topkcrawl.extraction.ranking.ranker import Scored
from topkcrawl.messages import printable

logger = logging.getLogger(__name__)

HOPELESS, SURE = 0.03, 0.9  # a page is in doubt if its best confidence lies between these
MAX_CHOICES = 8
PAUSE_SECONDS = 60  # after a failure, or each page would wait for a server that hangs

_paused_until: dict[Judge, float] = {}


def with_second_opinion(ranking: list[Scored], found: CandidateSet) -> list[Scored]:
    """The same candidates, best first, with the judge's confidences if it was asked."""
    judge = found.search.options.judge
    if not (judge and ranking and HOPELESS <= ranking[0].confidence < SURE):
        return ranking
    answers = list(islice(_answers(ranking), MAX_CHOICES))
    if not (confidences := _ask(judge, found, [answer[0] for answer in answers])):
        return ranking
    revised = [
        scored._replace(confidence=confidence)
        for answer, confidence in zip(answers, confidences, strict=True)
        for scored in answer
    ]
    # A candidate that the judge never saw must not overtake those that it turned down.
    least = min(confidences)
    unseen = [s._replace(confidence=min(s.confidence, least)) for s in ranking[len(revised) :]]
    return sorted(revised + unseen, key=lambda scored: -scored.confidence)


def _answers(ranking: Sequence[Scored]) -> Iterator[list[Scored]]:
    """Groups the candidates that have pooled their confidence, and so stand or fall together.

    Those are a page's several lists, or candidates that give the same names.
    """

    def pool_of(scored: Scored) -> object:
        return bool(scored.section) or (len(scored.candidate.leads), f"{scored.confidence:.6g}")

    return (list(pooled) for _, pooled in groupby(ranking, pool_of))


def _ask(judge: Judge, found: CandidateSet, choices: list[Scored]) -> list[float] | None:
    """A new confidence for each choice, or None if the judge has no opinion."""
    if monotonic() < _paused_until.get(judge, 0):
        return None
    title = found.search.announcement.title_for(None).text
    try:
        if judge.url:
            return remote.confidences(judge, title, choices, found.survey.page)
        return local.confidences(title, choices)
    # The hub's client and the tokenizer raise errors of many unrelated classes.
    except Exception as error:
        _paused_until[judge] = monotonic() + PAUSE_SECONDS
        why = printable(cause(error))
        logger.warning("TOPK_JUDGE failed, and is not asked for a minute: %s", why)
        return None
