"""The cheap look at a page, without parsing it, at which most pages of a wide crawl end."""

from dataclasses import replace
from functools import lru_cache

from topkcrawl.errors import NoList
from topkcrawl.extraction.models.trained import load_models
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.page.headlines import Headlines, read_headlines
from topkcrawl.extraction.page.numbering import has_rank_column
from topkcrawl.extraction.rules.rule import rule_for
from topkcrawl.extraction.title import Announcement, TitleModel, recognise, untitled
from topkcrawl.items import Source


def pass_gate(source: Source, options: Options, *, is_named: bool = False) -> Announcement | None:
    """What the page announces, or None if it is not worth reading.

    A page that the user named always passes, and one with a rule passes as a sure list. Raises
    NoList if its rule says that it has none.
    """
    rule = rule_for(source.url, options.rules)
    if rule and rule.no_list:
        raise NoList("ruled_out")
    headlines, model = read_headlines(source.html), load_models(options.models).title
    if not (rule or is_named or _recognise(headlines, model) or has_rank_column(source.html)):
        return None
    announcement = announcement_of(headlines, model)
    return replace(announcement, ranking=1.0) if rule else announcement


def announcement_of(headlines: Headlines, model: TitleModel) -> Announcement:
    """What the headlines announce, which may be nothing."""
    return _recognise(headlines, model) or untitled(headlines, model)


@lru_cache(maxsize=128)  # a list keeps its headlines as it is rendered, or gains pages
def _recognise(headlines: Headlines, model: TitleModel) -> Announcement | None:
    return recognise(headlines, model)
