"""The search box, which finds lists, items and entries, and the catalogue of all lists."""
