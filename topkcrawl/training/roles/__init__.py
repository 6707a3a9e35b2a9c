"""Learns the model that chooses prices, ratings, awards, pros and cons."""
