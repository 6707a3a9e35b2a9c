"""Scrapy's side of a crawl: where it starts, its middlewares and extensions, and its queues."""

import sys

from topkcrawl.crawl.moved import MovedModules

sys.meta_path.insert(0, MovedModules())
