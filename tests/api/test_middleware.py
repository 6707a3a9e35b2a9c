"""ListMiddleware, in a Scrapy project that is not ours."""

import json

import pytest

from tests.docs.examples import blocks
from tests.mockserver import Reply
from tests.mockserver.pages import CITIES, list_page, plain_page

SPIDER = """
import json, scrapy

class Titles(scrapy.Spider):
    name = "titles"

    async def start(self):
        for path in ("/cities", "/contact", "/picture", "/opted-out"):
            yield scrapy.Request(self.root + path, meta={"dont_extract_list": "out" in path})

    def parse(self, response):
        yield {"page": response.url.removeprefix(self.root)}

    def closed(self, reason):
        from twisted.internet import reactor
        counts = {k: v for k, v in self.crawler.stats.get_stats().items() if "topk" in k}
        print(json.dumps([type(reactor).__name__, self.settings["USER_AGENT"], counts]))

class Stamp:
    def process_item(self, item):
        item["stamped"] = True
        return item
"""
SETTINGS = """
SPIDER_MODULES = ["shop.titles"]
ITEM_PIPELINES = {"shop.titles.Stamp": 1}
USER_AGENT = "shop"
TELNETCONSOLE_ENABLED = REMOTE_CONTROL_ENABLED = False
TOPK_OF_THEIR_OWN = 1
LOG_LEVEL = "WARNING"
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "reactor", ["asyncioreactor.AsyncioSelectorReactor", "selectreactor.SelectReactor"]
)
def test_the_documented_settings_add_lists_and_change_nothing_else(site, run, tmp_path, reactor):
    site.pages = {"/cities": list_page(), "/opted-out": list_page(), "/contact": plain_page()}
    site.pages["/picture"] = Reply(b"\x89PNG", "image/png")
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = shop.settings\n")
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop/__init__.py").touch()
    (tmp_path / "shop/titles.py").write_text(SPIDER)
    (documented,) = blocks("docs/guide/python.md", "python settings.py")
    (tmp_path / "shop/settings.py").write_text(
        f"{SETTINGS}{documented}FEEDS['all.json'] = {{'format': 'json'}}\n"
        f"TWISTED_REACTOR = 'twisted.internet.{reactor}'\n"
    )
    result = run("scrapy", "crawl", "titles", "-a", f"root={site.root}")
    assert (result.status, result.stderr) == (0, "")
    skipped = {"topk/skipped/no_list_title": 1, "topk/skipped/not_a_page": 1}
    counts = {"topk/pages": 3, "topk/lists": 1} | skipped
    assert result.printed == [[reactor.partition(".")[2], "shop", counts]]
    found = json.loads((tmp_path / "lists.jsonl").read_text())
    assert [item["name"] for item in found["items"]] == CITIES
    everything = json.loads((tmp_path / "all.json").read_text())
    own = sorted((item for item in everything if item != found), key=str)
    assert own == [{"page": path, "stamped": True} for path in sorted(site.pages)]
    assert sorted(seen.path for seen in site.requests) == sorted(site.pages)
