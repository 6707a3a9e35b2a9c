"""The store of lists, their versions and changes. Call open_store() before importing the rest."""

from typing import Any

Record = dict[str, Any]
