"""Which addresses may be reached, and connections that keep to that."""
