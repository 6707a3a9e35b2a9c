"""Keeps the dotted paths of earlier releases, which users have copied into their own settings."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

NEW_PATHS = {
    "topkcrawl.crawl.dead_ends": "topkcrawl.crawl.middlewares.dead_ends",
    "topkcrawl.crawl.feed_export": "topkcrawl.crawl.extensions.feed_export",
    "topkcrawl.crawl.feed_files": "topkcrawl.exporters.feed_files",
    "topkcrawl.crawl.jobdir": "topkcrawl.crawl.resume.jobdir",
    "topkcrawl.crawl.memory": "topkcrawl.crawl.extensions.memory",
    "topkcrawl.crawl.pacing": "topkcrawl.crawl.middlewares.pacing",
    "topkcrawl.crawl.recorder": "topkcrawl.crawl.middlewares.recorder",
    "topkcrawl.crawl.redirects": "topkcrawl.crawl.middlewares.redirects",
    "topkcrawl.crawl.rendering": "topkcrawl.rendering",
    "topkcrawl.crawl.rendering.browser": "topkcrawl.rendering.browser",
    "topkcrawl.crawl.report": "topkcrawl.crawl.extensions.report",
    "topkcrawl.crawl.revalidation": "topkcrawl.crawl.middlewares.revalidation",
    "topkcrawl.crawl.shared": "topkcrawl.crawl.redis",
    "topkcrawl.crawl.shared.addon": "topkcrawl.crawl.redis.addon",
    "topkcrawl.crawl.stopping": "topkcrawl.crawl.extensions.stopping",
}


class MovedModules(MetaPathFinder, Loader):
    """An old path gives the very module that the new one does, so its classes are the same."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in NEW_PATHS else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(NEW_PATHS[module.__name__])
