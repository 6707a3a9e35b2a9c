"""The `scrapy` commands of a scheduled job, whose settings name this package."""
