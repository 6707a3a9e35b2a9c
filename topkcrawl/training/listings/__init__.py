"""Trains the model that finds the titles on local listings."""
