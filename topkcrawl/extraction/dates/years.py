"""Patterns for years. The more the context says, the wider the range of years may be."""

import re

# In a title or running text, where nothing else tells a year from a count.
CENTURY = "(?:19|20)"
RECENT = rf"{CENTURY}\d\d"
YEAR_IN_TEXT = re.compile(rf"\b{RECENT}\b")
# In a column of numbers whose label does not say that they are years.
YEAR_IN_COLUMN = re.compile(r"1[89]\d\d|20[0-3]\d")
# After an item's name, where it may open a span: "Alien (1979)", "Lost (2004-10)".
YEAR_AFTER_NAME = re.compile(r"(?:1[5-9]|20)\d\d(?:\s?[-–]\s?\w{0,7})?")
# Under a label such as "Founded", or as a value that stands alone.
ANY_YEAR = re.compile(r"1\d{3}|20\d\d")

# A title's words for longer times: "2024/25", "2025's", "the '90s".
YEAR_SPAN = re.compile(rf"{RECENT}(?:[-–/]{CENTURY}?\d\d|'s)")
DECADE = re.compile(rf"(?:{CENTURY}|')?\d0'?s|{CENTURY}?\d0(?:er|-х)")
YEARS = range(1800, 2101)  # numbers that are taken for no count or rank
