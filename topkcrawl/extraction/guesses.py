"""The likeliest lists on a page, whatever its title and however doubtful they are."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from topkcrawl.config import MAX_GUESSES
from topkcrawl.errors import NoList
from topkcrawl.extraction.attempt import Attempt
from topkcrawl.extraction.candidate_sets import Search, from_text
from topkcrawl.extraction.choice import Choice
from topkcrawl.extraction.gate import announcement_of
from topkcrawl.extraction.models.trained import load_models
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.page.limits import PageTooLarge
from topkcrawl.extraction.parsed import ParsedSource
from topkcrawl.extraction.steps import extract_content, rank_candidates
from topkcrawl.items import Source
from topkcrawl.messages import counted
from topkcrawl.records import Json, RankedList
from topkcrawl.text import word_key

MAX_TRIED = 40  # each is made into a record, which takes a while
ALIKE = 0.8  # the share of the longer list's names that the shorter one has too
PLAUSIBLE = 0.05
FIRST_NAMES, MAX_NAME_CHARS = 3, 30
NO_GUESSES = "the page has no run of similar lines"


class Guess(NamedTuple):
    choice: Choice
    record: RankedList  # as the page's main list


def guess_lists(source: Source, options: Options, most: int = MAX_GUESSES) -> list[Guess]:
    """Lists with different items, best first. Rules are ignored, since one may be the mistake."""
    return list(islice(_distinct(_choices(source, replace(options, rules=()))), most))


def guessed_records(source: Source, options: Options, most: int = MAX_GUESSES) -> list[Json]:
    """As `guess_lists`, in plain values that a worker can send."""
    return [guess.record.to_dict() for guess in guess_lists(source, options, most)]


def pick_guess(source: Source, options: Options, number: int) -> Guess:
    """The guess of that number, from 1, as a sure list. Raises NoList if there are fewer."""
    guesses = guess_lists(source, options, number)
    if len(guesses) < number:
        last = f"the last is {len(guesses)}" if guesses else NO_GUESSES
        raise NoList("no_candidates", f"there is no guess {number}: {last}")
    choice, record = guesses[-1]
    return Guess(choice, record.replace(confidence=1.0))


def in_short(record: Json) -> str:
    """A list in one line: its length, its first names and its last."""
    names = [_cut(item["name"]) for item in record["items"]]
    shown = names if len(names) <= FIRST_NAMES + 1 else [*names[:FIRST_NAMES], "…", names[-1]]
    under = f" under “{_cut(record['section'])}”" if record["section"] else ""
    return f"{counted(len(names), 'item')}{under}: {', '.join(shown)}"


def _cut(text: str) -> str:
    return text if len(text) <= MAX_NAME_CHARS else text[: MAX_NAME_CHARS - 1].rstrip() + "…"


def _choices(source: Source, options: Options) -> Iterator[Choice]:
    """The best of the usual ranking, and then every run, as if a title announced a list."""
    parsed = ParsedSource(source)
    attempt = Attempt.on(parsed, options)
    if found := attempt.found:
        best, *others = attempt.ranking[:MAX_TRIED]
        plausible = (scored for scored in others if scored.confidence >= PLAUSIBLE)
        yield from (Choice(found, scored) for scored in (best, *plausible))
    announced = announcement_of(parsed.headlines, load_models(options.models).title).as_titled()
    # The judge has been asked, if the title is a list's.
    options = replace(options, judge=None, is_thorough=True)
    with suppress(PageTooLarge):
        if found := from_text(Search(parsed, announced, options, None), ()):
            yield from (Choice(found, scored) for scored in rank_candidates(found)[:MAX_TRIED])


def _distinct(choices: Iterator[Choice]) -> Iterator[Guess]:
    given: list[set[str]] = []
    for choice in choices:
        record = extract_content(choice)
        names = {word_key(item.name) for item in record.items}
        # A near copy is worth a place only where it may well have the right ends.
        alike = 1 if record.confidence >= PLAUSIBLE else ALIKE
        if not any(len(names & other) >= alike * max(len(names), len(other)) for other in given):
            given.append(names)
            yield Guess(choice, record)
