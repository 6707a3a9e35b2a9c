"""Clients, the entries on their sites, and the bots that keep those current."""
