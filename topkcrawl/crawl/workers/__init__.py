"""The worker processes that parse pages for crawls, bots and archives, under caps."""
