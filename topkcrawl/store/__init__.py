"""The store of lists, their versions and changes. Call open_store() before importing the rest."""
