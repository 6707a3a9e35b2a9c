"""HTML in, lists out. `steps.py` has the four steps."""

from topkcrawl.errors import NoList
from topkcrawl.extraction.options import Options

__all__ = ["NoList", "Options"]
