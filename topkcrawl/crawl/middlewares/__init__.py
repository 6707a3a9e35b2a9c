"""The crawl's downloader and spider middlewares."""
