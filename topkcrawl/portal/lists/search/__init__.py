"""What the search box and the catalogue of lists find."""
