"""docs/python.md, run against a local site. test_middleware.py runs its Scrapy settings."""

import shlex

import pytest

from tests.api.examples import blocks

SITE = "https://example.com"


def code(kind, site):
    return "".join(block.code for block in blocks() if block.kind == kind).replace(SITE, site.root)


def test_every_example_is_of_a_kind_that_is_run():
    assert {block.kind for block in blocks()} == {"python", "text", "sh", "python settings.py"}


@pytest.mark.slow
def test_the_python_examples_print_what_the_page_shows(site, run, tmp_path, towers):
    site.pages["/tallest"] = towers
    (tmp_path / "tallest.html").write_text(towers, "utf-8")
    (tmp_path / "examples.py").write_text(code("python", site), "utf-8")
    assert run("python", "examples.py").stdout == code("text", site)


@pytest.mark.slow
def test_the_commands_fill_the_store(site, run, towers):
    site.pages["/tallest"] = towers
    results = [run(*shlex.split(line)) for line in code("sh", site).splitlines()]
    assert [result.status for result in results] == [0, 0]
    assert results[-1].stderr == "Read 1 list: 1 new\n"
