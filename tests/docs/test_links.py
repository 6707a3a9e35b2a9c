"""The manual's relative links, their anchors, and the project's files that it names."""

import re
from collections import Counter
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt
from parsel import Selector

from tests.helpers import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
PROJECT_PATH = re.compile(
    r"(?<![\w/.-])(?:topkcrawl|spiders|pipelines|tests|scripts|benchmarks)/[\w/.-]*[\w/]"
)
DOC_PATH = re.compile(r"\bdocs/[\w/-]+\.md")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@cache
def rendered(page):
    return Selector(MarkdownIt().enable("table").render(page.read_text("utf-8")))


def anchors(page):
    """As GitHub makes them: no punctuation, hyphens for spaces, and repeats numbered."""
    seen = Counter()
    for heading in rendered(page).css("h1, h2, h3, h4, h5, h6").xpath("string()").getall():
        slug = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        yield f"{slug}-{seen[slug]}" if seen[slug] else slug
        seen[slug] += 1


def broken_links(page):
    for link in rendered(page).xpath("//a/@href | //img/@src").getall():
        url = urlsplit(link)
        if url.scheme or url.netloc:
            continue
        target = page.parent / unquote(url.path) if url.path else page
        has_anchor = url.fragment and target.suffix == ".md"
        if not target.exists() or (has_anchor and unquote(url.fragment) not in anchors(target)):
            yield link


@each_page
def test_links_and_anchors_resolve(page):
    assert list(broken_links(page)) == []


@each_page
def test_the_files_that_a_page_names_exist(page):
    code = "\n".join(rendered(page).css("code::text").getall())
    # A map of the code may name a path from inside the package.
    bases = (ROOT, ROOT / "topkcrawl")
    named = PROJECT_PATH.findall(code)
    assert [path for path in named if not any((base / path).exists() for base in bases)] == []


def test_the_pages_that_the_code_names_exist():
    sources = [
        path for top in ("topkcrawl", "spiders", "pipelines") for path in (ROOT / top).rglob("*.py")
    ]
    named = {name for path in sources for name in DOC_PATH.findall(path.read_text("utf-8"))}
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_the_contents_link_to_every_page():
    contents = ROOT / "docs/README.md"
    links = rendered(contents).xpath("//a/@href").getall()
    linked = {contents.parent / urlsplit(link).path for link in links}
    assert set(ROOT.glob("docs/*/*.md")) - linked == set()


def test_broken_links_are_noticed(tmp_path):
    (tmp_path / "b.md").write_text("# `robots.txt`\n# Café\n# Café\n```\n# comment\n```", "utf-8")
    (tmp_path / "a.md").write_text(
        "# Top\n[a](#top) [a](b.md#robotstxt) [a](b.md#café-1) [a](https://example.com/#gone)\n"
        "[a](#gone) [a](b.md#comment) [a](gone.md) ![a](gone.png)",
        "utf-8",
    )
    broken = ["#gone", "b.md#comment", "gone.md", "gone.png"]
    assert list(broken_links(tmp_path / "a.md")) == broken
