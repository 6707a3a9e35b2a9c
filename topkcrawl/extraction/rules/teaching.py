"""Turns a list that was found by its names into a rule that outlives them."""

from dataclasses import replace

from topkcrawl.extraction.attempt import Attempt
from topkcrawl.extraction.rules.learning import rule_from
from topkcrawl.extraction.rules.rule import Rule
from topkcrawl.messages import counted, without_password
from topkcrawl.records import RankedList

NO_RULE = "only their names tell these items from the rest"


def lasting_rule(named: Attempt) -> Rule | None:
    """A rule for the page's address that gives the same list without the names, if there is one."""
    assert named.record and named.found and named.found.taught
    source = named.source
    rule = rule_from(source.url, named.found.taught, named.found.survey)
    if not (again := Attempt.on(source, replace(named.options, rules=(rule,))).record):
        return None
    is_same = [item.name for item in again.items] == [item.name for item in named.record.items]
    return replace(rule, url=rule_address(source.url)) if is_same else None


def rule_address(url: str) -> str:
    return without_password(url).replace("*", "%2A")


def remark_on(ranked: RankedList) -> str:
    first, last = ranked.items[0].name, ranked.items[-1].name
    return f"Taught with {counted(len(ranked.items), 'item')}, from “{first}” to “{last}”"
