"""The roles that a column can have, whatever the page calls it."""

ROLES = ("price", "rating", "award", "pros", "cons", "creator", "brand", "address", "year")
