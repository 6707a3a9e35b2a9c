"""Runs fetched pages in Chromium, to get their script-built content and their layout."""
