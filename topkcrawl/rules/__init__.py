"""How a user mends a page: by naming items, by a saved rule, or by known instances."""
