"""Describes each candidate, on its own and against the others on its page."""

from collections import Counter

import numpy as np

from topkcrawl.candidates.leads import Candidate
from topkcrawl.candidates.members import Members
from topkcrawl.candidates.picker import Survey
from topkcrawl.candidates.sequences import steadiness
from topkcrawl.candidates.traits import Traits, key_of
from topkcrawl.forest import Features, Floats
from topkcrawl.knowledge import Instances
from topkcrawl.page.declared import declared_lists
from topkcrawl.ranking.order import MIN_SHARE_OF_COUNT, SURE_COUNT
from topkcrawl.ranking.scores import p_scores, v_score
from topkcrawl.title import Announcement

ORIGINS = (
    "path", "class", "level", "look", "prominent", "whole", "likely", "doubtful", "sections",
    "stretch", "window", "best_k", "section", "siblings", "list", "joined", "table", "sequence",
    "beside", "ordinals", "inline", "sentence", "emphasised", "award",
)  # fmt: skip
FACTS = (
    "similarity", "regret", "weakest", "mean_chance", "strongest_left", "chance_left",
    "group_share", "gaps", "column", "columns", "name_header", "own_numbers",
)  # fmt: skip
SPREAD = ("words", "span_prose", "span_lines", "size", "level", "capitals", "has_number", "link")
AT_ENDS = (
    "closing",
    "method",
    "bonus",
    "question",
    "concept_plural",
    "likeness",
    "says_title",
    "has_count",
)
AMONG_PARTS = ("size", "recurs", "in_picture", "in_address", "distinct", "p_score", "capitals")
MIN_ARTICLE_WIDTH = 400
AGAINST_BEST = (
    "coverage", "text_share", "likeness", "size", "p_score", "recurs", "steady", "span_prose",
    "items",
)  # fmt: skip


def describe(
    candidates: list[Candidate], survey: Survey, announcement: Announcement, instances: Instances
) -> Features:
    members = Members([candidate.leads for candidate in candidates], survey.traits)
    rows = [_numbering(candidate) | _count(candidate, announcement) for candidate in candidates]
    found = {name: np.array([row[name] for row in rows], dtype=float) for name in rows[0]}
    for name in ORIGINS:
        found[f"from_{name}"] = np.array([name in c.origins for c in candidates], dtype=float)
    for name in FACTS:
        found[name] = np.array([c.facts.get(name, -1) for c in candidates], dtype=float)
    found["p_score"] = np.array(p_scores(candidates, instances))
    areas = np.array([v_score(candidate) for candidate in candidates])
    found["v_score"] = areas / max(areas.max(), 1)
    found |= _of_members(members) | _placement(members) | _agreement(candidates, survey)
    beside = [_beside_the_article(candidate, survey.traits) for candidate in candidates]
    found["aside"] = np.maximum(found["aside"], beside)
    found |= _among_parts(found, members)
    for name in AGAINST_BEST:
        found[f"{name}_behind"] = found[name].max() - found[name]
    return found | _rivals(found, members) | _of_title(announcement, len(candidates))


def _count(candidate: Candidate, announcement: Announcement) -> dict[str, float]:
    size, counts = len(candidate.leads), announcement.counts
    likeliest = max(counts, key=lambda k: counts[k], default=None)
    stated = announcement.at_least or likeliest
    sure = max(counts.values(), default=0) >= SURE_COUNT
    return {
        "items": np.log(size),
        "count_match": counts.get(size, 0),
        "count_ratio": size / stated if stated else -1,
        "falls_short": sure and size < MIN_SHARE_OF_COUNT * (stated or 0) and size not in counts,
        "round_count": size % 5 == 0,
    }


def _numbering(candidate: Candidate) -> dict[str, float]:
    numbers = candidate.numbers
    known = [number for number in numbers if number is not None]
    up, down = steadiness(numbers, 1), steadiness(numbers, -1)
    steady = max(up, down)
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
    found = {name: members.mean(values) for name, values in described.items() if name != "depth"}
    found["lead_in_share"] = members.mean(1.0 * (described["rest"] > 20))
    for name in SPREAD:
        variance = members.mean(described[name] ** 2) - found[name] ** 2
        found[f"{name}_spread"] = np.sqrt(np.maximum(variance, 0)).round(4)
    for name in AT_ENDS:
        first, last = described[name][members.firsts], described[name][members.lasts]
        found[f"{name}_first"], found[f"{name}_last"] = first - found[name], last - found[name]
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
        "introduced": np.array([traits.page.lines[at].text[-1] == ":" for at in previous], float),
        "page_prose": np.full(len(start), np.log(everything)),
    }


def _agreement(candidates: list[Candidate], survey: Survey) -> Features:
    """Pages often give their list twice: as contents, a table or schema.org data, and in full."""
    keys = [{survey.traits.key(lead)[:2] for lead in c.leads} - {()} for c in candidates]
    lines = [{lead.line.index for lead in c.leads} for c in candidates]
    declared = [
        {key_of(entry["name"])[:2] for entry in entries}
        for entries in declared_lists(survey.traits.page.json_ld)
    ]
    holders: dict[tuple[str, ...], list[int]] = {}
    for at, (candidate, own) in enumerate(zip(candidates, keys, strict=True)):
        if candidate.origins & {"whole", "list", "table", "sequence", "section"}:
            for key in own:
                holders.setdefault(key, []).append(at)
    rows = []
    for at, own in enumerate(keys):
        shared = Counter(other for key in own for other in holders.get(key, ()))
        twins = [
            (count / (len(own) + len(keys[other]) - count), count / len(own))
            for other, count in shared.items()
            if count > 1 and lines[at].isdisjoint(lines[other])
        ]
        in_data = max((len(own & names) / len(own | names) for names in declared), default=-1)
        twin, held = (max(values) for values in zip((0, 0), *twins, strict=True))
        rows.append((twin, held, in_data, len(own) / len(candidates[at].leads)))
    return dict(zip(("twin", "held", "declared", "distinct"), np.array(rows).T, strict=True))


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
    parts: dict[int, list[int]] = {}
    for at, size in enumerate(members.sizes):
        parts.setdefault(int(size), []).append(at)
    described: Features = {f"{name}_among": np.zeros(len(members.sizes)) for name in AMONG_PARTS}
    described["parts_before"] = np.zeros(len(members.sizes))
    for size, same_size in parts.items():
        if len(same_size) == 1:
            continue
        lines = members.index[members.firsts[same_size][:, None] + np.arange(size)]
        a, b = lines[:, None, :], lines[None, :, :]
        follows = (a > b).all(axis=2) & (a[..., :-1] < b[..., 1:]).all(axis=2)
        described["parts_before"][same_size] = follows.sum(axis=1)
        for name in AMONG_PARTS:
            values = found[name][same_size]
            ahead = (follows | follows.T) * (values - values[:, None])
            described[f"{name}_among"][same_size] = ahead.max(axis=1)
    return described


def _rivals(found: Features, members: Members) -> Features:
    """How each candidate stands to numbered lists, and to lists of the stated length."""
    start, end = members.index[members.firsts], members.end[members.lasts]
    counted = (found["steady"] > 0.7) & (found["lowest"] <= 1)
    exact = found["count_match"] > 0
    natural = found["from_whole"] + found["from_section"] + found["from_list"] + found["from_table"]

    def widest(among: np.ndarray) -> Floats:
        return np.full(len(start), found["coverage"][among].max(initial=-1))

    runs_on = np.zeros(len(start))
    cuts_short = np.zeros(len(start))
    for at in np.flatnonzero(counted):
        own = members.index[members.firsts[at] : members.lasts[at] + 1]
        shared = np.add.reduceat(np.isin(members.index, own) * 1, members.firsts)
        most = shared > members.sizes / 2
        cuts_short = np.maximum(cuts_short, most * (len(own) - shared))
        runs_on = np.maximum(runs_on, (shared == len(own)) * (members.sizes - shared))
    inside = (start[:, None] > start) & (end[:, None] <= end) & (counted | (exact & (natural > 0)))
    return {
        "numbered_left_out": cuts_short,
        "beyond_numbered": runs_on,
        "widest_numbered": widest(counted) - found["coverage"],
        "widest_exact": widest(exact & ((natural > 0) | counted)) - found["coverage"],
        "widest_exact_numbered": widest(exact & counted),
        "nested": (inside * (found["coverage"] - found["coverage"][:, None])).max(axis=1),
    }


def _of_title(announcement: Announcement, rows: int) -> Features:
    values = {
        "title_count": max(announcement.counts.values(), default=0),
        "title_ranking": announcement.ranking,
        "title_at_least": announcement.at_least is not None,
        "title_plural": announcement.plural,
    }
    return {name: np.full(rows, float(value)) for name, value in values.items()}
