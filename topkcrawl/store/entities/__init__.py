"""One lasting id for each thing that the stored lists name. See docs/reference/search.md."""
