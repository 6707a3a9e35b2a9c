"""The one process pool, in which crawls and `topkcrawl extract` parse and extract pages."""
