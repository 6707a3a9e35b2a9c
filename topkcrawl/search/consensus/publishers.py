"""Tells who publishes a list, and whether an item is that publisher's own product."""

from functools import cache
from itertools import accumulate
from urllib.parse import urlsplit

from tldextract import TLDExtract

from topkcrawl.records import Item
from topkcrawl.store.entities.words import stems
from topkcrawl.store.index.names import is_real, read_name
from topkcrawl.store.index.vocabulary import stem
from topkcrawl.text import plain_words
from topkcrawl.urls import site_of

# What firms put around their name when the plain domain is taken, as in "getbrewa.com".
PREFIXES = ("", "get", "try", "use", "join", "go", "hello", "meet", "weare", "the")
SUFFIXES = ("", "hq", "app", "inc", "software")
MIN_LETTERS = 3
# Each of their subdomains is another publisher's, but the public suffix list lacks them.
BLOG_HOSTS = ("medium.com", "substack.com", "tumblr.com", "wordpress.com")


def publisher_of(url: str) -> str | None:
    """The registered domain: "brewa.co.uk" for "blog.brewa.co.uk". None for a saved file."""
    parts = _splitter()(urlsplit(url).hostname or "")
    if parts.suffix:
        return f"{parts.domain}.{parts.suffix}".lstrip(".")
    # An IP address, or a private network's name.
    return ".".join(site_of(url).split(".")[-2 if parts.subdomain else 0 :]) or None


def is_own(item: Item, publisher: str | None) -> bool:
    """Whether the item bears the publisher's name, as "Brewa Chat" does on brewa.com."""
    if not publisher:
        return False
    words = read_name(item.name).words
    label, domain = (_joined(text) for text in (publisher.partition(".")[0], publisher))
    maker = words[words.index("by") + 1 :] if "by" in words else ()
    for named in (words, maker):
        for length, brand in enumerate(accumulate(named), 1):
            if brand == domain:
                return True
            if len(brand) >= MIN_LETTERS and _is_domain_of(brand, label):
                # "Security Onion" is not security.org's, but "Monday CRM" is monday.com's.
                rest = set(map(stem, named[length:])) - stems("offers") - stems("generic")
                if not rest or not is_real(brand):
                    return True
    return False


def _is_domain_of(brand: str, label: str) -> bool:
    return any(label == before + brand + after for before in PREFIXES for after in SUFFIXES)


def _joined(text: str) -> str:
    return "".join(plain_words(text))


@cache
def _splitter() -> TLDExtract:
    """Uses the public suffix list that tldextract ships, so that it downloads nothing."""
    return TLDExtract(
        cache_dir=None,
        suffix_list_urls=(),
        include_psl_private_domains=True,
        extra_suffixes=BLOG_HOSTS,
    )
