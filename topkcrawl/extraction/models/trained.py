"""The trained models: the shipped ones, or a folder that `topkcrawl train` wrote."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from zipfile import BadZipFile

from topkcrawl.extraction.models.forest import Forest
from topkcrawl.extraction.models.weights import Weights, save_weights, unpack_weights
from topkcrawl.extraction.title import TitleModel

ENTRY_FILES = ("entry_lines.npz", "entry_titles.npz")
ROLES_FILE = "roles.json.gz"


@dataclass(frozen=True)
class Models:
    title: TitleModel
    members: Forest
    ranker: Forest

    def save(self, folder: Path) -> None:
        self.title.save(folder)
        self.members.save(folder / "members.npz")
        self.ranker.save(folder / "ranker.npz")


@dataclass(frozen=True)
class EntryModel:
    """Finds the titles of a listing's records."""

    lines: Forest  # scores each line
    titles: Forest  # scores it again, beside its rivals

    def save(self, folder: Path) -> None:
        for forest, name in zip((self.lines, self.titles), ENTRY_FILES, strict=True):
            forest.save(folder / name)


@dataclass(frozen=True)
class RoleModel:
    """Chooses each item's price, rating, award, pros and cons."""

    weights: dict[str, Weights]  # by role

    def save(self, folder: Path) -> None:
        save_weights(self.weights, folder / ROLES_FILE)


@cache
def load_role_model(folder: Path | None = None) -> RoleModel:
    """The shipped one, where the folder has none."""
    place = folder if folder and (folder / ROLES_FILE).exists() else files(__package__)
    try:
        return RoleModel(unpack_weights((place / ROLES_FILE).read_bytes()))
    except (OSError, EOFError, ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{place} holds no models that can be read: {error}") from error


@cache
def load_entry_model(folder: Path | None = None) -> EntryModel:
    """The shipped one, where the folder has none."""
    has_own = folder and any((folder / name).exists() for name in ENTRY_FILES)
    return EntryModel(*_forests(folder if has_own else None, ENTRY_FILES))


@cache
def load_shipped(name: str) -> Forest:
    """A model that `topkcrawl train` does not write, and so is always this release's."""
    return Forest.load(files(__package__) / name, any_format=True)


def load_models(models: Path | Models | None = None) -> Models:
    """The models in a folder, or the shipped ones. Models that are loaded already pass through."""
    return models if isinstance(models, Models) else _load_models(models)


@cache
def _load_models(folder: Path | None) -> Models:
    members, ranker = _forests(folder, ("members.npz", "ranker.npz"))
    return Models(TitleModel.load(folder), members, ranker)


def _forests(folder: Path | None, names: tuple[str, ...]) -> list[Forest]:
    place = folder or files(__package__)
    try:
        return [Forest.load(place / name) for name in names]
    except (OSError, EOFError, ValueError, KeyError, BadZipFile) as error:
        raise ValueError(f"{place} holds no models that can be read: {error}") from error
