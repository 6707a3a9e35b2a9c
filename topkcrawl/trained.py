"""The three trained models: the shipped ones, or a folder that `topkcrawl train` wrote."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from zipfile import BadZipFile

from topkcrawl.forest import Forest
from topkcrawl.title import TitleModel


@dataclass(frozen=True)
class Models:
    title: TitleModel
    members: Forest
    ranker: Forest

    def save(self, folder: Path) -> None:
        self.title.save(folder)
        self.members.save(folder / "members.npz")
        self.ranker.save(folder / "ranker.npz")


@cache
def load_models(folder: Path | None = None) -> Models:
    place = folder or files("topkcrawl") / "models"
    try:
        members, ranker = (Forest.load(place / name) for name in ("members.npz", "ranker.npz"))
    except (OSError, EOFError, ValueError, KeyError, BadZipFile) as error:
        raise ValueError(f"{place} holds no models that can be read: {error}") from error
    return Models(TitleModel.load(folder), members, ranker)
