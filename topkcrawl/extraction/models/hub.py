"""Finds a sentence model's files, and downloads them from the Hugging Face hub if need be."""

import os
import sys
from pathlib import Path

from topkcrawl.config import SENTENCE_MODEL
from topkcrawl.extraction.models.encoder import FILES, MODULES_FILE

# The default model's commit, on which search was measured and the local judge was trained.
REVISIONS = {SENTENCE_MODEL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"}


def folder_of(name: str) -> Path:
    """The folder of that name, or else the hub's model, which is downloaded unless it is cached."""
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path's own raises on an unknown user)
    if path.is_dir() or path.is_absolute() or name.startswith("."):
        return path
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    revision = REVISIONS.get(name)
    cached = [try_to_load_from_cache(name, file, revision=revision) for file in FILES]
    if all(isinstance(file, str) for file in cached):
        return Path(str(cached[0])).parent
    print(f"Downloading {name}, once.", file=sys.stderr)
    return Path(snapshot_download(name, revision=revision, allow_patterns=[*FILES, MODULES_FILE]))
