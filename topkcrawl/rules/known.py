"""Lets a user's own (concept, instance) pairs name a page's list."""

from topkcrawl.candidates.leads import Candidate, Lead
from topkcrawl.candidates.picker import Survey
from topkcrawl.knowledge import Instances
from topkcrawl.page.model import Region
from topkcrawl.rules.like import Scorer, is_cut
from topkcrawl.rules.names import text_key
from topkcrawl.rules.runs import runs_holding

MIN_KNOWN = 3
MIN_KNOWN_SHARE = 0.8
MAX_PAIRS_OF_ENDS = 6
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
    for ends in _ends(known, names):
        runs += [run for run in runs_holding(ends, survey, picked) if run not in picked]

    def count(run: Candidate) -> int:
        return len({_name_in(lead, instances) for lead in run.leads} - {""})

    counts = {run: count(run) for run in runs}
    enough = max(MIN_KNOWN, MIN_KNOWN_SHARE * max(counts.values(), default=0))
    ranking = [s for s in score(runs) if counts[s.candidate] >= enough] if runs else []
    fitting = [
        scored.candidate
        for scored in ranking
        if counts[scored.candidate] >= MIN_KNOWN_SHARE * len(scored.candidate.leads)
        and not all(lead.line.region & OUTSIDE for lead in scored.candidate.leads)
        and not is_cut(scored.candidate, ranking, survey)
    ]

    def merit(run: Candidate) -> tuple[bool, int]:
        return len(run.leads) in survey.counts, 2 * counts[run] - len(run.leads)

    return max(fitting, key=merit, default=None)  # of two alike, the ranker's choice


def _name_in(lead: Lead, instances: Instances) -> str:
    """The known instance that opens the lead, or makes up much of it."""
    line = f"{lead.text} {lead.rest}"[:200]
    for text in (line, lead.whole):
        if name := instances.opening(text):
            return name
    name = instances.longest(lead.text)
    return name if len(name) > len(lead.text) / 4 else ""


def _ends(known: list[Lead], names: dict[Lead, str]) -> list[tuple[str, ...]]:
    """The first and last known leads in each of the commonest markups."""
    by_markup: dict[tuple[str, int], list[Lead]] = {}
    for lead in known:
        by_markup.setdefault((lead.line.block.tag, lead.emphasis), []).append(lead)
    groups = sorted(by_markup.values(), key=lambda group: -len({names[lead] for lead in group}))
    ends = (
        (text_key(group[0].whole), text_key(group[-1].whole))
        for group in groups[:MAX_PAIRS_OF_ENDS]
        if len(group) >= MIN_KNOWN
    )
    return list(dict.fromkeys(ends))
