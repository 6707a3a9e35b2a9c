import subprocess
import sys
from pathlib import Path

import pytest

import topkcrawl

HEAVY = {"scrapy", "twisted", "django", "pydantic", "tldextract", "playwright", "dateparser"}


def modules_after(statement):
    program = f"{statement}; import sys; print(*sys.modules)"
    return subprocess.check_output([sys.executable, "-c", program], text=True).split()


def test_the_settings_load_only_a_handful_of_modules():
    loaded = modules_after("import topkcrawl.config")
    assert len([name for name in loaded if name.startswith("topkcrawl")]) <= 6
    assert not {"lxml", "numpy", "psutil", "scrapy", "w3lib"} & set(loaded)


def test_the_python_interface_loads_neither_scrapy_nor_django():
    assert not {"django", "scrapy", "twisted"} & set(modules_after("from topkcrawl import *"))


def test_a_saved_page_is_read_without_what_crawls_and_stores_need():
    page = Path(__file__).parents[1] / "docs/practice/site/kettles.html"
    loaded = modules_after(f"from topkcrawl.cli import main; main(['extract', {str(page)!r}])")
    assert "topkcrawl.extraction.content.table" in loaded
    assert not HEAVY & set(loaded)


def test_a_worker_loads_no_more_than_it_reads_pages_with():
    assert not HEAVY & set(modules_after("import topkcrawl.crawl.workers.steps"))


def test_the_public_names_are_listed():
    assert {"extract", "fetch", "RankedList"} <= set(dir(topkcrawl))
    with pytest.raises(AttributeError, match="fetchh"):
        topkcrawl.fetchh  # noqa: B018
