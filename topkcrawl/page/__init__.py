"""One model of a page: filled in by the browser, or estimated without it."""
