"""Limits on the size of one page. Real pages stay far below each."""

MAX_CHARACTERS = 32_000_000
MAX_NODES = 300_000
MAX_DEPTH = 500
MAX_ITEMS = 20_000

REFUSALS = {
    "too_large": f"more than {MAX_CHARACTERS:,} characters",
    "too_many_elements": f"more than {MAX_NODES:,} elements",
    "too_deep": f"elements nested more than {MAX_DEPTH} deep",
    "too_many_items": f"a run of more than {MAX_ITEMS:,} similar lines",
}


class PageTooLarge(ValueError):
    """The page is past a limit. `reason` is the name under which that is counted."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return f"the page has {REFUSALS[self.reason]}"
