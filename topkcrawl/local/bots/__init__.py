"""The bots that poll clients' sites."""
