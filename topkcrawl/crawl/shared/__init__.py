"""One crawl shared by several workers, through Redis."""
