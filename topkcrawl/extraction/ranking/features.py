"""Describes each candidate, on its own and against the others on its page."""

from functools import cache, partial
from math import log

import numpy as np

from topkcrawl.extraction.candidates.leads import Candidate
from topkcrawl.extraction.candidates.members import Members, named
from topkcrawl.extraction.candidates.sequences import has_ties, steadiness
from topkcrawl.extraction.candidates.survey import Survey
from topkcrawl.extraction.candidates.traits import Traits
from topkcrawl.extraction.candidates.wording import WORD
from topkcrawl.extraction.knowledge import Instances
from topkcrawl.extraction.knowledge.word_weights import title_odds
from topkcrawl.extraction.models.forest import Features, Floats
from topkcrawl.extraction.page import vocabulary
from topkcrawl.extraction.ranking.agreement import agreement
from topkcrawl.extraction.ranking.order import MIN_SHARE_OF_COUNT
from topkcrawl.extraction.ranking.scores import p_scores, v_scores
from topkcrawl.extraction.title.announcement import SURE_COUNT, Announcement

ORIGINS = (
    "path", "class", "level", "look", "prominent", "whole", "likely", "doubtful", "sections",
    "stretch", "window", "best_k", "section", "siblings", "list", "joined", "table", "sequence",
    "beside", "ordinals", "inline", "sentence", "emphasised", "award",
)  # fmt: skip
FACTS = (
    "similarity", "regret", "weakest", "mean_chance", "strongest_left", "chance_left",
    "group_share", "gaps", "column", "columns", "name_header", "own_numbers", "likeness_before",
    "likeness_after", "break_before", "break_after", "sorted", "chronological",
)  # fmt: skip
NO_FACTS: dict[str, float] = dict.fromkeys(FACTS, -1)
SPREAD = ("words", "span_prose", "span_lines", "capitals", "item_words")
AMONG_PARTS = (
    "in_picture", "distinct", "capitals", "class_hint", "link", "bold", "length", "name_header",
)  # fmt: skip
MIN_ARTICLE_WIDTH = 400
AGAINST_BEST = ("coverage", "text_share", "likeness", "size", "steady", "items")
# Blog software names the kind of page in the class of its <body>.
LISTING_CLASSES = frozenset({"archive", "category", "tag", "blog", "home", "search"})


def describe(
    candidates: list[Candidate],
    survey: Survey,
    announcement: Announcement,
    instances: Instances,
) -> Features:
    """The ranker's features, each an array with a value for each candidate."""
    members = Members([candidate.leads for candidate in candidates], survey.traits)
    counted = cache(partial(_count, announcement))
    rows = [_numbering(c) | counted(len(c.leads)) for c in candidates]
    table = [
        [
            *row.values(),
            *map(c.origins.__contains__, ORIGINS),
            *map((NO_FACTS | c.facts).get, FACTS),
        ]
        for row, c in zip(rows, candidates, strict=True)
    ]
    names = (*rows[0], *(f"from_{origin}" for origin in ORIGINS), *FACTS)
    found = dict(zip(names, np.array(table, dtype=float).T.copy(), strict=True))
    found |= _of_members(members) | _placement(members) | agreement(candidates, members)
    # Tabs and slides hide some of a real list, but only a decoy is hidden whole.
    found["hidden"] = np.floor(found["hidden"])
    areas = v_scores(members) * (1 - found["hidden"])
    found["p_score"], found["v_score"] = p_scores(members, instances), areas / max(areas.max(), 1)
    beside = [_beside_the_article(candidate, survey.traits) for candidate in candidates]
    found["aside"] = np.maximum(found["aside"], beside)
    found["rank_column"] = found["steady"] * (found["own_numbers"] == 0) * (found["from_list"] == 0)
    found |= _among_parts(found, members)
    for name in AGAINST_BEST:
        found[f"{name}_behind"] = found[name].max() - found[name]
    of_page = _of_title(announcement) | {"is_listing": _is_listing(survey)}
    of_page["title_words"] = title_odds(WORD.findall(survey.title.text.lower()))
    found |= {name: np.full(len(candidates), float(value)) for name, value in of_page.items()}
    return found | _rivals(found, members)


def _count(announcement: Announcement, size: int) -> dict[str, float]:
    counts = announcement.counts
    likeliest = max(counts, key=lambda k: counts[k], default=None)
    stated = announcement.at_least or likeliest
    sure = max(counts.values(), default=0) >= SURE_COUNT
    return {
        "items": log(size),
        "count_match": counts.get(size, 0),
        "count_ratio": size / stated if stated else -1,
        "falls_short": sure and size < MIN_SHARE_OF_COUNT * (stated or 0) and size not in counts,
        "round_count": size % 5 == 0,
    }


def _numbering(candidate: Candidate) -> dict[str, float]:
    numbers = candidate.numbers
    known = [number for number in numbers if number is not None]
    steady = 1 if has_ties(numbers) else max(steadiness(numbers, 1), steadiness(numbers, -1))
    lowest, highest = (min(known), max(known)) if steady > 0.3 else (-1, -1)
    return {
        "steady": steady,
        "numbered": len(known) / len(numbers),
        "lowest": min(lowest, 5),
        "highest_is_size": highest == len(numbers),
        "worded_marker": len(candidate.leads[0].form) > 2 and steady > 0.5,
        "first_number": -1 if numbers[0] is None else min(numbers[0], 3),
        "last_numbered": numbers[-1] is not None,
    }


def _of_members(members: Members) -> Features:
    described = members.features
    names = [name for name in described if name != "depth"]
    found = dict(zip(names, members.mean(members.stacked(names)), strict=True))
    found["lead_in_share"] = members.mean(1.0 * (described["rest"] > 20))
    means = np.array([found[name] for name in SPREAD])
    variance = members.mean(members.stacked(SPREAD) ** 2) - means**2
    found |= named(SPREAD, "spread", np.sqrt(np.maximum(variance, 0)).round(4))
    for end, at in (("first", members.firsts), ("last", members.lasts)):
        found[f"item_words_{end}"] = described["item_words"][at] - found["item_words"]
    found["likeness_last"] = described["likeness"][members.lasts] - found["likeness"]
    for name in ("span_prose", "likeness"):
        found[f"{name}_least"] = np.minimum.reduceat(described[name], members.firsts) - found[name]
    longest = np.maximum.reduceat(described["span_prose"], members.firsts)
    found["span_prose_most"] = longest - found["span_prose"]
    return found


def _placement(members: Members) -> Features:
    traits = members.traits
    start, end = members.index[members.firsts], members.end[members.lasts]
    prose, text, area = (traits.total[name] for name in ("prose", "text", "area"))
    everything = max(prose[-1], 1)
    opening = prose[traits.headline + 1]
    above = traits.headings_above(start, members.features["level"][members.firsts])
    previous = np.maximum(start - 1, 0)
    return {f"above_{name}": values for name, values in above.items()} | {
        "coverage": (prose[end] - prose[start]) / everything,
        "text_share": (text[end] - text[start]) / max(text[-1], 1),
        "area_share": (area[end] - area[start]) / max(area[-1], 1),
        "line_share": (end - start) / len(traits.level),
        "prose_before": (prose[start] - opening) / everything,
        "prose_after": (prose[-1] - prose[end]) / everything,
        "headings_before": traits.total["headings"][start]
        - traits.total["headings"][traits.headline + 1],
        "introduced": np.array(
            [traits.page.lines[at].text[-1] == ":" for at in previous.tolist()], float
        ),
    }


def _beside_the_article(candidate: Candidate, traits: Traits) -> bool:
    """Only the layout shows a sidebar that has no telling name: it is clear of the headline."""
    headline = traits.page.lines[traits.headline].block.box if traits.headline >= 0 else None
    if not headline or headline[2] < MIN_ARTICLE_WIDTH:
        return False
    left, right = headline[0], headline[0] + headline[2]
    boxes = [lead.line.block.box for lead in candidate.leads]
    return all(box and box[2] and (box[0] >= right or box[0] + box[2] <= left) for box in boxes)


def _among_parts(found: Features, members: Members) -> Features:
    """Candidates that alternate are parts of the same items: title and artist, name and price."""
    starts, ends = members.index[members.firsts], members.index[members.lasts]
    # Few pairs are of one size and begin and end in step, so only these are compared in full.
    seconds = members.index[np.minimum(members.firsts + 1, members.lasts)]
    may_follow = (members.sizes[:, None] == members.sizes) & (ends[:, None] > ends)
    may_follow &= (starts[:, None] > starts) & (starts[:, None] < seconds)
    follows = np.zeros_like(may_follow)
    for later, earlier in np.argwhere(may_follow).tolist():
        a, b = members.lines_of(later), members.lines_of(earlier)
        follows[later, earlier] = (a > b).all() and (a[:-1] < b[1:]).all()
    values = np.array([found[name] for name in AMONG_PARTS])
    ahead = np.zeros_like(values)
    own, other = np.nonzero(follows | follows.T)
    np.maximum.at(ahead.T, own, (values[:, other] - values[:, own]).T)
    return named(AMONG_PARTS, "among", ahead) | {"parts_before": follows.sum(axis=1) * 1.0}


def _rivals(found: Features, members: Members) -> Features:
    """How each candidate stands to numbered lists, and to lists of the stated length."""
    counted = (found["steady"] > 0.7) & (found["lowest"] <= 1)
    exact = found["count_match"] > 0
    natural = found["from_whole"] + found["from_section"] + found["from_list"] + found["from_table"]

    def widest(among: np.ndarray) -> Floats:
        return np.full(len(counted), found["coverage"][among].max(initial=-1))

    cuts_short = np.zeros(len(counted))
    for at in np.flatnonzero(counted).tolist():
        own = members.lines_of(at)
        is_own = np.zeros(len(members.traits.level), dtype=int)
        is_own[own] = 1
        shared = np.add.reduceat(is_own[members.index], members.firsts)
        most = shared > members.sizes / 2
        cuts_short = np.maximum(cuts_short, most * (len(own) - shared))
    return {
        "numbered_left_out": cuts_short,
        "widest_numbered": widest(counted) - found["coverage"],
        "widest_exact": widest(exact & ((natural > 0) | counted)) - found["coverage"],
    }


def _of_title(announcement: Announcement) -> dict[str, float]:
    return {
        "title_count": max(announcement.counts.values(), default=0),
        "title_ranking": announcement.ranking,
        "title_plural": announcement.plural,
        "announced": announcement.chance,
        "titled": announcement.is_titled,
    }


def _is_listing(survey: Survey) -> bool:
    """Whether the page says that it is an archive, whose items are the site's own posts."""
    if vocabulary.pattern("archive").search(survey.title.text.lower()):
        return True
    body = survey.page.lines[0].block.closest("body")
    return body is not None and not LISTING_CLASSES.isdisjoint(body.classes.split())
