"""Runs fetched pages in Chromium, to get their script-built content and their layout."""

RENDERED = "topk/rendered"  # keys of Scrapy's stats
RENDER_FAILED = "topk/render_failed/"
