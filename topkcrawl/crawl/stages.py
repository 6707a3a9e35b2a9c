"""Compares a crawl's item pipelines with topkcrawl's four stages."""

import logging

from scrapy.crawler import Crawler

from topkcrawl.settings import ITEM_PIPELINES

logger = logging.getLogger(__name__)


def own_stages(crawler: Crawler) -> dict[str, int]:
    """The user's stages, each with its order."""
    used = _orders(crawler).items()
    return {stage: order for stage, order in used if not stage.startswith("topkcrawl.")}


def may_remove_candidates(crawler: Crawler) -> bool:
    """Whether a stage of the user's stands between the picker and the last of ours."""
    orders = ITEM_PIPELINES | _orders(crawler)
    _, picker, _, last = (orders[stage] for stage in ITEM_PIPELINES)
    return any(picker <= order <= last for order in own_stages(crawler).values())


def warn_of_missing_stages(crawler: Crawler) -> None:
    """Warn if `-s ITEM_PIPELINES=...` has replaced our stages, so pages are exported raw."""
    named = crawler.settings.getdict("ITEM_PIPELINES")
    if named and (missing := [stage for stage in ITEM_PIPELINES if stage not in named]):
        logger.warning("ITEM_PIPELINES lacks %s", ", ".join(missing))


def _orders(crawler: Crawler) -> dict[str, int]:
    stages = crawler.settings.getwithbase("ITEM_PIPELINES").items()
    return {str(stage): order for stage, order in stages if order is not None}
