"""Keeps each stage of training on disk, under a hash of its code and of what it was given."""

import ast
import os
import pickle
from collections.abc import Callable, Iterator
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from topkcrawl.files.atomic import atomic_write

T = TypeVar("T")
PACKAGE = Path(__file__).parent.parent
# These hold other packages, and what training itself writes.
WITHOUT_INPUTS = {PACKAGE, PACKAGE / "extraction", PACKAGE / "extraction/models"}
LIBRARIES = ("lightgbm", "lxml", "numpy", "scikit-learn")
KEPT_FOR_EACH_STAGE = 12  # two runs' rankers


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def holds(self, stage: str, key: str) -> bool:
        return (self.folder / stage / key).exists()

    def get(
        self,
        stage: str,
        key: str,
        compute: Callable[[], T],
        is_kept: Callable[[T], bool] = lambda _: True,
    ) -> T:
        path = self.folder / stage / key
        if path.exists():
            path.touch()
            found: T = pickle.loads(path.read_bytes())
            return found
        if not is_kept(result := compute()):
            return result
        with atomic_write(path) as draft:
            draft.write_bytes(pickle.dumps(result))
        for unused in sorted(path.parent.glob("[!.]*"), key=os.path.getmtime)[
            :-KEPT_FOR_EACH_STAGE
        ]:
            unused.unlink(missing_ok=True)
        return result


def key_of(*parts: Any) -> str:
    """A function stands for its module, all of ours that it imports, and their data files."""
    digest = sha256(repr([version(library) for library in LIBRARIES]).encode())
    for part in parts:
        if callable(part):
            for path in sorted(set(_files_used_by(part.__module__))):
                digest.update(_content_hash(path))
        else:
            digest.update(_content_hash(part) if isinstance(part, Path) else repr(part).encode())
    return digest.hexdigest()[:24]


@cache
def _content_hash(path: Path) -> bytes:
    return sha256(path.read_bytes()).digest() if path.exists() else b""


def _files_used_by(module: str) -> Iterator[Path]:
    pending, seen = [module], set()
    while pending:
        if (path := _source_of(pending.pop())) and path not in seen:
            seen.add(path)
            pending += _imports_in(path)
    yield from seen
    # Only the package `content` reads the languages' content.toml, and most stages do without it.
    reads_content = any("content" in path.relative_to(PACKAGE).parts for path in seen)
    for folder in {path.parent for path in seen} - WITHOUT_INPUTS:
        data = (file for file in folder.rglob("*.*") if file.suffix not in (".py", ".pyc"))
        yield from (file for file in data if reads_content or file.name != "content.toml")


def _source_of(module: str) -> Path | None:
    if not module.startswith("topkcrawl."):
        return None
    base = PACKAGE.joinpath(*module.split(".")[1:])
    return next(filter(Path.is_file, (base.with_suffix(".py"), base / "__init__.py")), None)


@cache
def _imports_in(path: Path) -> list[str]:
    statements = [
        n for n in ast.walk(ast.parse(path.read_bytes())) if isinstance(n, ast.ImportFrom)
    ]
    modules = [statement.module or "" for statement in statements]
    return modules + [f"{s.module}.{name.name}" for s in statements for name in s.names]
