"""How a user corrects a page's list: by naming items, by a saved rule, or by known instances."""
