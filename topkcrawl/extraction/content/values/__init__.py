"""Parses a cell's text as a typed value: a number, money, a quantity, a rating or a date."""
