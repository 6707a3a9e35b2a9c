"""Local organisations' sites: their tables, the bots that poll them, and reading their pages."""
