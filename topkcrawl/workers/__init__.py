"""Child processes that parse and extract, so that the crawl's event loop only fetches."""
