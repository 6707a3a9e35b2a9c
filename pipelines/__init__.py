"""One thin stage for each of the four steps that turn a page into a ranked list."""
