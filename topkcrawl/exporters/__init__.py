"""Feed formats for lists. Scrapy imports them all at start-up, so heavy imports are deferred."""
