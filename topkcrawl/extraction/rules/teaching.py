"""Turns a list that the user named or picked into a rule that outlives its items."""

from dataclasses import replace

from topkcrawl.extraction.attempt import Attempt
from topkcrawl.extraction.guesses import Guess, pick_guess
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.rules.learning import rule_from
from topkcrawl.extraction.rules.rule import Rule
from topkcrawl.items import Source
from topkcrawl.messages import counted, without_password
from topkcrawl.records import RankedList

NO_RULE = "only their names tell these items from the rest"


def wanted_list(source: Source, options: Options, pick: int | None) -> Guess:
    """The guess of that number, or else the list that the options' names select. Raises NoList."""
    if pick:
        return pick_guess(source, options, pick)
    attempt = Attempt.on(source, options)
    if attempt.refusal:
        raise attempt.refusal
    assert attempt.accepted and attempt.record
    return Guess(attempt.accepted, attempt.record)


def lasting_rule(wanted: Guess) -> Rule | None:
    """A rule for the page's address that gives the same list without the names, if there is one."""
    found = wanted.choice.found
    source = found.search.parsed.source
    rule = rule_from(source.url, wanted.choice.scored.candidate, found.survey)
    if not (again := Attempt.on(source, replace(found.search.options, rules=(rule,))).record):
        return None
    is_same = [item.name for item in again.items] == [item.name for item in wanted.record.items]
    return replace(rule, url=rule_address(source.url)) if is_same else None


def rule_address(url: str) -> str:
    return without_password(url).replace("*", "%2A")


def remark_on(ranked: RankedList) -> str:
    first, last = ranked.items[0].name, ranked.items[-1].name
    return f"Taught with {counted(len(ranked.items), 'item')}, from “{first}” to “{last}”"
