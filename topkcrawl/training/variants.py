"""A labelled page, and seeded variants of it for the cases that a corpus has too few of."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from topkcrawl.extraction.candidates.leads import Candidate, Lead, read_leads
from topkcrawl.extraction.candidates.members import end_of_run
from topkcrawl.extraction.candidates.survey import Survey
from topkcrawl.extraction.page.model import Page
from topkcrawl.extraction.page.numbering import has_rank_column
from topkcrawl.extraction.page.parse import parse_page
from topkcrawl.extraction.title import Announcement
from topkcrawl.items import Source
from topkcrawl.training import charts, rewriting
from topkcrawl.training.corpus import WITH_SECTIONS, Example
from topkcrawl.training.matching import align

LONGEST_ALIGNED = 120
LONGEST_REWRITTEN = 30
MIN_CHART_ITEMS = 10
SEVERAL_SHARE = 0.5
CHART_SHARE, CHART_SIZES = 0.8, (10, 10, 15, 20, 25, 30, 50)
# A variant counts for less than the real page; a wrong count, for about its share on the web.
WEIGHTS = {
    "real": 1.0, "uncounted": 0.3, "unnumbered": 0.4, "miscounted": 0.06, "reshaped": 0.25,
    "small": 0.25, "emptied": 0.1, "bare": 0.3, "rendered": 0.7,
    "part": 0.15, "boxed": 0.4, "chart": 0.25, "unannounced": 0.4, "several": 0.25,
}  # fmt: skip


@dataclass
class Variant:
    kind: str
    page: Page
    announcement: Announcement
    items: list[str]
    boxed: int | None = None  # the line of an item that is to look as if in a box of its own
    more: Sequence[list[str]] = ()  # the names of the page's other lists

    @cached_property
    def survey(self) -> Survey:
        survey = Survey(self.page, self.announcement)
        if self.boxed:
            around = survey.traits.markup[self.boxed - 1 : self.boxed + 2]
            around[:] = len(self.page.lines) - 1  # a kind of markup that no other line has
        return survey


def variants(example: Example, announcement: Announcement, seed: int) -> Iterator[Variant]:
    """The page as it was saved, and its variants. A form that has no text teaches nothing."""
    return (variant for variant in _variants(example, announcement, seed) if variant.page.lines)


def _variants(example: Example, announcement: Announcement, seed: int) -> Iterator[Variant]:
    random = Random(f"{seed} {example.label['id']}")
    source, items = example.source(), example.items
    if not (page := parse_page(source)).lines:
        return
    yield (real := Variant("real", page, announcement, items, more=example.lists[1:]))
    if rendered := example.rendered_source():
        yield Variant("rendered", parse_page(rendered), announcement, items, more=real.more)
    if not 3 <= len(items) <= LONGEST_ALIGNED or example.label["kind"] in WITH_SECTIONS:
        return
    likely = random.uniform(0.7, 1)
    uncounted = replace(announcement, counts={}, at_least=None, ranking=likely, is_titled=True)
    counted = announcement if len(items) in announcement.counts else None
    counted = counted or replace(uncounted, counts={len(items): likely})
    stray = {len(items) + random.randint(9, 60): random.uniform(0.04, 0.3)}
    faint = replace(uncounted, counts=random.choice([{}, stray]), ranking=likely - 0.7)
    silent = replace(uncounted, ranking=0.0, plural=False, is_titled=False)
    is_ranking = len(items) >= MIN_CHART_ITEMS and not real.survey.traits.is_advice
    if is_ranking and has_rank_column(source.html):  # a chart is one whatever its title
        yield Variant("unannounced", page, faint, items)
        yield Variant("unannounced", page, silent, items)
    elif random.random() < 0.7:
        yield Variant("emptied", page, random.choice([faint, faint, silent]), [])
    if example.label["kind"] == "topk":
        yield Variant("uncounted", page, uncounted, items)
        wrong = max(2, len(items) + random.choice([-2, -1, -1, 1]))
        yield Variant("miscounted", page, replace(counted, counts={wrong: likely}), items)
        if random.random() < 0.4:  # the rest is on other pages
            whole = {len(items) * random.randint(2, 5): likely}
            is_numbered = example.label["order"] != "none"
            part = replace(counted, counts=whole)
            yield (
                Variant("part", page, part, items)
                if is_numbered
                else Variant("emptied", page, part, [])
            )
        if rendered:
            yield Variant("uncounted", parse_page(rendered), uncounted, items)
    else:
        yield Variant("unnumbered", page, counted, items)
    if len(items) > LONGEST_REWRITTEN or not (leads := _locate(real, example)):
        return
    if not any(lead.number for lead in leads):
        said = random.choice([announcement, uncounted])
        yield Variant("boxed", page, said, items, boxed=leads[0].line.index)
    else:
        plain = _restyled(_without_numbers(parse_page(source)), random)
        yield Variant("unnumbered", plain, counted, items)
        winner = leads[0].line.index if random.random() < 0.3 else None
        yield Variant("bare", plain, uncounted, items, boxed=winner)
    entries = [_entry(name, lead, page) for name, lead in zip(items, leads, strict=False)]
    decoys = sorted({line.text for line in page.lines if line.region and 8 < len(line.text) < 60})
    decoys = [text for text in decoys if not align([text], items)]
    random.shuffle(decoys)
    title = announcement.title_for(None).text
    for _ in range(2):
        html = rewriting.small_page(title, entries, decoys, random)
        miscounted = replace(
            counted, counts={max(2, len(items) + random.choice([-2, -1, 1])): likely}
        )
        said = random.choices([counted, uncounted, miscounted], [0.65, 0.2, 0.15])[0]
        yield Variant("small", parse_page(Source(source.url, html)), said, items)
    if len(decoys) >= len(items) and random.random() < 0.5:
        html = rewriting.small_page(title, [], decoys[: len(items)], random)
        yield Variant("emptied", parse_page(Source(source.url, html)), counted, [])
    start, end = leads[0].line.index, end_of_run(leads, real.survey.traits)
    html = rewriting.replace_lines(page, start, end, "\0")
    reshaped = parse_page(
        Source(source.url, html.replace("\0", rewriting.reshaped(entries, random)))
    )
    yield Variant("reshaped", reshaped, counted, items)
    emptied = parse_page(Source(source.url, html))
    # A summary of the list may remain, and would be no wrong answer.
    is_gone = len(align([line.text for line in emptied.lines], items)) < len(items) / 2
    if is_gone:
        yield Variant("emptied", emptied, counted, [])
    if not real.survey.traits.is_advice and random.random() < CHART_SHARE:
        names = charts.made_up_names(random.choice(CHART_SIZES), random)
        markup = charts.chart(names, random, is_ranked=(is_ranked := random.random() < 0.8))
        exact, more = (replace(counted, counts={len(names) * n: likely}) for n in (1, 4))
        said = random.choice([uncounted, exact, *[faint, silent, silent, more] * is_ranked])
        is_alone = not is_gone or random.random() < 0.4
        html = rewriting.framed(title, markup, random) if is_alone else html.replace("\0", markup)
        yield Variant("chart", parse_page(Source(source.url, html)), said, names)
    if not real.survey.traits.is_advice and random.random() < SEVERAL_SHARE:
        size, count = random.choice([5, 5, 10, 10, 20]), random.randint(2, 6)
        first, *rest = lists = [charts.made_up_names(size, random) for _ in range(count)]
        html = rewriting.framed(title, charts.several(lists, random), random)
        said = random.choice([uncounted, uncounted, replace(counted, counts={size: likely})])
        yield Variant("several", parse_page(Source(source.url, html)), said, first, more=rest)


def _entry(name: str, lead: Lead, page: Page) -> rewriting.Entry:
    below = page.lines[lead.line.index + 1 : lead.line.index + 4]
    text = lead.rest or next((line.text for line in below if len(line.text) > 80), "")
    return rewriting.Entry(name.rstrip("."), text)


def _page_order(items: list[str], example: Example) -> list[str]:
    return items[::-1] if example.label["order"] == "desc" else items


def matched_leads(candidate: Candidate, items: list[str]) -> list[int]:
    if len(candidate.leads) > 3 * LONGEST_ALIGNED or len(candidate.leads) < len(items) / 2:
        return []
    return align([" ".join(lead.text.split()[:25]) for lead in candidate.leads], items)


def _locate(variant: Variant, example: Example) -> list[Lead]:
    """The leads of the labelled items, where they take up the most of the page."""
    items = _page_order(variant.items, example)
    found = [
        [candidate.leads[at] for at in matched]
        for candidate in variant.survey.whole + variant.survey.groups
        if len(matched := matched_leads(candidate, items)) == len(items)
    ]
    return max(found, key=variant.survey.traits.share_of_article, default=[])


def _without_numbers(page: Page) -> Page:
    for lead in read_leads(page.lines):
        line = lead.line
        if lead.number is not None and lead.text and lead.form.endswith("."):
            line.text = f"{lead.text} {lead.rest}".strip()
            line.pieces = [(lead.text, line.lead), (f" {lead.rest}", line.block)]
    return page


def _restyled(page: Page, random: Random) -> Page:
    """Saved pages have the browser's default heading sizes, which few live ones keep."""
    sizes = sorted((random.uniform(16, 36) for _ in range(6)), reverse=True)
    for line in page.lines:
        if line.block.heading:
            line.lead.size = sizes[line.block.heading - 1]
    return page
