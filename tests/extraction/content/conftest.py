import pytest

from topkcrawl.extraction.candidates.picker import candidates_in
from topkcrawl.extraction.candidates.survey import Survey
from topkcrawl.extraction.content.table import build_table
from topkcrawl.extraction.models.trained import load_models, load_role_model
from topkcrawl.extraction.page.headlines import read_headlines
from topkcrawl.extraction.page.parse import parse_page
from topkcrawl.extraction.title import recognise
from topkcrawl.items import Source


class Table:
    def __init__(self, schema, items):
        self.schema, self.items = schema, items
        self.names = [item.name for item in items]
        self.types = {column.name: column.type for column in schema}

    def column(self, name, field="text"):
        return [getattr(item.attributes.get(name), field, None) for item in self.items]


@pytest.fixture
def table():
    """The table of the candidate that opens with `first` and has the title's count.

    The ranker is left out, so that these tests don't change with its weights.
    """

    def build(title, body, first, language="en"):
        html = f"<html lang={language}><title>{title}</title><h1>{title}</h1><main>{body}</main>"
        models = load_models(None)
        announcement = recognise(read_headlines(html), models.title)
        survey = Survey(parse_page(Source("https://example.com/list", html)), announcement)
        k = next(iter(announcement.counts))
        fitting = [
            candidate
            for candidate in candidates_in(survey, models.members, is_thorough=True)
            if len(candidate.leads) == k and first in candidate.leads[0].line.text
        ]
        best = max(fitting, key=lambda candidate: len(candidate.origins))
        return Table(*build_table(best, survey, announcement.title_for(k), load_role_model()))

    return build
