"""The four steps from a page to its record. Each returns a frozen value, or raises NoList.

The crawl, the bots, the commands and `topkcrawl.extract()` all run these.
"""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import date
from pathlib import Path

from topkcrawl.errors import NoList
from topkcrawl.extraction.candidate_sets import SOURCES, CandidateSet, Search
from topkcrawl.extraction.candidates.leads import Candidate
from topkcrawl.extraction.choice import Choice
from topkcrawl.extraction.content.table import build_table
from topkcrawl.extraction.dates.published import page_dates
from topkcrawl.extraction.gate import announcement_of
from topkcrawl.extraction.judge.opinion import with_second_opinion
from topkcrawl.extraction.models.trained import load_models, load_role_model
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.page.headlines import Headlines
from topkcrawl.extraction.page.limits import PageTooLarge
from topkcrawl.extraction.page.obstacles import obstacle_in, own_headlines
from topkcrawl.extraction.parsed import ParsedSource
from topkcrawl.extraction.ranking.headings import groups_of
from topkcrawl.extraction.ranking.order import in_rank_order, order_of
from topkcrawl.extraction.ranking.ranker import Scored
from topkcrawl.extraction.ranking.several import with_sections_first
from topkcrawl.extraction.rules.names import Unmatched
from topkcrawl.extraction.rules.rule import rule_for
from topkcrawl.extraction.title import Announcement, read_title
from topkcrawl.items import Source
from topkcrawl.records import RankedList
from topkcrawl.urls import list_id, list_ids

KNOWN_CONFIDENCE = 0.9  # of a list that the user's pairs point out


@contextmanager
def _without_collector() -> Iterator[None]:
    """Pauses the cycle collector: a page makes many objects and no cycles."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collector()
def extract_lists(source: Source, options: Options) -> list[RankedList]:
    """Runs all four steps, and gives the page's lists with the main one first."""
    found = pick_candidates(recognise_title(ParsedSource(source), options))
    return list(map(extract_content, choose_lists(found, rank_candidates(found))))


@_without_collector()
def extract_list(source: Source, options: Options | None = None) -> RankedList:
    """Runs all four steps, and gives the page's main list."""
    found = pick_candidates(recognise_title(ParsedSource(source), options or Options()))
    return extract_content(Choice(found, rank_candidates(found)[0]).checked())


def recognise_title(parsed: ParsedSource, options: Options) -> Search:
    """Step 1: reads what the headlines announce."""
    rule = rule_for(parsed.source.url, options.rules)
    if rule and rule.no_list:
        raise NoList("ruled_out")
    headlines = parsed.headlines
    announcement = announcement_of(headlines, load_models(options.models).title)
    if not rule:
        _refuse_error_page(headlines, announcement)
    return Search(parsed, announcement, options, rule)


def pick_candidates(search: Search) -> CandidateSet:
    """Step 2: finds the runs of similar items that could be the list."""
    if not search.is_worth_parsing():
        raise NoList("no_list_title")
    found: list[CandidateSet] = []
    try:
        for source in SOURCES:
            if better := source(search, found):
                found.append(better)
    except PageTooLarge as refusal:
        raise NoList(refusal.reason) from refusal
    except Unmatched as unmatched:
        assert search.rule
        if search.rule.like or not search.rule.is_pattern:
            raise NoList("rule_unmatched", str(unmatched)) from None
        # A pattern may cover other kinds of page, which are read as if it did not.
        return pick_candidates(recognise_title(search.parsed, replace(search.options, rules=())))
    if not (found and found[-1].candidates):
        raise NoList("no_candidates" if search.announcement.is_titled else "no_list_title")
    return found[-1]


def rank_candidates(
    found: CandidateSet, kept: Sequence[Candidate] | None = None
) -> tuple[Scored, ...]:
    """Step 3: scores the candidates, or those that a user's stage kept. Best first."""
    ranking = found.score(found.candidates if kept is None else kept)
    if ranking and not found.taught and found.search.options.ranker != "plain":
        return tuple(with_second_opinion(with_sections_first(ranking, found.survey), found))
    least = 1.0 if found.search.rule else KNOWN_CONFIDENCE
    taught = [s for s in ranking if s.candidate is found.taught]
    first = [
        s._replace(confidence=max(s.confidence, least), section=found.taught_section)
        for s in taught
    ]
    return (*first, *(s for s in ranking if s.candidate is not found.taught))


def choose_lists(found: CandidateSet, ranking: Sequence[Scored]) -> tuple[Choice, ...]:
    """The lists to give, the main one first. Raises NoList if that one is not accepted."""
    choices = [Choice(found, ranking[0]).checked()]
    several = [scored for scored in ranking if scored.section] if ranking[0].section else []
    ids = list_ids(found.search.parsed.source.url, [scored.section for scored in several])
    for scored, own_id in zip(several[1:], ids[1:], strict=True):
        with suppress(NoList):
            choices.append(Choice(found, scored, own_id).checked())
    return tuple(choices)


def extract_content(choice: Choice) -> RankedList:
    """Step 4: turns the chosen candidate into a record, with its table of attributes."""
    best, title, search = choice.scored, choice.title, choice.found.search
    source, options = search.parsed.source, search.options
    roles = load_role_model(options.models if isinstance(options.models, Path) else None)
    schema, items = build_table(best.candidate, choice.found.survey, title, roles, options.currency)
    groups = in_rank_order(groups_of(best.candidate, choice.found.survey.traits), best.candidate)
    for item, group in zip(items, groups, strict=True):
        item.group = group
    fetched = date.fromisoformat(source.fetched_at[:10])
    published, modified = page_dates(search.parsed.document, fetched, title.language)
    return RankedList(
        id=choice.id or list_id(source.url),
        url=source.url,
        fetched_at=source.fetched_at,
        title=title.text,
        language=title.language,
        k=title.k,
        concept=title.concept,
        criterion=title.criterion,
        time=title.time,
        location=title.location,
        order=order_of(best.candidate),
        confidence=round(best.confidence, 3),
        scores={"p": round(best.p, 3), "v": round(best.v, 3)},
        rendered=source.rendered,
        complete=choice.is_complete(),
        published=published,
        modified=modified,
        section=best.section,
        main=choice.is_main,
        schema=schema,
        items=items,
    )


def _refuse_error_page(headlines: Headlines, announcement: Announcement) -> None:
    telling = (text for text in own_headlines(headlines) if obstacle_in([text]))
    # "The 10 best 404 pages" is no error page.
    if any(not read_title(text).announces_list for text in telling):
        raise NoList("error_page" if announcement.is_titled else "no_list_title")
