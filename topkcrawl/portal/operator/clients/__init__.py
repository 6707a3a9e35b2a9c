"""Registering, approving, pausing and mending the sites that the bots read."""
