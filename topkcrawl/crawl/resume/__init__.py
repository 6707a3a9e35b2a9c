"""JOBDIR: what a crawl keeps so that it can go on later."""
