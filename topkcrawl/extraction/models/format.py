"""The number that every trained model carries, so that another release's is never misread."""

# Raise it with any change to the features, or to the way in which their scores are used.
MODEL_FORMAT = 3


def check_format(stored: int) -> None:
    """Raises ValueError, with the command that retrains the model, unless the format is today's."""
    if stored != MODEL_FORMAT:
        raise ValueError("the format is another release's; run topkcrawl train CORPUS -o FOLDER")
