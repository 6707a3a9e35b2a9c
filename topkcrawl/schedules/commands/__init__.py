"""The Scrapy commands of a scheduled job."""
