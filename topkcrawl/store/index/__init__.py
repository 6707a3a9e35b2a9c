"""The full-text index, and the terms by which a list is found."""
