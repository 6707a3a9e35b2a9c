"""Step 1: reads what list, if any, a title announces."""

from topkcrawl.extraction.title.announcement import Announcement, recognise, untitled
from topkcrawl.extraction.title.model import TitleModel
from topkcrawl.extraction.title.parse import read_title

__all__ = ["Announcement", "TitleModel", "read_title", "recognise", "untitled"]
