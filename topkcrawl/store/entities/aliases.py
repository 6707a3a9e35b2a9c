"""The alias file, in which a user says which names are one thing and which are not."""

import os
import tomllib
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from topkcrawl.config import Config
from topkcrawl.errors import BadInput
from topkcrawl.store.entities.topics import short_hash
from topkcrawl.store.index.names import read_name

KEYS = ("same", "different")
FORM = 'must be lists of two or more names, such as [["Twitter", "X"]]'

Group = tuple[str, ...]  # spellings


class Aliases(NamedTuple):
    same: tuple[Group, ...] = ()  # no spelling is in two of them
    different: tuple[Group, ...] = ()

    def group_of(self, spelling: str) -> Group:
        return next((group for group in self.same if spelling in group), (spelling,))


def spelling_of(text: str) -> str:
    """A hash of a name that ignores letter case, accents, spacing and punctuation."""
    name = read_name(text)
    return short_hash(name.key, name.remark)


def current_aliases() -> Aliases:
    """Reads the alias file, each time anew so that a daemon needs no restart. Raises BadInput."""
    config = Config.from_environment()
    path = config.aliases or config.data_folder() / "aliases.toml"
    if not config.aliases and not os.path.isfile(path):  # noqa: PTH113 (Path's own raises on a closed folder)
        return Aliases()
    try:
        return _parse(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise BadInput(f"TOPK_ALIASES: {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise BadInput(f"TOPK_ALIASES: {path}: not UTF-8 text") from None
    except ValueError as error:
        raise BadInput(f"TOPK_ALIASES: {path}: {error}") from None


@lru_cache(maxsize=1)
def _parse(text: str) -> Aliases:
    document = {key.lower(): value for key, value in tomllib.loads(text).items()}
    if unknown := sorted(document.keys() - KEYS):
        raise ValueError(f"{unknown[0]} is no key; the keys are same and different")
    same, different = (_groups(key, document.get(key, [])) for key in KEYS)
    groups: dict[str, Group] = {}
    for names in same:
        members = (s for name in names for s in groups.get(spelling_of(name), [spelling_of(name)]))
        joined = tuple(dict.fromkeys(members))
        groups |= dict.fromkeys(joined, joined)
    for names in different:
        for a, b in combinations(names, 2):
            if spelling_of(a) in groups.get(spelling_of(b), [spelling_of(b)]):
                raise ValueError(f"{a!r} and {b!r} are one name, so they cannot be different")
    apart = tuple(tuple(map(spelling_of, names)) for names in different)
    return Aliases(tuple(dict.fromkeys(groups.values())), apart)


def _groups(key: str, value: object) -> list[list[str]]:
    if not isinstance(value, list):
        raise ValueError(f"{key} {FORM}")
    groups = [value] if value and all(isinstance(name, str) for name in value) else value
    for names in groups:
        is_list = isinstance(names, list) and len(names) > 1
        if not is_list or not all(isinstance(name, str) and name.strip() for name in names):
            raise ValueError(f"{key} {FORM}")
    return groups
