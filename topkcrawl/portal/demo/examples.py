"""Two pages for the demo's operator to paste: a chart that keeps changing, and one to mend."""

from random import randrange
from threading import Thread
from time import sleep

from topkcrawl.portal.demo import CHANGE_SECONDS
from topkcrawl.portal.demo.sites import PAGE, Site, content
from topkcrawl.portal.guarded import demo_pages

CHART, NOTEBOOK = "/chart", "/notebook"


def publish_examples() -> str:
    """Returns the chart's address."""
    site, topic = Site({"name": "The Hungry Almanac"}), content("lists")["portland"]
    rows = content("lists")["pune"]["rows"]

    def publish(path: str, title: str, rows: list[list[str]]) -> None:
        site.list_pages[path] = PAGE.render(
            site=site, title=title, columns=topic["columns"], rows=rows
        )

    def keep_changing() -> None:
        while True:
            publish(CHART, f"The {len(rows)} most booked restaurants in Pune", rows)
            sleep(CHANGE_SECONDS)
            rows.insert(0, rows.pop(randrange(1, len(rows))))

    Thread(target=keep_changing, daemon=True).start()
    publish(NOTEBOOK, "From our notebook", topic["rows"])
    first, last = topic["rows"][0][0], topic["rows"][-1][0]
    demo_pages[site.url + CHART] = "A chart that changes while you watch."
    demo_pages[site.url + NOTEBOOK] = f"A page to mend, with “{first}” and “{last}”."
    return site.url + CHART
