"""What a forest learns from."""

from dataclasses import dataclass

from topkcrawl.forest import Features, Floats


@dataclass
class Sample:
    """One page's rows. `right` is 1 for a right row, 0 for a wrong one and -1 for neither."""

    features: Features
    right: Floats
    weight: float
    is_real: bool = False  # the page as labelled, not a variant of it
