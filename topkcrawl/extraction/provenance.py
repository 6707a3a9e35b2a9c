"""Which extractor read a record, and from which pages.

The store keeps both beside each list, to tell what a site changed from what is only read in a
new way.
"""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from hashlib import sha256
from typing import Any, NamedTuple, Self

from topkcrawl.extraction.options import Options
from topkcrawl.extraction.rules.rule import rule_for
from topkcrawl.items import Source

# Raise it in any release whose code or shipped models give another record for a page.
EXTRACTOR_VERSION = 3
UNKNOWN_EXTRACTOR = ""  # of a record that was imported, or added by a program
RULE = " rule:"
# Stores hold these fields of a Source, so a new one needs a default.
PAGE_FIELDS = ("url", "html", "rendered", "has_unread_rest", "is_turned")


class Kept(NamedTuple):
    """A list's pages as the store has them, and the version that was read from them."""

    id: str
    body: bytes
    headers: dict[str, str] | None  # see store.models.KeptPages
    record: dict[str, Any]


class Baseline(NamedTuple):
    """What today's extractor reads from a list's kept pages."""

    pages_id: str
    record: dict[str, Any]


@dataclass(frozen=True)
class Provenance:
    """What the store is told about a record. `Rereader.prepare` fills the last two fields."""

    extractor: str = UNKNOWN_EXTRACTOR  # see extractor_id
    pages: bytes = b""  # see pack_pages
    is_withheld: bool = False  # the record is a part of a list, which no output was given
    # With a main list, the records of the page's others. None if those are not known.
    others: Sequence[dict[str, Any]] | None = None
    goes_on: bool = False  # the pages show that the list has more items than were read
    baseline: Baseline | None = None

    @classmethod
    def of(
        cls,
        source: Source,
        options: Options,
        *,
        is_withheld: bool = False,
        others: Sequence[dict[str, Any]] = (),
    ) -> Self:
        return cls(extractor_id(source.url, options), pack_pages(source), is_withheld, others)


def extractor_id(url: str, options: Options, stages: Sequence[str] = ()) -> str:
    """Names all that decides how this address is read, as "2" or "2 options:1f… rule:9c…".

    `stages` are the user's own pipelines. `min_confidence` and `partial` are left out, since they
    only decide whether a list is given.
    """
    name = str(EXTRACTOR_VERSION)
    telling = replace(options, rules=(), min_confidence=Options().min_confidence, partial=False)
    if (changed := _digests(telling)) or stages:
        name += f" options:{_hash([changed, sorted(stages)])}"
    if rule := rule_for(url, options.rules):
        name += RULE + _hash({key: value for key, value in vars(rule).items() if value})
    return name


def rule_in(extractor: str) -> str:
    """The hash of the user's rule that this extractor followed, or ""."""
    return extractor.partition(RULE)[2]


def pack_pages(source: Source) -> bytes:
    """A list's pages as the extractor saw them, compressed. The same pages give the same bytes."""
    pages = [source, *source.continuations]
    fields = [{name: getattr(page, name) for name in PAGE_FIELDS} for page in pages]
    return zlib.compress(json.dumps(fields, ensure_ascii=False).encode(errors="surrogatepass"))


def unpack_pages(packed: bytes) -> Source:
    first, *later = json.loads(zlib.decompress(packed))
    return Source(**first, continuations=[Source(**page) for page in later])


@cache  # since it reads the models' and the pairs' files
def _digests(options: Options) -> dict[str, str]:
    return options.digests()


def _hash(value: Any) -> str:
    return sha256(json.dumps(value).encode()).hexdigest()[:12]
