"""Regular expressions that are compiled when they are first used.

Those with the words of every language take milliseconds each, and most pages need few of them.
"""

import re
from typing import Any, cast


class _LazyPattern:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        """Python calls this only for a missing attribute, so once for each method."""
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)
        return value


def lazy_pattern(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`. Call its methods: functions such as `re.sub` do not take it."""
    return cast(re.Pattern[str], _LazyPattern(pattern, flags))
