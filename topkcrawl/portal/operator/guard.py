"""Keeps the addresses that an operator types in the browser behind the strict guard."""

from django.conf import settings

from topkcrawl.errors import BadInput
from topkcrawl.messages import without_password
from topkcrawl.network.addresses import check_typed_url
from topkcrawl.urls import typed_url

MAX_URL_CHARS = 2000
# The demo's own pages, with what each shows. They are on loopback, and they alone are let through.
demo_pages: dict[str, str] = {}


def checked_address(text: str) -> str:
    """The typed text as a web address. The guard checks it again once it has looked the name up."""
    if len(text) > MAX_URL_CHARS or not (url := typed_url(text.strip())):
        raise BadInput(f"“{text[:60]}” is not a web address such as https://example.com/best-books")
    if without_password(url) != url:
        raise BadInput("leave the user name and password out of the address")
    if url not in demo_pages:
        check_typed_url(url, settings.TOPK.allowed_networks)
    return url.partition("#")[0]


def crawl_settings(urls: list[str]) -> dict[str, str]:
    """The settings of a guarded crawl from these addresses."""
    is_demo = all(url in demo_pages for url in urls)
    allowance = {"TOPK_ALLOWED_NETWORKS": "127.0.0.1"} if is_demo else {}
    return {"PUBLIC_ADDRESSES_ONLY": "1"} | allowance
