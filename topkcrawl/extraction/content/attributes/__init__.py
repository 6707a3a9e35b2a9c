"""Finds each item's attributes, and arranges them as the columns of a table."""
