"""Reads the JSON that a page carries for its scripts, such as `__NEXT_DATA__`. It runs no code."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from topkcrawl.extraction.page.document import Document

MAX_OPENINGS = 200  # tried in one script, since each that fails costs as much as the text before it
MAX_NUXT_VALUES = 200_000
DECODER = json.JSONDecoder(strict=False)
# `window.state = {"a": 1}`, `chart: [{"a": 1}]` and `JSON.parse("...")`
OPENING = re.compile(r"""[=(:]\s*+(?=\{\s*+"|\[\s*+\{\s*+"|["'](?:\{|\[\{)\\?")""")
SINGLY_QUOTED = re.compile(r"'((?:[^'\\]++|\\.)*+)'")
ESCAPE_OR_QUOTE = re.compile(r'\\.|"')
STREAMED = "self.__next_f.push("
STREAMED_ROW = re.compile(r"^[0-9a-f]+:(?=[\[{])", re.MULTILINE)
PROPS = "//@data-page | //@data-props | //@data-react-props"


def embedded_texts(document: Document) -> list[str]:
    """The scripts and attributes that may hold JSON, other than JSON-LD. They are not parsed."""
    scripts = (s.text for s in document.scripts if "ld+json" not in s.get("type", ""))
    props = document.root.xpath(PROPS)
    assert isinstance(props, list)
    texts = [*filter(None, scripts), *map(str, props)]
    # Next.js streams one text in many scripts.
    calls = (_decoded(text, len(STREAMED))[0] for text in texts if text.startswith(STREAMED))
    stream = "".join(str(call[-1]) for call in calls if call and isinstance(call, list))
    return [text for text in (*texts, stream) if '"' in text and not text.startswith(STREAMED)]


def values_in(text: str) -> Iterator[Any]:
    """Yields the JSON values in a script, and skips broken ones."""
    text = text.strip()
    if text.startswith(("{", "[")) and (whole := _decoded(text, 0)[0]):
        yield _without_envelope(whole)
        return
    openings = STREAMED_ROW if STREAMED_ROW.match(text.lstrip(":")) or "\n0:" in text else OPENING
    position = 0
    for _ in range(MAX_OPENINGS):
        if not (opening := openings.search(text, position)):
            break
        value, position = _decoded(text, opening.end())
        yield _decoded(value, 0)[0] if isinstance(value, str) else value


def _decoded(text: str, start: int) -> tuple[Any, int]:
    """The value that starts there, or None, and where it ends."""
    if quoted := SINGLY_QUOTED.match(text, start):
        swaps = {'"': '\\"', "\\'": "'"}
        body = ESCAPE_OR_QUOTE.sub(lambda found: swaps.get(found[0], found[0]), quoted[1])
        return _decoded(f'"{body}"', 0)[0], quoted.end()
    try:
        return DECODER.raw_decode(text, start)
    except (ValueError, RecursionError):
        return None, start


def _without_envelope(value: Any) -> Any:
    if isinstance(value, dict) and isinstance(value.get("body"), str) and "status" in value:
        return _decoded(value["body"], 0)[0]  # an answer that SvelteKit fetched
    if isinstance(value, list) and _is_nuxt_payload(value):
        with suppress(IndexError, RecursionError):
            return _from_nuxt(value, 0, {})
    return value


def _is_nuxt_payload(values: list[Any]) -> bool:
    first = values[0]
    is_wrapped = isinstance(first, list) and first[:1] in (["Reactive"], ["ShallowReactive"])
    is_table = isinstance(first, dict) and first.get("data") == 1
    return (is_wrapped or is_table) and len(values) <= MAX_NUXT_VALUES


def _from_nuxt(values: list[Any], at: Any, done: dict[int, Any]) -> Any:
    """Rebuilds a value from Nuxt's payload, a flat array whose values refer to parts by index."""
    if not isinstance(at, int) or at < 0:
        return None
    if at not in done:
        done[at], value = None, values[at]  # None ends a cycle
        if isinstance(value, dict):
            value = {key: _from_nuxt(values, part, done) for key, part in value.items()}
        elif isinstance(value, list):
            parts = [_from_nuxt(values, part, done) for part in value]
            value = parts[-1] if value and isinstance(value[0], str) else parts
        done[at] = value
    return done[at]
