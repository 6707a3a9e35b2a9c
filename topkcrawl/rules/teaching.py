"""Turns a list that was found by its names into a rule that outlives them."""

from dataclasses import replace

from topkcrawl.extraction import Extraction, NoList
from topkcrawl.messages import counted, without_password
from topkcrawl.records import RankedList
from topkcrawl.rules.lesson import rule_from
from topkcrawl.rules.rule import Rule

NO_RULE = "only their names tell these items from the rest"


def lasting_rule(extraction: Extraction, ranked: RankedList) -> Rule | None:
    """For the page's own address. None unless, without the names, it gives the same list again."""
    assert extraction.taught
    source = extraction.source
    rule = rule_from(source.url, extraction.taught, extraction.survey)
    try:
        again = Extraction(source, replace(extraction.options, rules=(rule,))).run().items
    except NoList:
        return None
    is_same = [item.name for item in again] == [item.name for item in ranked.items]
    return replace(rule, url=rule_address(source.url)) if is_same else None


def rule_address(url: str) -> str:
    return without_password(url).replace("*", "%2A")


def remark_on(ranked: RankedList) -> str:
    first, last = ranked.items[0].name, ranked.items[-1].name
    return f"Taught with {counted(len(ranked.items), 'item')}, from “{first}” to “{last}”"
