"""Writes the report: one HTML page that loads nothing and runs nothing."""

from base64 import b64encode
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined

from topkcrawl.escaping import is_web_address
from topkcrawl.explain.explanation import Explanation
from topkcrawl.explain.screenshot import Screenshot
from topkcrawl.extraction.content.names.naming import name_items
from topkcrawl.extraction.guesses import in_short
from topkcrawl.extraction.page.headlines import read_headlines
from topkcrawl.extraction.ranking.order import in_rank_order
from topkcrawl.extraction.ranking.ranker import OBVIOUS_CONFIDENCE

MAX_CANDIDATES = 36
FIRST_NAMES = 4
# How the picker found a candidate. The other origins say how a cluster was cut.
ORIGINS = {
    "list": "HTML list",
    "joined": "several HTML lists",
    "table": "table column",
    "sequence": "numbered lines",
    "beside": "beside rank numbers",
    "award": "beside awards",
    "path": "same tag path",
    "class": "same class",
    "level": "same heading level",
    "look": "same font size",
    "prominent": "prominent lines",
    "ordinals": "“first, second…”",
    "inline": "numbers in a paragraph",
    "sentence": "one sentence",
    "emphasised": "emphasised words",
    "names": "between known names",
    "rule": "a saved rule",
}


def write_report(explanation: Explanation, screenshot: Screenshot | str) -> str:
    """The report's HTML. `screenshot` is the picture, or the reason why there is none."""
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters["base64"] = lambda data: b64encode(data).decode()
    environment.filters["in_short"] = lambda record: in_short(record.to_dict())
    environment.tests["web_address"] = is_web_address
    return environment.from_string(_resource("report.html")).render(
        style=_resource("report.css"),
        explanation=explanation,
        record=explanation.record,
        source=explanation.source,
        options=explanation.options,
        headlines=read_headlines(explanation.source.html),
        announcement=explanation.search and explanation.search.announcement,
        title=explanation.title,
        candidates=_candidates(explanation),
        total=len(explanation.ranking),
        is_obvious=any(scored.confidence == OBVIOUS_CONFIDENCE for scored in explanation.ranking),
        screenshot=screenshot,
    )


def _resource(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _candidates(explanation: Explanation) -> list[dict[str, Any]]:
    if not (best := explanation.best):
        return []
    rows = []
    for scored in explanation.ranking[:MAX_CANDIDATES]:
        candidate = scored.candidate
        names = name_items(candidate, best.found.survey.page, best.title)
        rows.append(
            {
                "scored": scored,
                "size": len(names),
                "origins": [words for name, words in ORIGINS.items() if name in candidate.origins]
                or sorted(candidate.origins),
                "names": [name.text for name in in_rank_order(names, candidate)[:FIRST_NAMES]],
            }
        )
    return rows
