"""Keeps a crawl, its browser and other downloads away from private addresses."""
