"""A labelled page, and seeded variants of it for the cases that a corpus has too few of."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from topkcrawl.candidates.leads import Candidate, Lead, read_leads
from topkcrawl.candidates.members import end_of_run
from topkcrawl.candidates.picker import Survey, survey_page
from topkcrawl.page.model import Page
from topkcrawl.page.parse import parse_page
from topkcrawl.page.source import Source
from topkcrawl.title import Announcement
from topkcrawl.training import rewriting
from topkcrawl.training.corpus import Example
from topkcrawl.training.matching import align

LONGEST_ALIGNED = 120
LONGEST_REWRITTEN = 30
# A variant counts for less than the real page; a wrong count, for about its share on the web.
WEIGHTS = {
    "real": 1.0, "uncounted": 0.3, "unnumbered": 0.4, "miscounted": 0.06, "reshaped": 0.25,
    "small": 0.25, "emptied": 0.1, "bare": 0.3,
}  # fmt: skip


@dataclass
class Variant:
    kind: str
    page: Page
    announcement: Announcement
    items: list[str]
    survey: Survey


def variants(example: Example, announcement: Announcement, seed: int) -> Iterator[Variant]:
    def variant(kind: str, page: Page, said: Announcement, items: list[str]) -> Variant:
        return Variant(kind, page, said, items, survey_page(page, said))

    random = Random(f"{seed} {example.label['id']}")
    source, items = example.source(), example.items
    if not (page := parse_page(source)).lines:
        return
    yield (real := variant("real", page, announcement, items))
    if not 3 <= len(items) <= LONGEST_ALIGNED:
        return
    likely = random.uniform(0.7, 1)
    uncounted = replace(announcement, counts={}, at_least=None, ranking=likely)
    counted = announcement if len(items) in announcement.counts else None
    counted = counted or replace(uncounted, counts={len(items): likely})
    if random.random() < 0.4:  # a list that the title does not announce
        stray = {len(items) + random.randint(9, 60): random.uniform(0.04, 0.3)}
        silent = replace(uncounted, counts=random.choice([{}, stray]), ranking=likely - 0.7)
        yield variant("emptied", page, silent, [])
    if example.label["kind"] == "topk":
        yield variant("uncounted", page, uncounted, items)
        wrong = max(2, len(items) + random.choice([-2, -1, -1, 1]))
        yield variant("miscounted", page, replace(counted, counts={wrong: likely}), items)
        if random.random() < 0.4:  # the rest is on other pages
            whole = {len(items) * random.randint(2, 5): likely}
            yield variant("emptied", page, replace(counted, counts=whole), [])
    else:
        yield variant("unnumbered", page, counted, items)
    if len(items) > LONGEST_REWRITTEN or not (leads := _locate(real, example)):
        return
    if any(lead.number for lead in leads):
        plain = _restyled(_without_numbers(parse_page(source)), random)
        yield variant("unnumbered", plain, counted, items)
        yield variant("bare", plain, uncounted, items)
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
        yield variant("small", parse_page(Source(source.url, html)), said, items)
    if len(decoys) >= len(items) and random.random() < 0.5:
        html = rewriting.small_page(title, [], decoys[: len(items)], random)
        yield variant("emptied", parse_page(Source(source.url, html)), counted, [])
    if random.random() < 0.2:
        names = [f"{name} {number}" for number in "I V X L C".split() for name in items]
        chart = [rewriting.Entry(name, "") for name in names]
        html = rewriting.small_page(title, chart, decoys, random, rewriting.CHART_SHAPES)
        yield variant("small", parse_page(Source(source.url, html)), uncounted, names)
    start, end = leads[0].line.index, end_of_run(leads, real.survey.traits)
    html = rewriting.replace_lines(page, start, end, "\0")
    reshaped = parse_page(
        Source(source.url, html.replace("\0", rewriting.reshaped(entries, random)))
    )
    yield variant("reshaped", reshaped, counted, items)
    emptied = parse_page(Source(source.url, html))
    # A summary of the list may remain, and would be no wrong answer.
    if emptied.lines and len(align([line.text for line in emptied.lines], items)) < len(items) / 2:
        yield variant("emptied", emptied, counted, [])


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
    prose = variant.survey.traits.total["prose"]
    return max(found, key=lambda f: prose[f[-1].line.index] - prose[f[0].line.index], default=[])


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
