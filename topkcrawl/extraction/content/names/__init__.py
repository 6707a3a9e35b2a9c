"""Cuts each item's opening line down to its name."""
