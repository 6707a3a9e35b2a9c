"""Keeps a crawl with PUBLIC_ADDRESSES_ONLY, and its browser, away from private addresses."""
