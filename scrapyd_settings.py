"""Scrapy's settings in an egg that `scrapyd-deploy` builds. No other build has this module."""

import sys
from pathlib import Path

# Scrapyd puts an egg last on the path, behind any topkcrawl that is installed on the node.
sys.path.insert(0, str(Path(__file__).absolute().parent))

from topkcrawl.settings import *  # noqa: F403
