"""Reads a labelled corpus: labels.jsonl, and a page for each label under pages/."""

import gzip
import json
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from w3lib.encoding import html_to_unicode

from topkcrawl.errors import cause
from topkcrawl.items import Source

WITH_SECTIONS = ("several", "grouped")
KINDS = ("topk", "open", "partial", "none", *WITH_SECTIONS)
FOLDS = 5
STYLE = re.compile(r"<style\b[^<]*", re.IGNORECASE)
# Fonts come from other sites, and change no layout that we read.
STYLESHEET_LINK = re.compile(r"<link\b(?![^<>]*font)[^<>]*rel=.?stylesheet", re.IGNORECASE)
MIN_STYLE_CHARS = 5000
Label = dict[str, Any]


class CorpusError(ValueError):
    """The corpus cannot be used; the message says where and why."""


@dataclass(frozen=True)
class Example:
    label: Label
    path: Path
    rendered_html: str | None = field(default=None, repr=False)  # with the browser's measurements

    @property
    def corpus(self) -> Path:
        return self.path.parent.parent

    @property
    def site(self) -> str:
        return str(self.label["site"])

    @property
    def fold(self) -> int:
        return int(self.label["fold"])

    @property
    def items(self) -> list[str]:
        """The names that should be extracted, in rank order; none where nothing should be."""
        return list(self.label["items"]) if self.label["kind"] not in ("partial", "none") else []

    @property
    def lists(self) -> list[list[str]]:
        """The names of each list that should be extracted."""
        if self.label["kind"] == "several":
            return [part["items"] for part in self.label["lists"]]
        return [self.items] if self.items else []

    def source(self) -> Source:
        try:
            body = self.path.read_bytes()
            body = gzip.decompress(body) if self.path.suffix == ".gz" else body
        except (OSError, EOFError, zlib.error) as error:
            raise CorpusError(f"{self.path} cannot be read: {cause(error)}") from None
        return Source(self.path.resolve().as_uri(), html_to_unicode(None, body)[1])

    def rendered_source(self) -> Source | None:
        html = self.rendered_html
        return Source(self.path.resolve().as_uri(), html, rendered=True) if html else None


def has_stylesheets(html: str) -> bool:
    """Whether the page holds its own styles, and links to none that it lacks."""
    styles = sum(len(style) for style in STYLE.findall(html))
    return styles >= MIN_STYLE_CHARS and not STYLESHEET_LINK.search(html)


def read_corpora(folders: Sequence[Path]) -> list[Example]:
    unique = {folder.resolve(): folder for folder in folders}
    return [example for folder in unique.values() for example in read_corpus(folder)]


def check_folds(examples: Sequence[Example]) -> None:
    fold_of_site: dict[tuple[Path, str], int] = {}
    for example in examples:
        if fold_of_site.setdefault((example.corpus, example.site), example.fold) != example.fold:
            raise CorpusError(f"the site {example.site} is in more than one fold")


def read_corpus(folder: Path) -> list[Example]:
    labels = folder / "labels.jsonl"
    if not labels.is_file():
        raise CorpusError(f"{labels} does not exist")
    examples = []
    for number, row in enumerate(labels.read_bytes().splitlines(), 1):
        if row.strip():
            try:
                examples.append(_example(json.loads(row), folder))
            except ValueError as error:
                raise CorpusError(f"{labels}, line {number}: {error}") from None
    if not examples:
        raise CorpusError(f"{labels} holds no labels")
    return examples


def _example(label: object, folder: Path) -> Example:
    if not isinstance(label, dict) or "id" not in label:
        raise ValueError('a label is a JSON object with an "id"')
    kind = str(label.get("kind")).lower()
    if kind not in KINDS:
        raise ValueError(f'"kind" must be one of {", ".join(KINDS)}')
    items = (
        _items_under_sections(label, kind) if kind in WITH_SECTIONS else label.get("items") or []
    )
    if not isinstance(items, list) or not all(isinstance(name, str) for name in items):
        raise ValueError('"items" must be a list of names')
    if kind not in ("partial", "none") and len(items) < 2:
        raise ValueError(f'a label of kind {kind} needs two or more "items"')
    paths = [folder / "pages" / f"{label['id']}{suffix}" for suffix in (".html.gz", ".html")]
    if not (path := next(filter(Path.is_file, paths), None)):
        raise ValueError(f"neither {paths[0]} nor {paths[1].name} exists")
    site = str(label.get("site", label["id"]))
    defaults = {"site": site, "fold": zlib.crc32(site.encode()) % FOLDS, "order": "none"}
    defaults["k"] = len(items) if kind == "topk" else None
    label = defaults | label | {"kind": kind, "items": items}
    if not isinstance(label["fold"], int):
        raise ValueError('"fold" must be a whole number')
    return Example(label, path)


def _items_under_sections(label: Label, kind: str) -> list[Any]:
    """The first of several lists, or all the items of a grouped one."""
    try:
        lists = [list(part["items"]) for part in label["lists"]]
        return lists[0] if kind == "several" else [name for names in lists for name in names]
    except (KeyError, TypeError, IndexError):
        raise ValueError(f'a label of kind {kind} needs "lists", each with its "items"') from None
