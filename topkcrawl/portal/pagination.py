"""Splits a long listing into numbered pages. `_pages.html` shows their links."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest

from topkcrawl.portal.responses import Data


def paginate(request: HttpRequest, rows: Any, size: int, key: str = "page") -> tuple[Any, Data]:
    """The rows of the page that `key` in the query asks for, or of the nearest, and its links."""
    paginator = Paginator(rows, size)
    asked = request.GET.get(key, "")
    # Django would give the last page for a number below 1.
    page = paginator.get_page(asked.lstrip("0") if asked.isdecimal() else 1)

    def link(number: int) -> str:
        query = request.GET.copy()
        query[key] = str(number)
        return f"?{query.urlencode()}"

    numbers = paginator.get_elided_page_range(page.number, on_each_side=1, on_ends=1)
    return page.object_list, {
        "number": page.number,
        "last": paginator.num_pages,
        "total": paginator.count,
        "previous": link(page.number - 1) if page.has_previous() else None,
        "next": link(page.number + 1) if page.has_next() else None,
        "links": [{"number": n, "url": link(n)} if isinstance(n, int) else None for n in numbers],
    }
