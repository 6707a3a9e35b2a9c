"""Finds a page's list from the user's own (concept, instance) pairs."""

from topkcrawl.extraction.candidates.leads import Candidate, Lead
from topkcrawl.extraction.candidates.survey import Survey
from topkcrawl.extraction.knowledge import Instances
from topkcrawl.extraction.page.model import Region
from topkcrawl.extraction.ranking.ranker import Scored
from topkcrawl.extraction.rules.leads import as_candidate
from topkcrawl.extraction.rules.like import LIKELY, Scorer, is_cut
from topkcrawl.extraction.rules.names import text_key
from topkcrawl.extraction.rules.runs import ORIGIN, runs_holding

MIN_KNOWN = 3
MIN_KNOWN_SHARE = 0.8
MAX_UNKNOWN_SHARE = 0.2
MAX_PAIRS_OF_ENDS = 6
SURE = 0.9
OUTSIDE = Region.NAVIGATION | Region.COMMENTS


def known_list(
    instances: Instances, survey: Survey, picked: list[Candidate], score: Scorer
) -> Candidate | None:
    """The run of which nearly every item is a known instance, and which leaves few of them out."""
    names = {lead: _name_in(lead, instances) for lead in survey.traits.leads}
    known = [lead for lead, name in names.items() if name]
    if len({names[lead] for lead in known}) < MIN_KNOWN:
        return None
    runs = list(picked)
    # Whatever their markup, and only where the page first names each.
    for kind in (known, [lead for lead in known if lead.line.block.heading or lead.emphasis]):
        firsts = {names[lead]: lead for lead in reversed(kind) if not lead.line.region}
        if len(firsts) in survey.counts:
            leads = sorted(firsts.values(), key=lambda lead: lead.line.index)
            runs.append(as_candidate(leads, ORIGIN, survey))
    for ends in _ends(known, names):
        runs += [run for run in runs_holding(ends, survey, picked) if run not in picked]

    found = {run: [names.get(x) or _name_in(x, instances) for x in run.leads] for run in runs}
    counts = {run: len(set(own) - {""}) for run, own in found.items()}
    unknown = {run: own.count("") for run, own in found.items()}
    enough = max(MIN_KNOWN, MIN_KNOWN_SHARE * max(counts.values(), default=0))
    ranking = [s for s in score(runs) if counts[s.candidate] >= enough] if runs else []
    fitting = [
        scored.candidate
        for scored in ranking
        if unknown[scored.candidate] <= MAX_UNKNOWN_SHARE * len(scored.candidate.leads)
        and counts[scored.candidate] > len(scored.candidate.leads) / 2
        and not all(lead.line.region & OUTSIDE for lead in scored.candidate.leads)
        and not is_cut(scored.candidate, ranking, survey)
        and not _lacks_unknown(scored, ranking[0])
    ]

    def merit(run: Candidate) -> tuple[int, bool]:
        size = len(run.leads)
        # Pairs that lack one name must not cut it out of a list of the stated length.
        return counts[run] - unknown[run] + (size in survey.counts), size in survey.counts

    best = max(fitting, key=merit, default=None)  # of two alike, the ranker's choice
    accepted = next(
        (s.candidate for s in (score(picked) if picked else []) if s.confidence >= LIKELY), None
    )
    if best and accepted and counts[accepted] >= counts[best] and unknown[accepted] > unknown[best]:
        # Only pairs that were written for this page show that its other items do not belong.
        is_for_page = counts[best] >= MIN_KNOWN_SHARE * len(instances)
        return best if is_for_page and unknown[accepted] < counts[best] / 2 else None
    return best


def _lacks_unknown(scored: Scored, best: Scored) -> bool:
    """Whether the ranker is sure of a list that has this one's items and more in their markup."""
    leads, more = scored.candidate.leads, best.candidate.leads
    markups = {(lead.line.lead.path, lead.line.block.classes) for lead in more}
    return best.confidence >= SURE and len(markups) == 1 and set(leads) < set(more)


def _name_in(lead: Lead, instances: Instances) -> str:
    """The known instance that opens the lead, or makes up much of it."""
    line = f"{lead.text} {lead.rest}"[:200]
    for text in (line, lead.whole):
        if name := instances.opening(text):
            return name
    name = instances.longest(lead.text)
    return name if len(name) > len(lead.text) / 4 else ""


def _ends(known: list[Lead], names: dict[Lead, str]) -> list[tuple[str, ...]]:
    """The keys of the first and last known leads in each of the commonest markups."""
    by_markup: dict[tuple[str, int], list[Lead]] = {}
    for lead in known:
        by_markup.setdefault((lead.line.block.tag, lead.emphasis), []).append(lead)
    by_markup["", 0] = [lead for lead in known if not lead.line.region]
    groups = sorted(by_markup.values(), key=lambda group: -len({names[lead] for lead in group}))
    ends = (
        (text_key(group[0].whole), text_key(group[-1].whole))
        for group in groups[:MAX_PAIRS_OF_ENDS]
        if len(group) >= MIN_KNOWN
    )
    return list(dict.fromkeys(ends))
