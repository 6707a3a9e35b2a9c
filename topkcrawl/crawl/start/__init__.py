"""Where a crawl starts: the spider's arguments, and files of URLs."""
