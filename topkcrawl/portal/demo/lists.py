"""Publishes the demo's top-k pages as they were a week ago and as they are, and stores both."""

import logging
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

from django.utils.text import slugify

from topkcrawl.errors import NoList
from topkcrawl.extraction.steps import extract_list
from topkcrawl.local.clients.models import Client, LocalList
from topkcrawl.portal.demo.sites import PAGE, Site, content
from topkcrawl.records import timestamp
from topkcrawl.store.models import StoredList
from topkcrawl.store.saving import save_record

logger = logging.getLogger(__name__)
AGES = {"before": timedelta(days=7), "now": timedelta()}


def publish_lists(clients: dict[Site, Client]) -> None:
    general, sites = Site({"name": "The Shortlist Almanac"}), {site.name: site for site in clients}
    for topic in content("lists").values():
        for plan in topic["lists"]:
            site = sites[plan["site"]] if "site" in plan else general
            try:
                stored = _publish(site, topic, plan)
            except NoList as why:
                logger.warning("The demo's page %r gave no list: %s", plan["title"], why)
                continue
            if site in clients:
                LocalList.with_former.update_or_create(
                    client=clients[site], list=stored, defaults={"is_pinned": True}
                )


def _publish(site: Site, topic: dict[str, Any], plan: dict[str, Any]) -> StoredList:
    path = f"/demo-lists/{slugify(plan['title'])}"
    # An earlier start served it on another port.
    earlier = StoredList.with_unseen.filter(site="127.0.0.1", url__endswith=path)
    moved_from = list(earlier.values_list("url", flat=True))
    for version in ["now"] if moved_from else AGES:
        was = topic["was"] if version == "before" else {}
        rows = [[was.get(cell, cell) for cell in topic["rows"][at]] for at in plan[version]]
        site.list_pages[path] = PAGE.render(
            site=site, title=plan["title"], columns=topic["columns"], rows=rows
        )
        source = replace(site.source(path), fetched_at=timestamp(datetime.now(UTC) - AGES[version]))
        stored = save_record(extract_list(source), moved_from)
    return stored
