"""Step 1: reads what list, if any, a title announces."""

from topkcrawl.title.announcement import Announcement, recognise, untitled
from topkcrawl.title.model import TitleModel
from topkcrawl.title.parse import Title, read_title

__all__ = ["Announcement", "Title", "TitleModel", "read_title", "recognise", "untitled"]
