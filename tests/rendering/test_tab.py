import asyncio
from types import SimpleNamespace

import pytest
from scrapy.http import HtmlResponse

from topkcrawl.config import Config
from topkcrawl.rendering import tab


def test_a_tab_does_not_wait_for_a_page_from_a_dead_browser(monkeypatch):
    """A stand-in, since a real browser dies at this very moment only now and then."""
    monkeypatch.setattr(tab, "REOPEN_SECONDS", 0)
    handler = SimpleNamespace(
        browser=SimpleNamespace(is_connected=lambda: False),
        download_request=lambda request: asyncio.Event().wait(),
    )
    render = tab.Tab(handler, None, "topkcrawl", Config()).render(
        HtmlResponse("http://localhost/"), None, None, bool
    )
    with pytest.raises(ConnectionError):
        asyncio.run(render)
