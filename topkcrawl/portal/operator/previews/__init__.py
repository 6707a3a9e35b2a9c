"""Pasting an address to see its list, and then mending or watching it."""
