"""Two pages for the demo's operator to paste: a chart that keeps changing, and one to mend."""

from pathlib import Path
from random import randrange
from threading import Thread
from time import sleep

from topkcrawl.portal.demo import CHANGE_SECONDS
from topkcrawl.portal.demo.sites import PAGE, Site, Story, content
from topkcrawl.portal.operator.guard import demo_pages

CHART, NOTEBOOK = "/chart", "/notebook"


def publish_examples(data_folder: Path) -> str:
    """Serves the two pages, and returns the chart's address."""
    site, topic = _site(data_folder / "demo_port"), content("lists")["portland"]
    rows = content("lists")["pune"]["rows"]

    def keep_changing() -> None:
        title = f"The {len(rows)} most booked restaurants in Pune"
        while True:
            chart = PAGE.render(site=site, title=title, columns=topic["columns"], rows=rows)
            site.list_pages[CHART] = chart
            sleep(CHANGE_SECONDS)
            rows.insert(0, rows.pop(randrange(1, len(rows))))

    Thread(target=keep_changing, daemon=True).start()
    notes = [Story("notes", row[0], f"{row[1]} food in {row[2]}.", None) for row in topic["rows"]]
    site.list_pages[NOTEBOOK] = PAGE.render(site=site, title="From our notebook", stories=notes)
    first, last = notes[0].title, notes[-1].title
    demo_pages[site.url + CHART] = "A chart that changes while you watch."
    demo_pages[site.url + NOTEBOOK] = f"A page to mend, with “{first}” and “{last}”."
    return site.url + CHART


def _site(kept_port: Path) -> Site:
    """Starts their site, on its last port if it can, since schedules and mends hold its URLs."""
    plan = {"name": "The Hungry Almanac"}
    try:
        site = Site(plan, port=int(kept_port.read_text()))
    except (OSError, OverflowError, ValueError):
        site = Site(plan)
    kept_port.write_text(str(site.port))
    return site
