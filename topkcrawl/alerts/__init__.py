"""Alerts: digests of changes and faults, sent through Apprise. Open the store first."""
