"""The report of `topkcrawl explain`: why a page gave its list, or none."""
