"""Writes made-up round-ups with known facts, to teach the layouts that a corpus has few of."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any

from topkcrawl.training.roles.labels import Fact

NAMES = [
    "Arden Pour", "Corrin Flex", "Brisa Glassline", "Dunmore Classic", "Elsby Mini", "Farrow One",
    "Galen Trail", "Harlow Studio",
]  # fmt: skip
KEY = re.compile(r"\{(\w+)\}")


@cache
def _grammar() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "made_up.toml").read_text(encoding="utf-8"))


def made_up_page(seed: str) -> tuple[str, list[str], list[Fact]]:
    """A page's HTML, its names and the facts of two of its items."""
    random = Random(seed)
    choices = {key: random.choice(own) for key, own in _grammar()["page"].items()}
    names = random.sample(NAMES, random.randint(4, len(NAMES)))
    scale, size = random.choice((5, 10)), random.choice((20, 200, 2000))
    items, facts = [], []
    for rank, name in enumerate(names, 1):
        price = random.randint(size // 5, size) + random.choice((0, 0.99))
        score, aspect = (n / 10 for n in random.sample(range(7 * scale, 10 * scale), 2))
        values = {
            "name": name, "n": rank, "amount": price, "higher": int(2 * price), "scale": scale,
            "other": random.randint(size + 1, 3 * size), "score": score, "aspect_score": aspect,
        }  # fmt: skip
        used: dict[str, list[str]] = {}
        items.append(_expanded("{item}", choices | values, random, used))
        stars = [len(own.rstrip("☆")) for own in used.get("stars", ())] or None
        facts.append({
            "rank": rank, "price": [price] if "amount" in used else None,
            "rating": [score] if "score" in used else stars, "award": used.get("award", [None])[0],
            "pros": used.get("pro"), "cons": used.get("con"),
        })  # fmt: skip
    title = f"The {len(names)} {choices['title']}"
    html = f"<html lang=en><title>{title}</title><h1>{title}</h1><main>{''.join(items)}</main>"
    return html, names, random.sample(facts, 2)


def _expanded(text: str, fixed: dict[str, Any], random: Random, used: dict[str, list[str]]) -> str:
    """Replaces each key, and notes in `used` what it stood for."""

    def replacement(found: re.Match[str]) -> str:
        key = found[1]
        own = fixed[key] if key in fixed else random.choice(_grammar()["item"][key])
        used.setdefault(key, []).append(_expanded(str(own), fixed, random, used))
        return used[key][-1]

    return KEY.sub(replacement, text)
