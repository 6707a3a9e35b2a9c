"""Imports point one way."""

import ast

from tests.conftest import ROOT

# These run a crawl, are a part of one, or check what one will be given.
MAY_IMPORT_CRAWL = (
    "cli/crawl.py", "cli/extract.py", "cli/scheduled/", "clients/", "crawl/", "explain/fetch.py",
    "middleware.py", "portal/site_forms.py", "rendering/", "schedules/",
    "alerts/guard.py", "archives/", "explain/screenshot.py", "portal/guarded.py",
)  # fmt: skip


def importers_of(package):
    found = set()
    for path in (ROOT / "topkcrawl").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                if any(f"{prefix}{name.name}.".startswith(f"{package}.") for name in node.names):
                    found.add(path.relative_to(ROOT / "topkcrawl").as_posix())
    return found


def test_nothing_imports_the_crawl_for_a_helper():
    importers = importers_of("topkcrawl.crawl")
    assert "cli/crawl.py" in importers
    assert {path for path in importers if not path.startswith(MAY_IMPORT_CRAWL)} == set()


def test_the_store_imports_no_scrapy():
    assert {path for path in importers_of("scrapy") if path.startswith("store/")} == set()
