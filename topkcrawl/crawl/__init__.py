"""Scrapy's side of a crawl: where it starts, its middlewares and extensions, and its queues."""
