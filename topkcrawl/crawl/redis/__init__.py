"""One crawl shared by several workers, through Redis."""

from typing import NamedTuple

SHARED_PROGRESS = "topk/shared"  # in Scrapy's stats


class SharedProgress(NamedTuple):
    """How the whole crawl stood when a worker last heard."""

    pages: int
    lists: int
    has_ended: bool  # the worker saw the crawl end, or left nobody to go on with it
    began: float  # a Unix time, by this worker's clock
    is_resumed: bool  # this worker took it up after all the others had gone
