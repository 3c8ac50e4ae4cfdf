"""Finding things in the record."""
