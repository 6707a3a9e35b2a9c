"""The exceptions that a program may catch."""

from topkcrawl.errors import BadInput
from topkcrawl.extras import require


class StoreError(OSError):
    """The store could not be opened, or failed. The message says why."""


def require_extra(extra: str, *modules: str) -> None:
    try:
        require(extra, *modules)
    except BadInput as error:
        raise ImportError(str(error)) from None
