"""What a forest learns from."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from topkcrawl.extraction.models.forest import Features, Floats


@dataclass
class Sample:
    """One page's rows. `right` is 1 for a right row, 0 for a wrong one and -1 for neither."""

    names: tuple[str, ...]
    columns: Floats  # one array, since hundreds of small ones are slow to send and to cache
    right: Floats
    weight: float
    is_real: bool = False  # the page as labelled, not a variant of it

    @classmethod
    def of(cls, features: Features, right: Floats, weight: float, *, is_real: bool = False) -> Self:
        columns = np.array(list(features.values()), np.float32)
        return cls(tuple(features), columns, right, weight, is_real)

    @property
    def features(self) -> Features:
        return dict(zip(self.names, self.columns, strict=True))
