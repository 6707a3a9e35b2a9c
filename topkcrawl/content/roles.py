"""What a column means, whatever the page calls it."""

ROLES = ("price", "rating", "award", "pros", "cons", "creator", "brand", "address", "year")
