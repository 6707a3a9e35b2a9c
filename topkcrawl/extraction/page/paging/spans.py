"""Tells runs of lines that cross a list's pages from those that keep to one."""

from topkcrawl.extraction.page.model import Line


def spans_pages(lines: list[Line]) -> bool:
    (*_, first_root), (*_, last_root) = lines[0].block.lineage(), lines[-1].block.lineage()
    return first_root is not last_root


def single_page_shares(runs: list[list[Line]]) -> list[bool]:
    """For each run, whether it is just one page's share of a run that crosses pages."""
    crossing = [set(run) for run in runs if spans_pages(run)]
    return [
        not spans_pages(run) and any(whole.issuperset(run) for whole in crossing) for run in runs
    ]
